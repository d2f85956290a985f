"""What kind of utterance a passage is, noted once when it is indexed, for the ranker."""

import re
from enum import IntEnum

from reverie.language.dates import mentions_time


class Trait(IntEnum):
    ASKS = 1
    ENDS_ASKING = 2
    MENTIONS_TIME = 4
    FIRST_PERSON = 8
    SECOND_PERSON = 16
    HAS_NUMBER = 32
    NAMES_SOMETHING = 256


_FIRST_PERSON = frozenset({"i", "my", "me", "we", "our"})
_SECOND_PERSON = frozenset({"you", "your"})
_DIGIT = re.compile(r"\d")
_NAME = re.compile(r' [A-Z](?<=[a-z] .)[a-z]| "')


def traits(text: str, terms: set[str]) -> int:
    return (
        Trait.ASKS * ("?" in text or "？" in text)
        | Trait.ENDS_ASKING * text.endswith(("?", "？"))
        | Trait.MENTIONS_TIME * mentions_time(text)
        | Trait.FIRST_PERSON * (not terms.isdisjoint(_FIRST_PERSON))
        | Trait.SECOND_PERSON * (not terms.isdisjoint(_SECOND_PERSON))
        | Trait.HAS_NUMBER * bool(_DIGIT.search(text))
        | Trait.NAMES_SOMETHING * bool(_NAME.search(text))
    )
