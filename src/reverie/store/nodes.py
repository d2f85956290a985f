"""Nodes: the entities of the graph."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, delete, or_, select

from reverie.store.schema import assertions, mentions, nodes
from reverie.store.transaction import Transaction, chunks


class Node(NamedTuple):
    id: int
    key: str
    type: str
    name: str
    properties: dict[str, Any] | None = None
    enrichment: dict[str, Any] | None = None

    @property
    def profile(self) -> dict[str, Any] | None:
        """A look-up that found nothing is kept too, so that it is not repeated, and has no name."""
        return self.enrichment if self.enrichment and "name" in self.enrichment else None


_NODES = select(*(nodes.c[name] for name in Node._fields))


def by_key(tx: Transaction, keys: Iterable[str]) -> dict[str, Node]:
    return {node.key: node for some in chunks(keys) for node in _where(tx, nodes.c.key.in_(some))}


def by_id(tx: Transaction, ids: Iterable[int]) -> list[Node]:
    return [node for some in chunks(ids) for node in _where(tx, nodes.c.id.in_(some))]


def of_types(tx: Transaction, types: Collection[str]) -> list[Node]:
    return _where(tx, nodes.c.type.in_(types))


def enriched(tx: Transaction) -> list[Node]:
    return _where(tx, nodes.c.enrichment.is_not(None))


def _where(tx: Transaction, wanted: ColumnElement[bool]) -> list[Node]:
    query = _NODES.where(nodes.c.group_id == tx.group.id, wanted)
    if tx.hidden_channels:
        query = query.where(_is_mentioned(tx) | ~_is_mentioned(tx.unrestricted()))
    return [Node(*row) for row in tx.rows(query)]


def _is_mentioned(tx: Transaction) -> ColumnElement[bool]:
    """Where the reader may see. A name that was merged into another is still its own node's."""
    seen = (
        select(mentions.c.side)
        .join(assertions, assertions.c.id == mentions.c.assertion_id)
        .where(mentions.c.group_id == tx.group.id, tx.may_see(assertions.c.channel_id))
    )
    return or_(*(seen.where(name == nodes.c.key).exists() for name in (mentions.c.entity, mentions.c.key)))


def save(tx: Transaction, changed: Iterable[Node]) -> None:
    rows: list[Mapping[str, Any]] = [{**node._asdict(), "group_id": tx.group.id} for node in changed]
    tx.upsert(nodes, rows)


def remove(tx: Transaction, ids: Iterable[int]) -> None:
    for some in chunks(ids):
        tx.run(delete(nodes).where(nodes.c.id.in_(some)))


def remove_unmentioned(tx: Transaction, keys: Iterable[str]) -> None:
    unmentioned = (nodes.c.group_id == tx.group.id) & ~_is_mentioned(tx.unrestricted())
    for some in chunks(keys):
        tx.run(delete(nodes).where(nodes.c.key.in_(some), unmentioned))
