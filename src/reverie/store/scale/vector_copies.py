"""Keeps a copy of a group's vectors current, and searches it without ever trusting it."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import bindparam, literal_column, select

from reverie.store import changes, vectors
from reverie.store.filters import MessageFilter
from reverie.store.scale import following
from reverie.store.scale.engines import Engines
from reverie.store.scale.following import EVERYTHING
from reverie.store.scale.protocols import Points, VectorCopy
from reverie.store.schema import PASSAGE_BITS, passages
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction

_SHORTLIST = 8  # times as many as were asked for come from the copy, to be scored here
_MOST_BEHIND = 512  # passages that a search scores itself, before it leaves a copy for the scan
_PAGE = 1_024

_VECTORS = select(passages.c.id, passages.c.vector).where(passages.c.vector.is_not(None))
_AMONG = _VECTORS.where(passages.c.id.in_(bindparam("among", expanding=True)))
_OWNER = passages.c.id.bitwise_rshift(literal_column(str(PASSAGE_BITS)))


class VectorIndex:
    """Candidates from the group's copy if it has one that can give them, and otherwise from the scan."""

    def __init__(self, engines: Engines) -> None:
        self._engines = engines
        self._scan = vectors.SignIndex()

    def nearest(
        self, tx: Transaction, query: NDArray[np.float32], limit: int, only: MessageFilter
    ) -> NDArray[np.int64]:
        engine = self._engines.for_vectors(tx.group.vector_count)
        if engine and self._engines.is_worth_trying(engine) and engine in following.keys(tx):
            behind = [change.item_id for change in changes.waiting(tx, engine, _MOST_BEHIND)]
            if len(behind) < _MOST_BEHIND and EVERYTHING not in behind:
                with self._engines.optional(engine):
                    offered = self._engines.vectors(engine).nearest(tx, query, limit * _SHORTLIST, only)
                    found = _closest(tx, [*offered.tolist(), *behind], query, only)
                    if len(found) >= limit:  # with fewer, an approximate search may have given up early
                        return found[:limit]
        return self._scan.nearest(tx, query, limit, only)


def _closest(
    tx: Transaction, ids: list[int], query: NDArray[np.float32], only: MessageFilter
) -> NDArray[np.int64]:
    """SQL decides which of them exist, and which the reader may have."""
    own = [id_ for id_ in ids if id_ >> PASSAGE_BITS in tx.group.ids]
    rows = tx.rows(_AMONG.where(only.admits(_OWNER)) if only else _AMONG, among=own)
    stored = _unpacked(tx, [row.vector for row in rows]).astype(np.float32)
    cosines = stored @ query / np.maximum(np.linalg.norm(stored, axis=1), 1)
    return np.array([row.id for row in rows], np.int64)[np.argsort(-cosines)]


def bring_up(scope: Scope, copy: VectorCopy, key: int, items: Sequence[int]) -> None:
    """Gives the copy these passages as they are now."""
    if EVERYTHING in items:
        copy.replace(key, _pages(scope))
        return
    with scope.reading() as tx:
        stored = _points(tx, items)
    copy.update(key, stored, sorted(set(items).difference(stored.about[:, 0].tolist())))


def _pages(scope: Scope) -> Iterator[Points]:
    """Each in a transaction of its own: what changes between them is in the log."""
    last = -1
    while True:
        with scope.reading() as tx:
            further = _VECTORS.where(tx.owns(passages.c.id, PASSAGE_BITS), passages.c.id > last)
            ids = tx.values(further.with_only_columns(passages.c.id).order_by(passages.c.id).limit(_PAGE))
            page = _points(tx, ids)
        if not ids:
            return
        last = ids[-1]
        yield page


def _points(tx: Transaction, ids: Sequence[int]) -> Points:
    stored = {row.id: row.vector for row in tx.rows(_AMONG, among=ids)}
    about = vectors.about(tx, stored.keys())
    return Points(about, _unpacked(tx, [stored[id_] for id_ in about[:, 0].tolist()]))


def _unpacked(tx: Transaction, stored: Sequence[bytes]) -> NDArray[np.int8]:
    return np.frombuffer(b"".join(stored), np.int8).reshape(len(stored), tx.group.dimensions or 0)
