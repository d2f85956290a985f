"""Whether words hold the kind of thing that a question asks for, such as a price, a person or a reason."""

from enum import Enum, auto

from reverie.graph.names import KIND_WORDS
from reverie.language.dates import mentions_time
from reverie.language.patterns import Pattern
from reverie.language.terms import STOP_TERMS, terms
from reverie.recall.questions.cues import ASKS_WHO, FIRST_PERSON, GIVES_REASON, OPENING
from reverie.recall.search.query import Query, Wanted


class Kind(Enum):
    REASON = auto()
    PRICE = auto()
    FREQUENCY = auto()
    NUMBER = auto()
    PERSON = auto()
    PLACE = auto()
    TIME = auto()
    NAME = auto()


_ASKS = {
    kind: Pattern(f"(?i){asks}")
    for kind, asks in {
        Kind.REASON: r"\b(?:why|how come|reasons?|rationale|what caused?)\b",
        Kind.PRICE: r"\bhow much\b.*\b(?:cost|pay|paid|charg|spen[dt])|^\W*what\b.*\b(?:price|cost)\b",
        Kind.FREQUENCY: r"\bhow (?:often|frequently)\b",
        Kind.NUMBER: r"\bhow (?:many|much|big|old|large|heavy|fast|far|high|long (?:is|are))\b"
        r"|\b(?:a|the|any) (?:\w+ )?(?:limit|cap|max(?:imum)?|min(?:imum)?)\b",
        Kind.PERSON: ASKS_WHO,
        Kind.PLACE: rf"{OPENING}where\b",
    }.items()
}
_NUMBER = (
    r"(?i:(?<![\w-])\d|\b(?:once|twice|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|dozen|hundred|thousand|million)\b)"
)
_NAME = r"(?<=[a-z,] )[\"@]?[A-Z][a-z]"
_HOLDS = {
    Kind.REASON: GIVES_REASON,
    Kind.PRICE: Pattern(
        r"(?i)[$€£¥₩₹]|\d\.\d\d\b|\dk\b|\d (?:a|per) \w"
        r"|\b(?:free|dollars?|euros?|pounds|bucks|usd|eur|gbp|hundred|thousand|million)\b"
    ),
    Kind.FREQUENCY: Pattern(
        rf"{_NUMBER}|(?i:\b(?:each|every|\w*(?:hour|dai|night|week|month|quarter|year|annual)ly)\b)"
    ),
    Kind.NUMBER: Pattern(_NUMBER),
    Kind.PERSON: Pattern(
        rf"{_NAME}|@(?!everyone|here|channel)\w|{FIRST_PERSON.source}"
        r"|^(?!The|This|That|It\b)[A-Z][a-z]+ (?:is|was|has|will|\w+(?:ed|s))\b"
    ),
    Kind.PLACE: Pattern(
        rf"{_NAME}|\bhttp|#\w|\b(?:in|inside|at|on|under|behind|beside|near|above|to) (?:the|an?|my|our) "
    ),
    Kind.NAME: Pattern(_NAME),
}
# These have digits or capitals, and are neither numbers nor names.
_DATE_OR_EMOJI = Pattern(
    r"(?<=http)\S+|:[\w+-]+:|\b\d\d?(?:st|nd|rd|th)\b|\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
    r"|(?:\b\d\d? )?\b(?:January|February|March|April|May|June|July|August|September|October|November"
    r"|December)"
    r"\b(?: \d\d?(?:st|nd|rd|th)?\b)?"
)
_OF_THE_PAST = Pattern(r"(?i)\b(?:did|was|were|ago)\b")
_SORT = Pattern(
    rf"(?i){OPENING}(?:which|what) ((?:[\w-]+ ){{1,3}}?)(?:is|are|was|were|do|does|did|has|have)\b"
)
_ANY_SORT = (
    STOP_TERMS
    | KIND_WORDS
    | set(
        terms("one person people date day time kind sort type else exactly provider vendor supplier option")
    )
)


def kind_asked(query: Query) -> Kind | None:
    said = next((kind for kind, asks in _ASKS.items() if asks.search(query.text)), None)
    return said or (
        Kind.TIME if query.wants is Wanted.TIME else Kind.NAME if query.wants is Wanted.NAME else None
    )


def sort_asked(query: Query) -> str | None:
    """The term of "hotel" in "which hotel did we book?"."""
    found = _SORT.search(query.text)
    sort = terms(found[1])[-1] if found and terms(found[1]) else None
    return None if sort in _ANY_SORT or sort in terms(" ".join(query.naming)) else sort


def is_always_said(kind: Kind | None, query: Query) -> bool:
    """Whether words without it cannot answer.

    A message's date can tell when a thing happened, and a person's deeds can be counted from the instances.
    """
    if kind is Kind.TIME:
        return not query.naming and not _OF_THE_PAST.search(query.text)
    if kind is Kind.NAME:
        return not query.naming and "name" in query.wording
    return kind is Kind.PRICE or (kind is not Kind.PLACE and not query.naming)


def holds(kind: Kind | None, text: str) -> bool:
    if kind is Kind.TIME:
        return mentions_time(text)
    return kind is not None and bool(_HOLDS[kind].search(_DATE_OR_EMOJI.sub("", text)))
