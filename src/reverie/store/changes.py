"""The change log. A write records here, in its own transaction, what each consumer must catch up with."""

from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, delete, func, select

from reverie.store.schema import changes
from reverie.store.transaction import Transaction


class Consumer(StrEnum):
    VECTORS = "vectors"  # episodes with passages to embed
    SLEEP = "sleep"  # episodes to extract from
    CHAT_MODEL = "chat model"  # episodes that a language model has not read
    NAMES = "names"  # people who are new or renamed, and channels that have turned private
    SCRUB = "scrub"  # something was forgotten, and its bytes may still be on disk
    HNSW = "hnsw"  # passages whose vector was added or removed
    QDRANT = "qdrant"  # the same
    NEO4J = "neo4j"  # the facts may have changed, or in experience these nodes
    BUCKET = "s3"  # messages or nodes whose text may be long


class Change(NamedTuple):
    item_id: int
    sequence: int


def record(tx: Transaction, consumers: Iterable[Consumer], priorities: Mapping[int, int]) -> None:
    if priorities:
        tx.group.last_change += 1
        shared = {"group_id": tx.group.id, "sequence": tx.group.last_change}
        tx.upsert(
            changes,
            [
                {**shared, "consumer": consumer, "item_id": item_id, "priority": priority}
                for consumer in consumers
                for item_id, priority in priorities.items()
            ],
        )


def owe_scrub(tx: Transaction) -> None:
    """Notes that something was deleted whose bytes may still be on disk."""
    record(tx, [Consumer.SCRUB], {0: 0})


def waiting(
    tx: Transaction,
    consumer: Consumer,
    limit: int | None = None,
    *,
    among: Collection[int] | None = None,
) -> list[Change]:
    """Highest priority first."""
    query = select(changes.c.item_id, changes.c.sequence).where(_of(tx, consumer))
    if among is not None:
        query = query.where(changes.c.item_id.in_(among))
    # Adding 0 keeps SQLite from walking the whole log in order to find a few items.
    priority = changes.c.priority if among is None else changes.c.priority + 0
    return [Change(*row) for row in tx.rows(query.order_by(priority.desc()).limit(limit))]


def count(tx: Transaction, consumer: Consumer) -> int:
    return int(tx.value(select(func.count()).where(_of(tx, consumer))))


def settle(tx: Transaction, consumer: Consumer, handled: Collection[Change]) -> set[int]:
    """Returns the items that were waiting and have not changed again: the work done on them holds."""
    holding = set(waiting(tx, consumer, among=[change.item_id for change in handled])) & set(handled)
    one = delete(changes).where(_of(tx, consumer), changes.c.item_id == bindparam("item"))
    tx.run_each(one, [{"item": change.item_id} for change in holding])
    return {change.item_id for change in holding}


def items(tx: Transaction, consumer: Consumer) -> Select[int]:
    return select(changes.c.item_id).where(_of(tx, consumer))


def _of(tx: Transaction, consumer: Consumer) -> ColumnElement[bool]:
    return (changes.c.group_id == tx.group.id) & (changes.c.consumer == consumer)
