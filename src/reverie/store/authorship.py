"""Who has written how much in which channel."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, delete, func, select

from reverie.store.schema import authorship, channels, messages
from reverie.store.transaction import Transaction

_NOBODY = 0
_IF_NONE_LEFT = delete(authorship).where(
    *(column == bindparam(column.name) for column in authorship.primary_key), authorship.c.messages == 0
)


class Totals(NamedTuple):
    messages: int
    channels: int
    people: int


def count(tx: Transaction, said: Iterable[Mapping[Any, Any]], sign: int) -> None:
    """Adds, or takes away, these rows of `messages`."""
    tally = Counter((message["author_id"] or _NOBODY, message["channel_id"]) for message in said)
    rows = [
        {"group_id": tx.group.id, "author_id": author, "channel_id": channel, "messages": sign * number}
        for (author, channel), number in tally.items()
    ]
    tx.add_up(authorship.c.messages, rows)
    if sign < 0:
        tx.run_each(_IF_NONE_LEFT, rows)


def authors(tx: Transaction) -> Select[int]:
    """Of the messages that the reader may see."""
    return select(authorship.c.author_id).where(_visible(tx), authorship.c.author_id != _NOBODY)


def has_written(tx: Transaction, person_id: ColumnElement[int]) -> ColumnElement[bool]:
    return authors(tx).where(authorship.c.author_id == person_id).exists()


def totals(tx: Transaction) -> Totals:
    in_use = select(messages.c.id).where(messages.c.channel_id == channels.c.id).exists()
    parts = (
        select(func.coalesce(func.sum(authorship.c.messages), 0)).where(_visible(tx)),
        select(func.count()).where(tx.owns(channels.c.id), tx.may_see(channels.c.id), in_use),
        select(func.count()).select_from(authors(tx).distinct().subquery()),
    )
    return Totals(*(int(tx.value(part)) for part in parts))


def _visible(tx: Transaction) -> ColumnElement[bool]:
    return (authorship.c.group_id == tx.group.id) & tx.may_see(authorship.c.channel_id)
