"""Weighted edges, with a piece of experience at one end or both. They are not facts, and hold no text."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import BindParameter, ColumnElement, bindparam, delete, func, insert, select, true, union_all

from reverie.store.changes import Consumer
from reverie.store.scale import following
from reverie.store.schema import edges, experience
from reverie.store.transaction import Transaction, chunks


class Origin(StrEnum):
    STATED = "stated"  # by an agent, outright or by what it recorded
    MENTION = "mention"  # the source's text holds a name of the target
    LEARNED = "learned"  # the two shared an outcome


class StoredEdge(NamedTuple):
    source_id: int
    kind: str
    target_id: int
    weight: float
    origin: str
    author: str
    updated_at: int
    updates: int = 0
    outcome_id: int | None = None

    def other(self, node_id: int) -> int:
        return self.target_id if node_id == self.source_id else self.source_id


_AMONG: BindParameter[Any] = bindparam("among", expanding=True)
_EDGES = select(*(edges.c[name] for name in StoredEdge._fields))
_ADD = insert(edges)
_AT_ONE_NODE = union_all(
    *(
        _EDGES.where(end == bindparam("node")).limit(bindparam("limit")).subquery().select()
        for end in (edges.c.source_id, edges.c.target_id)
    )
)
_INTO = _EDGES.where(edges.c.target_id.in_(_AMONG), edges.c.kind == bindparam("kind"))
_OUT_OF = _EDGES.where(edges.c.source_id.in_(_AMONG), edges.c.kind == bindparam("kind"))


def at(tx: Transaction, node_id: int, limit: int) -> list[StoredEdge]:
    """Up to `limit` each way. Like all here, they are the reader's to see only if both ends are."""
    return [StoredEdge(*row) for row in tx.rows(_AT_ONE_NODE, node=node_id, limit=limit)]


def into(tx: Transaction, ids: Iterable[int], kind: str) -> list[StoredEdge]:
    return [StoredEdge(*row) for some in chunks(ids) for row in tx.rows(_INTO, among=some, kind=kind)]


def out_of(tx: Transaction, ids: Iterable[int], kind: str) -> list[StoredEdge]:
    return [StoredEdge(*row) for some in chunks(ids) for row in tx.rows(_OUT_OF, among=some, kind=kind)]


def touching(tx: Transaction, ids: Collection[int]) -> list[StoredEdge]:
    queries = (
        _EDGES.where(end.in_(some)) for some in chunks(ids) for end in (edges.c.source_id, edges.c.target_id)
    )
    return list({StoredEdge(*row) for query in queries for row in tx.rows(query)})


def between(tx: Transaction, ids: Collection[int]) -> list[StoredEdge]:
    query = _EDGES.where(edges.c.source_id.in_(ids), edges.c.target_id.in_(ids))
    return [StoredEdge(*row) for row in tx.rows(query.order_by(*edges.primary_key))]


def everything(tx: Transaction) -> list[StoredEdge]:
    return [StoredEdge(*row) for row in tx.rows(_EDGES.where(_visible(tx)).order_by(*edges.primary_key))]


def counts(tx: Transaction) -> dict[str, int]:
    """By origin."""
    query = select(edges.c.origin, func.count()).where(_in_sight(tx)).group_by(edges.c.origin)
    from_experience, into_it = tx.owns(edges.c.source_id), tx.owns(edges.c.target_id)
    # Apart, each is a range of one index.
    parts = (from_experience & edges.c.origin.in_(list(map(str, Origin))), into_it & ~from_experience)
    found = Counter[str]()
    for part in parts:
        for origin, count in tx.rows(query.where(part)):
            found[origin] += count
    return found


def _visible(tx: Transaction) -> ColumnElement[bool]:
    return (tx.owns(edges.c.source_id) | tx.owns(edges.c.target_id)) & _in_sight(tx)


def _in_sight(tx: Transaction) -> ColumnElement[bool]:
    if not tx.hidden_channels:
        return true()
    hidden = select(experience.c.id).where(experience.c.channel_id.in_(tx.hidden_channels))
    return edges.c.source_id.not_in(hidden) & edges.c.target_id.not_in(hidden)


def add(tx: Transaction, new: Sequence[StoredEdge]) -> None:
    """Faster than `save`, for the edges of a node that is being added or saved."""
    tx.run_each(_ADD, [edge._asdict() for edge in new])


def save(tx: Transaction, changed: Collection[StoredEdge]) -> None:
    tx.upsert(edges, [edge._asdict() for edge in changed])
    _announce(tx, ((edge.source_id, edge.target_id) for edge in changed))


def remove(tx: Transaction, source_id: int, kind: str, target_id: int) -> bool:
    _announce(tx, [(source_id, target_id)])
    return bool(tx.run(delete(edges).filter_by(source_id=source_id, kind=kind, target_id=target_id)))


def remove_at(tx: Transaction, ids: Collection[int], origin: Origin | None = None) -> None:
    removal = delete(edges).filter_by(origin=origin) if origin else delete(edges)
    for some in chunks(ids):
        tx.run(removal.where(edges.c.source_id.in_(some) | edges.c.target_id.in_(some)))


def prune(tx: Transaction, weaker_than: float, idle_since: int) -> int:
    weak = (func.abs(edges.c.weight) < weaker_than) & (edges.c.updated_at <= idle_since)
    removal = delete(edges).where(_visible(tx), edges.c.origin == Origin.LEARNED, weak)
    pruned = tx.rows(removal.returning(edges.c.source_id, edges.c.target_id))
    _announce(tx, pruned)
    return len(pruned)


def _announce(tx: Transaction, ends: Iterable[Sequence[int]]) -> None:
    """A copy takes a node with all its edges, so one end is enough."""
    own = {source if source in tx.group.ids else target for source, target in ends}
    following.announce(tx, [Consumer.NEO4J], own)
