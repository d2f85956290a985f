"""Vectors: int8 beside each passage, and their signs in blocks that are scanned in memory."""

import threading
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, bindparam, delete, select, update

from reverie.store.filters import MessageFilter
from reverie.store.scale import following
from reverie.store.schema import PASSAGE_BITS, passages, vector_blocks
from reverie.store.transaction import Transaction

_BLOCK_BITS = 10  # a block holds the passages of 1,024 consecutive ids
_SLAB_BITS = 6  # in memory, 64 blocks are scanned, and refreshed, as one array
_SHORTLIST = 8  # times as many as were asked for pass from the Hamming scan to the finer score


class Unembedded(NamedTuple):
    passage_id: int
    episode_id: int
    channel_id: int
    author_id: int
    at: int
    text: str


def add(tx: Transaction, items: Sequence[Unembedded], vectors: NDArray[np.float32]) -> None:
    """Only a vector's direction is kept."""
    scale = 127 / np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9)
    quantised = np.rint(vectors * scale).astype(np.int8)
    tx.run_each(
        update(passages).where(passages.c.id == bindparam("passage")),
        [
            {"passage": item.passage_id, "vector": row.tobytes()}
            for item, row in zip(items, quantised, strict=True)
        ],
    )
    records = np.zeros(len(items), _record_type(vectors.shape[1]))
    records["about"] = [(item.passage_id, item.channel_id, item.author_id, item.at) for item in items]
    records["signs"] = _signs(vectors)
    _rewrite_blocks(tx, records["about"][:, 0], records)


def remove(tx: Transaction, passage_ids: Collection[int]) -> None:
    if tx.group.dimensions:
        _rewrite_blocks(
            tx, np.fromiter(passage_ids, np.int64), np.zeros(0, _record_type(tx.group.dimensions))
        )


def clear(tx: Transaction) -> None:
    tx.run(update(passages).where(tx.owns(passages.c.id, PASSAGE_BITS)).values(vector=None))
    tx.run(delete(vector_blocks).where(_in_group(tx)))
    tx.group.encoder = tx.group.dimensions = None
    tx.group.vector_count = 0
    following.announce(tx, following.OF_VECTORS)
    tx.group.vector_revision += 1


def about(tx: Transaction, passage_ids: Collection[int]) -> NDArray[np.int64]:
    """A row of passage, channel, author and time for each of these that has a vector."""
    blocks = {id_ >> (PASSAGE_BITS + _BLOCK_BITS) for id_ in passage_ids}
    stored = tx.values(select(vector_blocks.c.records).where(vector_blocks.c.id.in_(blocks)))
    rows: NDArray[np.int64] = np.frombuffer(b"".join(stored), _record_type(tx.group.dimensions or 0))["about"]
    return rows[np.isin(rows[:, 0], list(passage_ids))]


def _rewrite_blocks(tx: Transaction, replaced: NDArray[np.int64], new: NDArray[Any]) -> None:
    tx.group.vector_revision += 1
    following.announce(tx, following.OF_VECTORS, replaced.tolist())
    new_blocks = new["about"][:, 0] >> (PASSAGE_BITS + _BLOCK_BITS)
    for block in np.unique(replaced >> (PASSAGE_BITS + _BLOCK_BITS)).tolist():
        old = np.frombuffer(tx.value(_RECORDS, block=block) or b"", new.dtype)
        records = np.concatenate([old[~np.isin(old["about"][:, 0], replaced)], new[new_blocks == block]])
        tx.group.vector_count += len(records) - len(old)
        tx.upsert(
            vector_blocks, [{"id": block, "revision": tx.group.vector_revision, "records": records.tobytes()}]
        )


_RECORDS = select(vector_blocks.c.records).where(vector_blocks.c.id == bindparam("block"))


class _Slab(NamedTuple):
    revisions: list[int]
    about: NDArray[np.int64]  # rows: passage, channel, author, time
    signs: NDArray[np.uint64]  # a row for each 64 dimensions


class SignIndex:
    """One process's copy of a group's sign codes. It reloads the parts that anyone has changed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._revision = -1
        self._slabs: dict[int, _Slab] = {}

    def nearest(
        self, tx: Transaction, query: NDArray[np.float32], limit: int, only: MessageFilter
    ) -> NDArray[np.int64]:
        """The passages likeliest to be close to the query, best first."""
        code = _signs(query[None])[0]
        shortlists, farthest = [], len(query)
        for slab in self._current(tx):
            shortlists.append(shortlist := _shortlist(slab, code, limit * _SHORTLIST, only, farthest))
            if len(near := shortlist[1]) == limit * _SHORTLIST:
                farthest = int(near.max())
        if not shortlists:
            return np.zeros(0, np.int64)
        ids, distances, signs = (np.concatenate(part) for part in zip(*shortlists, strict=True))
        best = _smallest(distances, limit * _SHORTLIST)
        agreement = np.unpackbits(signs[best].view(np.uint8), axis=1, count=len(query)) @ query
        found: NDArray[np.int64] = ids[best[np.argsort(-agreement)[:limit]]]
        return found

    def _current(self, tx: Transaction) -> list[_Slab]:
        with self._lock:
            if self._revision != tx.group.vector_revision:
                wanted = defaultdict(list)
                listing = select(vector_blocks.c.id, vector_blocks.c.revision).where(_in_group(tx))
                for block, revision in tx.rows(listing.order_by(vector_blocks.c.id)):
                    wanted[block >> _SLAB_BITS].append(revision)
                self._slabs = {
                    number: self._slab(tx, number, revisions) for number, revisions in wanted.items()
                }
                self._revision = tx.group.vector_revision
            return list(self._slabs.values())

    def _slab(self, tx: Transaction, number: int, revisions: list[int]) -> _Slab:
        if (loaded := self._slabs.get(number)) and loaded.revisions == revisions:
            return loaded
        in_slab = vector_blocks.c.id.between(number << _SLAB_BITS, ((number + 1) << _SLAB_BITS) - 1)
        blocks = tx.values(select(vector_blocks.c.records).where(in_slab).order_by(vector_blocks.c.id))
        records = np.frombuffer(b"".join(blocks), _record_type(tx.group.dimensions or 0))
        return _Slab(revisions, records["about"].T.copy(), records["signs"].T.copy())


def _shortlist(
    slab: _Slab, code: NDArray[np.uint64], size: int, only: MessageFilter, farthest: int
) -> tuple[NDArray[np.int64], NDArray[np.uint16], NDArray[np.uint64]]:
    ids, signs = slab.about[0], slab.signs
    if only and not (allowed := only.mask(*slab.about[1:])).all():
        ids, signs = ids[allowed], signs.compress(allowed, axis=1)
    distances, differing = np.zeros(len(ids), np.uint16), np.empty(len(ids), np.uint64)
    for row, word in zip(signs, code, strict=True):
        distances += np.bitwise_count(np.bitwise_xor(row, word, out=differing))
    in_reach = np.flatnonzero(distances <= farthest)  # far quicker than to partition them all
    best = in_reach[_smallest(distances[in_reach], size)]
    return ids[best], distances[best], np.ascontiguousarray(signs[:, best].T)


def _smallest(values: NDArray[Any], count: int) -> NDArray[np.intp]:
    return np.argpartition(values, count)[:count] if len(values) > count else np.arange(len(values))


def _signs(vectors: NDArray[np.float32]) -> NDArray[np.uint64]:
    bits = np.zeros((len(vectors), _words(vectors.shape[1]) * 64), np.bool_)
    bits[:, : vectors.shape[1]] = vectors > 0
    return np.packbits(bits, axis=1).view("<u8")


def _record_type(dimensions: int) -> np.dtype[Any]:
    return np.dtype([("about", "<i8", (4,)), ("signs", "<u8", (_words(dimensions),))])


def _words(dimensions: int) -> int:
    return -(-dimensions // 64)


def _in_group(tx: Transaction) -> ColumnElement[bool]:
    return vector_blocks.c.id.between(
        tx.group.ids.start >> _BLOCK_BITS, (tx.group.ids.stop >> _BLOCK_BITS) - 1
    )
