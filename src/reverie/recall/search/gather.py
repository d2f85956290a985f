"""Gathers the messages worth scoring: keyword and vector hits, with their neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from reverie.models.encoder import Vectors
from reverie.moments import DAY
from reverie.recall.search.query import Query, Term
from reverie.store import keywords, passages
from reverie.store.filters import MessageFilter
from reverie.store.scale.protocols import VectorCandidates
from reverie.store.schema import PASSAGE_BITS
from reverie.store.transaction import Transaction

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

_SEEDS = 30  # from each index
_REACH = 3
_POSTINGS_BUDGET = 8_000
_TOLD_LATER = 7 * DAY


@dataclass(frozen=True)
class Candidates:
    """An entry for each passage, in the order of their conversations."""

    message: Ints
    episode: Ints
    position: Ints
    channel: Ints
    author: Ints
    at: Ints
    start: Ints
    stop: Ints
    traits: Ints
    threaded: Ints
    terms: Sequence[str]
    direction: Floats  # its unit vector; NaN where it, or the query, has none


def gather(
    tx: Transaction, index: VectorCandidates, query: Query, only: MessageFilter, limit: int
) -> Candidates | None:
    found = seeds(tx, index, query, only, max(_SEEDS, limit))
    if query.people or query.period:
        rare = replace(query, terms=[term for term in query.terms if term.passages <= _POSTINGS_BUDGET // 4])
        found = np.append(found, seeds(tx, index, rare, _narrowed(only, query), _SEEDS // 3))
    rows = passages.around(tx, np.unique(found >> PASSAGE_BITS).tolist(), _REACH)
    if not rows:
        return None
    *numbers, terms, vectors = zip(*rows, strict=True)
    passage, episode, position, *_ = columns = np.array(numbers, np.int64)
    order = np.lexsort((passage, position, episode))
    in_order = (passage[order] >> PASSAGE_BITS, *columns[1:, order])
    return Candidates(
        **{field.name: column for field, column in zip(fields(Candidates), in_order, strict=False)},
        terms=[terms[row] for row in order.tolist()],
        direction=_directions([vectors[row] for row in order.tolist()], query.vector),
    )


def seeds(tx: Transaction, index: VectorCandidates, query: Query, only: MessageFilter, count: int) -> Ints:
    """Up to `count` passages from each index."""
    found = _by_keyword(tx, query.terms, only, count)
    return found if query.vector is None else np.append(found, index.nearest(tx, query.vector, count, only))


def _narrowed(only: MessageFilter, query: Query) -> MessageFilter:
    """To the people and dates in the question, whose messages a larger store would crowd out."""
    if query.people and only.authors is None:
        only = replace(only, authors=query.people)
    if query.period:
        first, last = query.period[0], query.period[1] + _TOLD_LATER
        only = replace(only, since=max(first, only.since or first), until=min(last, only.until or last))
    return only


def _by_keyword(tx: Transaction, terms: list[Term], only: MessageFilter, count: int) -> Ints:
    """Reads postings from the rarest term on, until the budget is spent, so that size costs little."""
    known = [term for term in terms if term.passages]
    lists: list[Ints] = []
    weights, budget = [], _POSTINGS_BUDGET
    for term in known:
        if term.passages > budget and sum(map(len, lists)) >= count:
            break
        lists.append(keywords.postings(tx, [term.text], _POSTINGS_BUDGET, only))
        weights.append(term.weight)
        budget -= term.passages
    if not lists:
        return np.zeros(0, np.int64)
    if budget < 0 or known[len(lists) :]:  # words that are each too common may still be rare together
        lists.append(keywords.postings(tx, [term.text for term in known], count, only))
        weights.append(sum(term.weight for term in known))
    found, where = np.unique(np.concatenate(lists), return_inverse=True)
    scores = np.bincount(where, np.repeat(weights, list(map(len, lists))))
    best: Ints = found[np.argsort(scores, kind="stable")[: -count - 1 : -1]]  # of equals, the latest
    return best


def cosines(stored: Sequence[bytes | None], query: Vectors | None) -> Floats:
    """NaN where either has no vector."""
    return _directions(stored, query)[:, 0] if query is None else _directions(stored, query) @ query


def _directions(stored: Sequence[bytes | None], query: Vectors | None) -> Floats:
    if query is None:
        return np.full((len(stored), 1), np.nan, np.float32)
    blank = bytes(len(query))
    packed = np.frombuffer(b"".join([vector or blank for vector in stored]), np.int8)
    vectors = packed.reshape(len(stored), len(query)).astype(np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    vectors *= 1 / np.where(lengths, lengths, np.nan)[:, None]
    return vectors
