"""Statements: the sentences that sleep found worth keeping, as places in their messages."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import delete, select

from reverie.assertions import Span
from reverie.store.schema import messages, statements
from reverie.store.transaction import Transaction, chunks


def replace(tx: Transaction, by_episode: Mapping[int, Sequence[Span]]) -> None:
    tx.run(delete(statements).where(statements.c.episode_id.in_(by_episode)))
    rows = [
        {"message_id": span.message_id, "start": span.start, "stop": span.end, "episode_id": episode_id}
        for episode_id, spans in by_episode.items()
        for span in spans
    ]
    tx.upsert(statements, rows)


def remove(tx: Transaction, message_ids: Collection[int]) -> None:
    for some in chunks(message_ids):
        tx.run(delete(statements).where(statements.c.message_id.in_(some)))


def newest(tx: Transaction, limit: int, among: Collection[int] | None = None) -> list[Span]:
    query = (
        select(statements.c.message_id, statements.c.start, statements.c.stop)
        .join(messages, messages.c.id == statements.c.message_id)
        .where(tx.owns(statements.c.message_id) if among is None else statements.c.message_id.in_(among))
        .where(tx.may_see(messages.c.channel_id))
    )
    return [
        Span(*row) for row in tx.rows(query.order_by(messages.c.at.desc(), statements.c.start).limit(limit))
    ]
