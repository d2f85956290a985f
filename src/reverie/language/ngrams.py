"""A linear classifier over words and pairs of words, quick enough to read every message of an import."""

import string
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

UNKNOWN = 0
START = b"^"

_MARKS = "?@:"
_SILENT = "".join(mark for mark in string.punctuation if mark not in _MARKS).encode()
_SIMPLIFY = bytes.maketrans(_SILENT + b"123456789", b" " * len(_SILENT) + b"0" * 9)


def tokens(text: str) -> list[bytes]:
    """START, then the words and telling marks. As bytes, which translate much faster than text."""
    text = text.lower().replace("’", "")
    for mark in _MARKS:
        if mark in text:
            text = text.replace(mark, f" {mark} ")
    return [START, *text.encode(errors="replace").translate(_SIMPLIFY, b"'").split()]


class Encoded(NamedTuple):
    """The distinct pairs of each text in turn, the second word of each pair, and how many each text has."""

    words: NDArray[np.int64]
    pairs: NDArray[np.int64]
    lengths: NDArray[np.int64]

    @property
    def scales(self) -> NDArray[np.float32]:
        """What a feature counts for in each text: less in a long one, as length alone is not evidence."""
        return self.lengths.astype(np.float32) ** -0.5


class Vocabulary:
    """Numbers words from 1, commonest first. All other words share the number UNKNOWN."""

    def __init__(self, words: Sequence[bytes]) -> None:
        self.words = words
        self.size = len(words) + 1
        self._numbers = {word: number for number, word in enumerate(words, start=1)}

    def rank(self, word: str) -> int:
        """The place of a lower-case word among the commonest; `size` if it is unknown."""
        return self._numbers.get(word.encode(), self.size)

    def encode(self, texts: Sequence[str]) -> Encoded:
        split = chain.from_iterable(map(tokens, texts))
        words = np.fromiter(map(self._numbers.get, split, repeat(UNKNOWN)), np.int64)
        opens = words == self._numbers[START]
        before = np.where(opens, UNKNOWN, np.roll(words, 1))  # no pair spans two texts
        keys = np.sort(((opens.cumsum() - 1) * self.size + before) * self.size + words)
        # A pair counts once in a text, or "?????" and a pasted table of numbers would outvote any sentence.
        rows, pairs = np.divmod(keys[np.diff(keys, prepend=-1) > 0], self.size**2)
        return Encoded(pairs % self.size, pairs, np.bincount(rows))


def pair_rows(known: NDArray[np.int64], pairs: NDArray[np.int64]) -> NDArray[np.intp]:
    """Each pair's place in the sorted `known`, or the place after the last if it is not there."""
    places = known.searchsorted(pairs)
    return np.where(known.take(places, mode="clip") == pairs, places, len(known))


@dataclass(frozen=True, eq=False)
class NgramModel:
    """`weights` has a column a label, and a row for each word number, then each of the sorted `pairs`."""

    labels: tuple[str, ...]
    vocabulary: Vocabulary
    pairs: NDArray[np.int64]
    weights: NDArray[np.float32]
    bias: NDArray[np.float32]

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(
                labels=tuple(stored["labels"].tolist()),
                vocabulary=Vocabulary(stored["words"].tolist()),
                pairs=stored["pairs"],
                weights=stored["weights"].astype(np.float32),
                bias=stored["bias"],
            )

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            labels=self.labels,
            words=self.vocabulary.words,
            pairs=self.pairs,
            weights=self.weights.astype(np.float16),
            bias=self.bias,
        )

    def probabilities(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A row a text and a column a label. Each row adds up to 1."""
        encoded = self.vocabulary.encode(texts)
        votes = self.weights.take(encoded.words, axis=0)
        votes += self._pair_weights.take(pair_rows(self.pairs, encoded.pairs), axis=0)
        starts = encoded.lengths.cumsum() - encoded.lengths
        scores = np.add.reduceat(votes, starts) * encoded.scales[:, None] + self.bias
        odds: NDArray[np.float32] = np.exp(scores - scores.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        return odds

    @cached_property
    def _pair_weights(self) -> NDArray[np.float32]:
        """With a last row of zeros, for unknown pairs."""
        return np.pad(self.weights[self.vocabulary.size :], ((0, 1), (0, 0)))
