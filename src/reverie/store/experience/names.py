"""Nodes' titles and aliases as phrases of terms, so that a text's mentions of them take one look-up."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from sqlalchemy import bindparam, delete, select

from reverie.store.schema import node_names
from reverie.store.transaction import Transaction, chunks

_STARTING = select(node_names.c.node_id, node_names.c.phrase).where(
    node_names.c.group_id == bindparam("group"), node_names.c.head.in_(bindparam("heads", expanding=True))
)


def add(tx: Transaction, node_id: int, phrases: Iterable[Sequence[str]]) -> None:
    rows = [
        {"group_id": tx.group.id, "head": " ".join(terms[:2]), "node_id": node_id, "phrase": " ".join(terms)}
        for terms in phrases
    ]
    tx.upsert(node_names, rows)


def within(tx: Transaction, terms: Sequence[str]) -> list[tuple[int, str]]:
    """The nodes that these terms name, each with the phrase that does. They are not filtered by reader."""
    text, heads = f" {' '.join(terms)} ", {*terms, *map(" ".join, pairwise(terms))}
    rows = (row for some in chunks(heads) for row in tx.rows(_STARTING, group=tx.group.id, heads=some))
    return sorted((node_id, phrase) for node_id, phrase in rows if f" {phrase} " in text)


def remove(tx: Transaction, node_ids: Collection[int]) -> None:
    for some in chunks(node_ids):
        tx.run(delete(node_names).where(node_names.c.node_id.in_(some)))
