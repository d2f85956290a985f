"""Gathers the messages worth scoring: keyword and vector hits, with their neighbours."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reverie.recall.query import Query
from reverie.store import keywords, passages
from reverie.store.filters import MessageFilter
from reverie.store.schema import PASSAGE_BITS
from reverie.store.transaction import Transaction
from reverie.store.vectors import SignIndex

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

_SEEDS = 30  # from each index
_REACH = 3
_POSTINGS_BUDGET = 8_000


@dataclass(frozen=True)
class Candidates:
    """Arrays with an entry for each passage, in the order of their conversations."""

    message: Ints
    episode: Ints
    position: Ints
    channel: Ints
    author: Ints
    at: Ints
    start: Ints
    stop: Ints
    traits: Ints
    length: Floats  # in terms
    counts: Floats  # a column for each of the query's terms
    vectors: Floats  # zero where there is none yet


def gather(
    tx: Transaction, index: SignIndex, query: Query, only: MessageFilter, limit: int
) -> Candidates | None:
    count = max(_SEEDS, limit)
    seeds = [_by_keyword(tx, query, only, count)]
    if query.vector is not None:
        seeds.append(index.nearest(tx, query.vector, count, only))
    rows = passages.around(tx, np.unique(np.concatenate(seeds) >> PASSAGE_BITS).tolist(), _REACH)
    if not rows:
        return None
    *numbers, terms, vectors = zip(*sorted(rows, key=lambda row: (row[1], row[2], row[0])), strict=True)
    passage, *columns = np.array(numbers, np.int64)
    needles = [f" {term.text} " for term in query.terms]
    counts = np.array([[held.count(needle) for held in terms] for needle in needles], np.float32)
    return Candidates(
        passage >> PASSAGE_BITS,
        *columns,
        length=np.array([held.count(" ") - 1 for held in terms], np.float32),
        counts=counts.reshape(len(needles), len(rows)).T,
        vectors=_unpack(vectors, tx.group.dimensions or 0),
    )


def _by_keyword(tx: Transaction, query: Query, only: MessageFilter, count: int) -> Ints:
    """Reads postings from the rarest term on, until the budget is spent, so that size costs little."""
    lists, weights, budget = [], [], _POSTINGS_BUDGET
    for term in query.terms:
        if term.passages and (term.passages <= budget or not lists or only):
            lists.append(keywords.postings(tx, [term.text], _POSTINGS_BUDGET, only))
            weights.append(np.full(len(lists[-1]), term.weight))
            budget -= len(lists[-1])
    if not lists:
        return np.zeros(0, np.int64)
    found, where = np.unique(np.concatenate(lists), return_inverse=True)
    scores = np.bincount(where, np.concatenate(weights))
    best: Ints = found[np.lexsort((-found, -scores))[:count]]
    return best


def _unpack(stored: tuple[bytes | None, ...], dimensions: int) -> Floats:
    blank = bytes(dimensions)
    packed = np.frombuffer(b"".join(vector or blank for vector in stored), np.int8)
    vectors = packed.reshape(len(stored), dimensions).astype(np.float32)
    vectors /= np.sqrt(np.maximum(np.einsum("ij,ij->i", vectors, vectors), 1))[:, None]
    return vectors
