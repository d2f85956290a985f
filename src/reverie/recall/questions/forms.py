"""What a question's grammar says of it. It checks the tagger, and reads the forms that the tagger lacks."""

from typing import NamedTuple

from reverie.language.passages import Range
from reverie.language.patterns import Pattern
from reverie.recall.questions.cues import ASKS_WHO, courses_in


class Form(NamedTuple):
    """`what` is absent where the question asks for a list, and `who` where it names no holder."""

    act: str
    what: Range | None
    who: str | None = None


LONGEST_FORM = 300  # characters: the patterns are slow on a long text, which fits none of them

_WHO = r"(?P<who>@?[\w.'-]+(?: [\w.'-]+){0,2}?)"
_WHAT = r"(?P<what>.+?)"
_WHEN = r"(?:(?:since |from )?when|how long|(?:on |since )?(?:what|which) (?:date|day))"
_AUXILIARY = r"(?:did|does|do|will|has|have|is|are|was|were)"
_FINISH = r"(?:finish|complet|clos|ship|fix|resolv|deliver|submit+|wrap+|launch|land)(?:e|ed)?(?: up)?"
_NOW = r"(?: (?:right now|now|at the moment|currently|today))?"
_MAY_BE_FIXED = Pattern(rf"(?i){_WHEN}|block|stuck|hold|held|due")
_FORMS = [
    (act, Pattern(rf"(?i)(?:^|(?<=[.!?,] )){pattern}\W*$"))
    for act, pattern in (
        (
            "start",
            rf"{_WHEN} {_AUXILIARY} {_WHO} (?:tak\w+ (?:over|on)|pick(?:ed)? up|inherit(?:ed)?|get|had"
            r"|own(?:ed)?|(?:start|begin|been) (?:\w+ing(?: on| after)?|on)"
            r"|(?:been|become) (?:the )?(?:\w+ ){1,2}(?:of|for))"
            rf" {_WHAT}(?: from .+| for)?",
        ),
        (
            "start",
            rf"{_WHEN} {_AUXILIARY} {_WHAT} (?:last )?(?:chang\w+ (?:hands|owners?)|(?:get |be )?"
            rf"(?:handed(?: over)?|(?:re)?assigned|transferred|pass(?:ed)?))(?: to {_WHO})?",
        ),
        ("unblocked", rf"{_WHEN} (?:was|were|did) {_WHAT} (?:get )?unblocked"),
        ("finished", rf"{_WHEN} did {_WHO} (?:finally |actually )?{_FINISH} {_WHAT}"),
        (
            "finished",
            rf"{_WHEN} (?:was|were|did) {_WHAT}(?<! be)(?<! to) (?:finally |actually |get )?"
            rf"(?:{_FINISH}|done|go live|go out)",
        ),
        (
            "blocker",
            r"(?:what|which|anything)(?: tasks| tickets| work| else)?(?:'?s| is| are)?(?: still| currently)?"
            rf" (?:blocked|stuck|on hold|held up){_NOW}",
        ),
        ("blocker", rf"(?:what are (?:the|our)|(?:are there )?any)(?: open| current)? blockers{_NOW}"),
        ("deadline", r"(?:what|which|anything)(?: tasks| tickets| work| else)?(?:'?s| is| are)? due"),
    )
]
_UNTAGGED = [
    (act, Pattern(rf"(?i)^\W*{pattern}\W*$"))
    for act, pattern in (
        (
            "status",
            rf"(?:is|are|was|has|have) {_WHAT} (?:still |been |now )?"
            r"(?:blocked|stuck|on hold|open|done|finished|completed?|closed)(?: (?:by|on) .+| yet| now)?",
        ),
        ("deadline", rf"when(?:'?s| is| are| was| were) {_WHAT} due"),
        (
            "blocker",
            rf"what(?:'?s| is| was)? (?:block(?:s|ed|ing)|holding up|held up|delay(?:ed|ing)) {_WHAT}",
        ),
        ("reason", rf"(?:why|how come)(?: {_AUXILIARY}(?:n't)?)?(?: we)? {_WHAT}"),
    )
]
# "Billing owner?", "has the launch date moved?": the noun says what is asked of the words before it.
_NOUNS = {
    act: Pattern(rf"(?i)(?:'s)? (?:{nouns})$")
    for act, nouns in {
        "holder": "owners?|contact|maintainer|assignee",
        "deadline": "deadline|due date|eta",
        "blocker": "blockers?",
    }.items()
}
_ASKS_WHO = Pattern(f"(?i){ASKS_WHO}")
_ASKS_WHEN = Pattern(r"(?i)^\W*when\b")
_ASKS_WHEN_IT_HAPPENED = Pattern(r"(?i)^\W*when did\b(?!.*\b(?:need|ha[vd]e? to|promise|expect|plan|want))")
_WHETHER = {
    "holder": Pattern(
        r"(?i)^\W*(?:is|does) (?!the )\w+(?: \w+)? (?:still )?"
        r"(?:own|run(?:ning)? the|in charge|responsible|look\w* after|maintain|handl|working on)"
    ),
    "blocker": Pattern(r"(?i)^\W*(?:was|were) .* (?:blocked|held up|stuck|delayed)\W*$"),
}
_ASKS_WHY = Pattern(r"(?i)^\W*(?:why|how come)\b")
_ASKS_PLACE_OR_AMOUNT = Pattern(
    r"(?i)^\W*(?:where(?:'s| is| are| was| were| can| do)\b(?! we (?:with|on|at)| \w+ stand)"
    r"(?!.* (?:at|up to|stand)\W*$)"
    r"|how (?:much(?! longer| time)|many|often|big|large|heavy|old))"
)
_WHO_DID = Pattern(
    r"(?i)^\W*who(?:'s|s| is| was| has| had| will be)? (?:(?:ended up|finally|actually|originally|first) )?"
    r"(?P<verb>\w+(?: in| out| up| on| over| after)?) (?P<what>.+?)\W*$"
)
# These say that someone has a thing. Any other verb, as in "who cleaned the whale?", is part of its name.
_HAVING = Pattern(
    r"(?i)(?:do|does|did|doing|has|had|got|own|ran|run|led|lead|took|tak|work|look|made|mak|buil|wrote|writ"
    r"|fix|clos|finish|complet|handl|resolv|sort|fill|deliver|ship|manag|maintain|keep|kept|pick)"
    r"(?:e?s|e?d|[np]?ing|ped|d?s|t|ding)?\b"
)
_DECIDING = (
    r"deci[ds]|cho[io]?[sc]e|\bpick(?!\w* up)|\bcall\b|approved|agree|settl|\bidea\b|sign\w* off|\bsaid\b"
    r"|\brul|\b(?:go|going|went) (?:with|for)|verdict|opt(?:ed)? for"
)
_HOLDING = (
    r"\bown|maintain|responsib|in charge|look\w* after|assign|manag|\bhandl|\br[ua]n(?:s|ning)?\b|\blead"
    r"|\bled\b|whose|\btak\w+ over|work\w* on|\bwho(?:'?s| is| was) (?:on|\w+ing)\b|\bha[sd]\b(?! to)"
    r"|\bdoes\b|keep|\b(?:who did|ask|ping|contact|talk to|bug)\b"
)
_BLOCKING = r"block|stuck|stall|delay|wait|\bh[eo]ld|stopp|prevent|the way|halt"
_NEEDING = r"depend|\brel(?:y|ies|ied)\b|\bneeds?\b|requir"
# The words that ask for each act outright. The tagger also gives acts to questions that are only like these.
_PLAIN = {
    act: Pattern(f"(?i){cue}")
    for act, cue in {
        "holder": _HOLDING,
        "work": _HOLDING,
        "owned": _HOLDING,
        "deadline": r"\bdue\b|deadline|\beta\b|target|by when|\bby\W*$",
        "blocker": _BLOCKING,
        "blocked": _BLOCKING,
        "needs": _NEEDING,
        "users": _NEEDING,
        "status": r"status|progress|\b(?:done|finished|completed?|closed|still|yet)\b",
        "decision": _DECIDING,
        "decider": _DECIDING,
        "reason": "",
        "start": r"\btak\w+ over|\bown|\bhand|assign|in charge|responsib",
        "finished": "",
        "unblocked": "",
    }.items()
}
_OWNING = Pattern(r"(?i)\bown|responsib|in charge|look\w* after|maintain")


def fixed_form(text: str) -> Form | None:
    for act, pattern in _FORMS if len(text) <= LONGEST_FORM and _MAY_BE_FIXED.search(text) else ():
        if found := pattern.search(text):
            what = found.span("what") if "what" in found.groupdict() else None
            return Form(act, what, found.groupdict().get("who") if act == "start" else None)
    return None


def untagged_form(text: str) -> Form | None:
    """For a question in which the tagger finds nothing."""
    if len(text) > LONGEST_FORM:
        return None
    for act, pattern in _UNTAGGED:
        if found := pattern.match(text):
            return Form(act, found.span("what"))
    if found := _WHO_DID.match(text):
        start = found.start("what" if _HAVING.match(found["verb"]) else "verb")
        return Form("decider" if is_plain("decider", text) else "holder", (start, found.end("what")))
    end = len(text.rstrip("?.! "))
    return by_its_noun(text, (0, end))


def by_its_noun(text: str, what: Range) -> Form | None:
    for act, noun in _NOUNS.items():
        if found := noun.search(text, *what):
            return Form(act, (what[0], found.start()))
    return None


def checked(act: str, text: str) -> str | None:
    """The act, as far as the question word allows it."""
    if _ASKS_WHY.match(text):
        return "reason"
    if _ASKS_PLACE_OR_AMOUNT.match(text):
        return act if act == "decision" else None
    if _ASKS_WHO.search(text) and act in ("decider", "decision", "status", "deadline"):
        return "decider" if is_plain("decider", text) else "holder"
    if _ASKS_WHEN.match(text) and act == "holder":
        return "start"
    if _ASKS_WHEN_IT_HAPPENED.match(text) and act == "deadline" and not is_plain(act, text):
        return "decision" if courses_in(text) or is_plain("decision", text) else "finished"
    if act == "status":
        return next((other for other, asks in _WHETHER.items() if asks.match(text)), act)
    return "owned" if act == "work" and _OWNING.search(text) else act


def is_plain(act: str, text: str) -> bool:
    return bool(_PLAIN[act].search(text))
