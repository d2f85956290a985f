"""The words of a name, and the headings under which a person is filed so that any of them finds them."""

import re
from enum import StrEnum
from typing import NamedTuple

from reverie.language.terms import words

SHORTEST_NICKNAME = 3  # letters

_DEFINITE = frozenset({"the", "this", "that", "our", "my", "your"})
_DETERMINERS = _DEFINITE | {"a", "an"}
_SYMBOLS = ((re.compile(r"(?<=\w)\+\+"), " plusplus "), (re.compile(r"(?<=[A-Za-z])#(?!\d)"), " sharp "))
_NUMBER_AFTER_WORD = re.compile(r"(?<=[^\W\d]{2})(?=\d+\b)")
_LONGEST_HEADING = 64


class Spelt(NamedTuple):
    words: list[str]  # without a determiner, and with symbols as words
    definite: bool


def spell(name: str) -> Spelt:
    for symbol, word in _SYMBOLS:
        name = symbol.sub(word, name)
    found = words(_NUMBER_AFTER_WORD.sub(" ", name)) or [name.strip()]
    return Spelt(found[1:] if found[0] in _DETERMINERS and found[1:] else found, found[0] in _DEFINITE)


class Filing(StrEnum):
    """Headings are stored, so a change to them, or to `spell`, needs a migration."""

    WHOLE = "="
    WORD = "+"
    NICKNAME = "*"
    OPENING = "^"  # the first word as any other text is read, for finding the name in a question

    def of(self, text: str) -> str:
        longest = SHORTEST_NICKNAME if self is Filing.NICKNAME else _LONGEST_HEADING
        return self + text.replace(".", "")[:longest]


def whole_heading(name: str) -> str:
    return Filing.WHOLE.of("".join(spell(name).words))


def headings(name: str, aliases: list[str]) -> set[str]:
    own, known = spell(name).words, (name, *aliases)
    return {
        *map(whole_heading, known),
        *map(Filing.WORD.of, own),
        *([Filing.NICKNAME.of(own[0])] if own[0].isalpha() else []),
        *(Filing.OPENING.of(first) for each in known for first in words(each)[:1]),
    }
