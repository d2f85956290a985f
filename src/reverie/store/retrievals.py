"""Retrieval episodes: questions that the graph has answered. They hold no answer, only its digest."""

from collections.abc import Iterable
from typing import Any, NamedTuple, cast

from sqlalchemy import bindparam, delete, insert, select

from reverie import moments
from reverie.store.schema import retrievals
from reverie.store.transaction import Transaction, chunks


class Retrieval(NamedTuple):
    digest: str
    question: dict[str, Any]
    created_at: int


_WITH_DIGEST = select(retrievals.c.id).where(
    retrievals.c.group_id == bindparam("group"), retrievals.c.digest == bindparam("digest")
)


def find(tx: Transaction, digest: str) -> int | None:
    return cast(int | None, tx.value(_WITH_DIGEST, group=tx.group.id, digest=digest))


def by_id(tx: Transaction, retrieval_id: int) -> Retrieval | None:
    if retrieval_id not in tx.group.ids:
        return None
    query = select(*(retrievals.c[name] for name in Retrieval._fields)).where(retrievals.c.id == retrieval_id)
    return next((Retrieval(*row) for row in tx.rows(query)), None)


def add(tx: Transaction, digest: str, entity: str, question: dict[str, Any]) -> int:
    if not (retrieval_id := find(tx, digest)):
        retrieval_id = tx.group.new_id()
        row = Retrieval(digest, question, moments.now())._asdict()
        tx.run(insert(retrievals).values(id=retrieval_id, group_id=tx.group.id, entity=entity, **row))
    return retrieval_id


def remove_about(tx: Transaction, entities: Iterable[str]) -> None:
    for some in chunks(entities):
        tx.run(delete(retrievals).where(retrievals.c.group_id == tx.group.id, retrievals.c.entity.in_(some)))


def remove_all(tx: Transaction) -> None:
    tx.run(delete(retrievals).where(retrievals.c.group_id == tx.group.id))
