"""The plainest ways of saying that a known thing is held, due, held up or done. "§" stands for the thing."""

import re

from reverie.language.patterns import Pattern

_GOES_ON = (
    "and|but|so|now|from|for|to|too|as|on|in|at|by|until|since|today|tomorrow|then|over|these|going|starting"
    "|myself|next|this|while|btw"
)
_ALSO = r"(?:(?:also|now|all|still|officially|currently|just|be) )*"
_IS = rf"(?:'s| is| are| will be) {_ALSO}"
_OPENS = "".join(f"(?<!\\b{word} )" for word in ("of", "for", "on", "in", "with", "about", "to", "from"))


def _pattern(*forms: str) -> list[Pattern]:
    """¤ stands for a person. A closing § must end its phrase, since "§ launch" is another thing."""
    person = r"(?P<who>@?[^\W\d][\w-]*(?-i: [A-Z][\w-]+)?)"
    closed = rf"§(?= *(?:$|[^\w\s']|(?:{_GOES_ON})\b))"
    return [
        Pattern(rf"(?i)(?<!\w){re.sub('§$', lambda _: closed, form).replace('¤', person)}") for form in forms
    ]


DOES = _pattern(
    rf"¤(?:'ll|'ve| will| can| have| has)? {_ALSO}"
    r"(?:runs?|handles?|leads?|covers?|takes?|took|taken|pick(?:ed)? up) §",
    rf"¤(?:'m|'s| am| is| will be)? {_ALSO}"
    r"(?:(?:runn|handl|lead|do|fix|writ|build|cover|tak)ing|picking up|working on) §",
    rf"¤(?:'s| is| am|'m) {_ALSO}on §",
    rf"¤(?: has|'s got| has got) {_ALSO}§",
)
HOLDS = _pattern(
    rf"¤(?:'ll|'ve| will| can| have| has)? {_ALSO}"
    r"(?:owns?|maintains?|manages?|looks? after|(?:takes?|took|taken) (?:over|on)|inherited) §",
    rf"¤(?:'m|'s| am| is| will be)? {_ALSO}(?:owning|managing|taking (?:over|on)|looking after"
    r"|responsible for|in charge of|(?:the )?(?:new )?(?:owner|keeper|lead) (?:of|on|for)) §",
    rf"{_OPENS}§{_IS}(?:(?P<who>mine)|my (?!fault|fav|best|worst|least|night|problem with)\w+(?: \w+)?\W*"
    r"(?:$|,| as| now| so| too))",
    rf"{_OPENS}§{_IS}(?:(?:owned|run|handled|maintained) by|assigned to|with) ¤",
    rf"{_OPENS}§{_IS}¤'s(?! \w)",
    rf"{_OPENS}§ {_ALSO}(?:sits?|stays?|belongs?|go(?:es)?|pass(?:es)?|moves?|falls?) (?:from \w+ )?"
    r"(?:to|with) ¤",
    r"put ¤ down for §",
    r"§ under my name",
)
GIVES = _pattern(r"(?:hand|pass|giv|gav|assign|reassign)\w* (?:over )?§ (?:over |on |back )?to ¤")
GIVES_UP = _pattern(
    rf"¤(?:'m| am| is)? {_ALSO}(?:giving up|stepping (?:down|back|away) from) §",
    r"¤ no longer (?:owns?|runs?|maintains?|looks? after) §",
)
OFFERS = Pattern(
    r"(?i)\b(?:takes?(?: over| on)?|own|pick up|look after|cover|handle|want|relieve me of|home for) §"
    r"(?!\w)(?! to\b)"
)
TO_OTHERS = Pattern(r"(?i)\?|\b(?:(?:some|any)(?:one|body))\b")
ACCEPTS = Pattern(
    r"(?i)^\W*(?:\w+ )?(?:yes|yeah|yep|sure|ok(?:ay)?|will do|on it|happy to|go on|mine|can do)\b"
    r"|\bi(?:'?ll| will| can) (?:have|take|do|finish|own|handle|cover|pick)\b"
)
DECLINES = Pattern(r"(?i)\b(?:but|sorry|afraid|out|later|pass)\b")
SETS_DATE = Pattern(
    r"(?i)\b(?:due|deadline|(?<!that )(?<!to )date|target\w*|push\w*|mov(?:e[sd]?|ing)|slip\w*|postponed"
    r"|delayed|extended|have until)\b|\b(?:call|make) §"
)
NAMES_DEADLINE = Pattern(r"(?i)\b(?:due|deadline|target\w*)\b")
OF_THE_DATE = Pattern(r"(?i)\b(?:(?:the|new) (?:date|deadline)|have until)\b")
HELD_UP = Pattern(
    r"(?i)\b(?:(?:blocked|stuck|stalled|held up|waiting|on hold|paused) (?:on|by|for|behind|until|pending)"
    r"|(?:can'?t|cannot|won'?t|standstill)\b[^,.;]{0,40}? (?:until|without)) (?:(?:we|i) (?:have|get) )?"
    r"(?!(?:i|we|they|he|she|you|someone|this|it)\b)(?P<by>[^,.;:!§]{3,60}?)"
    r"(?= (?:is|are|gets?|arrives?|comes?|so|because|but|which)\b|[,.;:!]|$)"
)
WHO_WAITS = Pattern(
    r"(?i)(?:§|\b(?:i|we|im)\b|^\W*)(?:'s|'m|'re| is| are| am)?"
    r"(?: ?(?:still|now|currently|also|just|at a))* ?$"
)
FREED = Pattern(
    r"(?i)\bunblocked\b|(?:no longer|not|n't) (?:blocked|stuck|waiting|held up)|\b(?:going|moving) again\b"
)
CAME = Pattern(r"(?i)\b(?:arrived|came|is (?:in|here|up|back)|landed|approved|fixed|done|through|sorted)\b")
_FINISHED = (
    r"(?:finished|completed?|closed|shipped|merged|submitted|delivered|launched|done"
    r"|(?:went |(?<=is )|(?<=now ))live)"
)
DONE = _pattern(
    rf"{_OPENS}§(?:'s| is| are| was| has been)? (?:(?:all|now|finally) )*{_FINISHED}"
    r"(?! (?:by|for|on|until|in|with)\b)\b",
    r"(?:^\W*|(?:i|we)(?:'ve| have)? )(?:(?:just|finally) )?(?:finished|completed|closed|shipped) §",
)
RECOUNTS = Pattern(
    r"(?i)\b(?:used to|back (?:in|when|then)|years? ago|last year|once|when|in (?:19|20)\d\d)\b"
)
