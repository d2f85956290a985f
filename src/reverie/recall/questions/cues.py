"""Turns of phrase that questions and messages share: doubt, denial, a change of course, a reason."""

from enum import StrEnum

from reverie.language.patterns import Pattern

UNSETTLED = Pattern(
    r"(?i)\?|\b(?:if|whether|maybe|perhaps|might|could|should|would|suggest|propose|wonder(?:ing)?|thinks?"
    r"|(?:what|how) about|lol|jk)\b"
)
DENIAL = Pattern(r"(?i)n['’]t\b|\b(?:no(?!-)|not|never|nobody|cannot|(?:is|are|does|do|wo|ca)nt)\b")
GIVES_REASON = Pattern(
    r"(?i)\b(?:because|since|reason|caused?|due to|thanks to|turn(?:s|ed) out|cos|bc|otherwise)\b"
    r"|, (?:so|as)\b|\bso (?:that|we)\b|\bas (?:we|it|they)\b|[:;—]\s|\s[-–]\s"
)
OPENING = r"(?:^|[.!?,] )\W*"  # of a question or one of its clauses
ASKS_WHO = rf"{OPENING}(?:who|whose|whom|whos)\b"
FIRST_PERSON = Pattern(r"(?i:\b(?:i|me|my|mine|myself|im|ive)\b)")

_ENDS = Pattern(
    r"(?i)\b(?:drop|stop|lift|scrap|revers|abandon|cancel|ditch|replac|withdr|undo|undid|overturn|leav|left"
    r"|kill|cut\b|rid of|remov|ban(?:s|ned|ning)?\b|no longer|no more|any ?more|g[ai]ve up|back(?:ed)? out"
    r"|(?:mov|switch|migrat)\w* (?:away|off|from)|ends (?:today|now))"
)
_RESUMES = Pattern(
    r"(?i)\b(?:lift|scrap|drop|revers|end)\w* (?:\w+ ){0,4}ban\b|\bban (?:\w+ ){0,4}"
    r"(?:lift|scrap|drop|revers|end)"
    r"|\b(?:resum|reinstat|restor|reintroduc|reviv|again\b|(?:is|are) back\b"
    r"|(?:br[io]\w+|c[oa]m\w+|go\w*|went|switch\w*|mov\w+)(?: \w+){0,4} back\b(?! in\b| out\b))"
)


class Course(StrEnum):
    """Which way a decision went. "Why did we drop it?" and "why is it back?" ask about different ones."""

    ENDS = "ends"
    RESUMES = "resumes"


def courses_in(text: str) -> set[Course]:
    cues = {Course.ENDS: _ENDS, Course.RESUMES: _RESUMES}
    return {course for course, cue in cues.items() if cue.search(text)}
