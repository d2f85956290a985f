"""What people said about the graph, and the types and predicates that they defined."""

from collections.abc import Iterable
from dataclasses import asdict
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select

from reverie.ontology import DEFAULT_ONTOLOGY, Ontology, Predicate, PropertyDef, TypeDef
from reverie.store.schema import corrections, definitions
from reverie.store.transaction import Transaction, chunks


class Kind(StrEnum):
    REJECT = "reject"
    EDIT = "edit"
    ANNOTATE = "annotate"
    MERGE = "merge"
    SPLIT = "split"
    CONFIRM = "confirm"


class StoredCorrection(NamedTuple):
    id: int
    kind: str
    author: str | None
    at: int
    undone_at: int | None
    note: str | None
    targets: list[str]
    message_ids: list[int]
    replacement_id: int | None


_ALL = (
    select(corrections).where(corrections.c.id.between(bindparam("first"), bindparam("last"))).order_by("id")
)
_DEFINITIONS = select(definitions.c.kind, definitions.c.body).where(
    definitions.c.group_id == bindparam("group")
)


def history(tx: Transaction) -> list[StoredCorrection]:
    """Oldest first. People make these one at a time, so there are few."""
    return [
        StoredCorrection(*row) for row in tx.rows(_ALL, first=tx.group.ids.start, last=tx.group.ids.stop - 1)
    ]


def save(tx: Transaction, correction: StoredCorrection) -> None:
    tx.upsert(corrections, [correction._asdict()])


def remove(tx: Transaction, ids: Iterable[int]) -> None:
    for some in chunks(ids):
        tx.run(delete(corrections).where(corrections.c.id.in_(some)))


def ontology(tx: Transaction) -> Ontology:
    types, predicates = dict(DEFAULT_ONTOLOGY.types), dict(DEFAULT_ONTOLOGY.predicates)
    for kind, body in tx.rows(_DEFINITIONS, group=tx.group.id):
        if kind == "type":
            properties = [PropertyDef(**declared) for declared in body["properties"]]
            types[body["name"]] = TypeDef(**{**body, "properties": properties})
        else:
            predicates[body["name"]] = Predicate(**body)
    return Ontology(types, predicates)


def define(tx: Transaction, new: TypeDef | Predicate) -> None:
    kind = "type" if isinstance(new, TypeDef) else "predicate"
    tx.upsert(definitions, [{"group_id": tx.group.id, "kind": kind, "name": new.name, "body": asdict(new)}])
