"""What a mistyped word may have been. Trying each slip costs the same however large the vocabulary."""

import string
from collections.abc import Iterator

from reverie.language.terms import stem

_SHORTEST, _LONGEST = 5, 24


def stems_one_slip_from(word: str) -> set[str]:
    """Empty for words too short to tell a slip from another word, and for identifiers."""
    if not (_SHORTEST <= len(word) <= _LONGEST and word.isascii() and word.isalpha()):
        return set()
    return set(map(stem, _slips(word)))


def _slips(word: str) -> Iterator[str]:
    for index in range(len(word) + 1):
        head, tail = word[:index], word[index:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in string.ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]
