"""How each passage, taken alone, matches the query: by its terms, their meanings and their order."""

from collections.abc import Sequence
from itertools import count, pairwise, repeat
from typing import NamedTuple

import numpy as np

from reverie.language.likeness import likeness
from reverie.language.terms import STOP_TERMS
from reverie.recall.search.gather import Floats, Ints
from reverie.recall.search.query import Query
from reverie.store.transaction import Group

_END = "|"  # no term holds punctuation
_UNRELATED = 0.25  # two words this alike have nothing in common


class Matches(NamedTuple):
    """A row for each passage. `counts` and `closest` have a column for each of the query's terms."""

    length: Floats
    counts: Floats
    closest: Floats  # from 0 to 1: how near in meaning its nearest term is
    phrasing: Floats  # the share of the query's pairs of adjacent terms that it holds
    content: tuple[Ints, Ints]  # each use of a term that is no stop word: its passage, and its number

    def keyword_strength(self, group: Group) -> Floats:
        """BM25's part for each term, before its weight: 1 for one use in a passage of the usual length."""
        relative_length = self.length[:, None] / max(group.term_count / group.passage_count, 1)
        strength: Floats = self.counts * 2.2 / (self.counts + 0.3 + 0.9 * relative_length)
        return strength


def match(query: Query, passages: Sequence[str]) -> Matches:
    flat = _END.join([*passages, ""]).split()
    vocabulary = dict(zip(dict.fromkeys(flat), count()))
    tokens = np.fromiter(map(vocabulary.__getitem__, flat), np.int64, len(flat))
    is_end = tokens == vocabulary[_END]
    passage = np.cumsum(is_end) - is_end

    asked = [term.text for term in query.terms]
    column = _places(vocabulary, asked)
    held = np.flatnonzero(column[tokens] >= 0)
    cells = passage[held] * len(asked) + column[tokens[held]]
    counts = np.bincount(cells, minlength=len(passages) * len(asked)).reshape(len(passages), len(asked))

    alike = np.clip((likeness(vocabulary, asked) - _UNRELATED) / (1 - _UNRELATED), 0, 1)
    alike *= np.array([not term.is_proper for term in query.terms], np.bool_)
    telling = np.flatnonzero(np.asarray(alike.any(axis=1))[tokens] | is_end)
    starts = np.searchsorted(passage[telling], np.arange(len(passages)))
    closest = np.maximum.reduceat(alike[tokens[telling]], starts)

    is_content = (_places(vocabulary, [_END, *STOP_TERMS]) < 0)[tokens]
    return Matches(
        (np.bincount(passage) - 1).astype(np.float32),
        counts.astype(np.float32),
        np.maximum(closest, counts > 0),
        _phrasing(query.wording, vocabulary, tokens, passage),
        (passage[is_content], tokens[is_content]),
    )


def _phrasing(wording: list[str], vocabulary: dict[str, int], tokens: Ints, passage: Ints) -> Floats:
    distinct, pairs = list(dict.fromkeys(wording)), dict.fromkeys(pairwise(wording))
    number = np.full((len(distinct) + 1, len(distinct) + 1), -1)
    for index, (first, second) in enumerate(pairs):
        number[distinct.index(first), distinct.index(second)] = index
    places = _places(vocabulary, distinct)[tokens]
    found = number[places[:-1], places[1:]]
    held = np.zeros((passage[-1] + 1, max(len(pairs), 1)), np.float32)
    held[passage[:-1][found >= 0], found[found >= 0]] = 1
    share: Floats = held.mean(axis=1)
    return share


def _places(vocabulary: dict[str, int], terms: list[str]) -> Ints:
    """Where each word of the vocabulary stands among these terms, or -1."""
    places = np.full(len(vocabulary) + 1, -1)
    places[list(map(vocabulary.get, terms, repeat(-1)))] = np.arange(len(terms))
    return places[:-1]
