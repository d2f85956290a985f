"""How a copy follows its group through the change log.

A group that has a copy says so in the log, with an entry that is never settled. Every writer then records
what the copy must catch up with, whether or not that process is configured to reach it.
"""

import secrets
from collections.abc import Collection, Iterable, Mapping, Sequence

from sqlalchemy import Column, bindparam, delete, select

from reverie.store import changes
from reverie.store.changes import Change, Consumer
from reverie.store.movable_text import may_have_object
from reverie.store.schema import changes as log
from reverie.store.transaction import Transaction

EVERYTHING = 0  # an item that stands for the whole group
OF_VECTORS = (Consumer.HNSW, Consumer.QDRANT)
COPIES = (*OF_VECTORS, Consumer.NEO4J, Consumer.BUCKET)

_MARKS = {f"{consumer} copy": consumer for consumer in COPIES}
_KEYS = select(log.c.consumer, log.c.item_id).where(
    log.c.group_id == bindparam("group"), log.c.consumer.in_(_MARKS)
)


def keys(tx: Transaction) -> dict[Consumer, int]:
    """The group's copies. Each is filed under a random key, so that stores can share an engine."""
    return {_MARKS[mark]: key for mark, key in tx.rows(_KEYS, group=tx.group.id)}


def start(tx: Transaction, consumer: Consumer) -> None:
    """Asks for the copy to be made from scratch, under the key that it has if there is one."""
    start_over(tx, {consumer: keys(tx).get(consumer) or secrets.randbits(63)})


def start_over(tx: Transaction, copies: Mapping[Consumer, int]) -> None:
    shared = {"group_id": tx.group.id, "sequence": 0, "priority": 0}
    marks = [(mark, copies[consumer]) for mark, consumer in _MARKS.items() if consumer in copies]
    tx.upsert(log, [{**shared, "consumer": mark, "item_id": key} for mark, key in marks])
    _record(tx, copies, [EVERYTHING])


def stop(tx: Transaction, consumer: Consumer) -> None:
    names = [consumer, *(mark for mark in _MARKS if _MARKS[mark] == consumer)]
    tx.run(delete(log).where(log.c.group_id == tx.group.id, log.c.consumer.in_(names)))


def announce(
    tx: Transaction, consumers: Collection[Consumer], items: Collection[int] = (EVERYTHING,)
) -> None:
    """Tells those of these copies that the group has."""
    if items:
        _record(tx, keys(tx).keys() & consumers, items)


def settle(tx: Transaction, consumer: Consumer, handled: Sequence[Change]) -> bool:
    """Whether all the work holds. What does not may have overwritten something newer, so it waits again."""
    holding = changes.settle(tx, consumer, handled)
    lost = [change.item_id for change in handled if change.item_id not in holding]
    _record(tx, [consumer], lost)
    if EVERYTHING in holding:
        covered = log.c.sequence <= handled[0].sequence
        tx.run(delete(log).where(log.c.group_id == tx.group.id, log.c.consumer == consumer, covered))
    return not lost


def next_batch(tx: Transaction, consumer: Consumer, size: int) -> list[Change]:
    """`EVERYTHING` comes first, and alone."""
    waiting = changes.waiting(tx, consumer, size)
    return waiting[:1] if waiting and waiting[0].item_id == EVERYTHING else waiting


def _record(tx: Transaction, consumers: Collection[Consumer], items: Iterable[int]) -> None:
    if consumers:
        changes.record(tx, consumers, {item: int(item == EVERYTHING) for item in items})


def announce_long_texts(tx: Transaction, text: Column[str], owner: Column[int], ids: Collection[int]) -> None:
    """Those of these owners whose text the bucket may hold, before it is overwritten or removed."""
    if Consumer.BUCKET in keys(tx):
        long = select(owner).where(owner.in_(ids), may_have_object(text))
        announce(tx, [Consumer.BUCKET], tx.values(long))
