"""Candidates as conversations: which message is beside which, and which share an episode."""

import numpy as np

from reverie.recall.search.gather import Candidates, Floats, Ints

_WIDEST = 6


class Talk:
    """Each method returns a row for each message. What was not gathered counts as zero."""

    def __init__(self, found: Candidates) -> None:
        is_first = np.diff(found.message, prepend=-1) != 0
        self._message = np.cumsum(is_first)
        self.first_passage = first = np.flatnonzero(is_first)
        opens = np.diff(found.episode[first], prepend=-1) != 0
        self._episode_starts, self._episode = np.flatnonzero(opens), np.cumsum(opens) - 1
        self._place = place = (self._episode << 32) + found.position[first]
        wanted = place + np.arange(-_WIDEST, _WIDEST + 1)[:, None]
        rows = np.minimum(np.searchsorted(place, wanted), len(place) - 1)
        self._neighbours = np.where(place[rows] == wanted, rows, len(place))

    def highest(self, by_passage: Floats) -> Floats:
        return np.maximum.reduceat(by_passage, self.first_passage)

    def summed(self, by_passage: Floats) -> Floats:
        return np.add.reduceat(by_passage, self.first_passage)

    def best_of(self, by_passage: Floats) -> Ints:
        """Which of the candidates is each message's best passage."""
        return np.lexsort((-by_passage, self._message))[self.first_passage]

    def window(self, values: Floats, first: int, last: int) -> Floats:
        """A layer for each offset from `first` to `last`."""
        padded = np.concatenate([values, np.zeros_like(values[:1])])
        return padded[self._neighbours[_WIDEST + first : _WIDEST + last + 1]]

    def beside(self, values: Floats, offset: int) -> Floats:
        layer: Floats = self.window(values, offset, offset)[0]
        return layer

    def best(self, values: Floats, first: int, last: int) -> Floats:
        highest: Floats = self.window(values, first, last).max(axis=0)
        return highest

    def novelty(self, passages: Ints, terms: Ints) -> Floats:
        """The share of a message's terms that the two before it lack. The arguments pair up."""
        count = len(self._place)
        uses = np.sort(terms * count + self._message[passages] - 1)
        term, message = np.divmod(uses[np.diff(uses, prepend=-1) != 0], count)
        is_new = (np.diff(term, prepend=-1) != 0) | (np.diff(self._place[message], prepend=0) > 2)
        new, held = (np.bincount(each, minlength=count) for each in (message[is_new], message))
        share: Floats = np.divide(new, np.maximum(held, 1), dtype=np.float32)
        return share

    def episode_best(self, values: Floats) -> Floats:
        best: Floats = np.maximum.reduceat(values, self._episode_starts)[self._episode]
        return best
