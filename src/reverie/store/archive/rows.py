"""Reads and writes a group's tables whole, a page of rows at a time."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Select, func, insert, or_, select
from sqlalchemy.exc import DataError, IntegrityError

from reverie.store import authorship, directory
from reverie.store.archive.manifest import EXPORTED
from reverie.store.archive.portable import Fields, RowError
from reverie.store.experience.partition import Partition
from reverie.store.schema import channels, episodes, messages, people
from reverie.store.transaction import AnyRow, Transaction

_PAGE = 500


def of_table(tx: Partition, name: str) -> Iterator[Fields]:
    """Whoever the reader is."""
    exported = EXPORTED[name]
    names = exported.table.columns.keys()
    for part in (tx.home, tx):
        query = select(exported.table).where(part.owns_rows(exported.table), exported.only)
        for row in streamed(tx, query.order_by(*exported.table.primary_key)):
            yield dict(zip(names, row, strict=True))


def is_empty(tx: Partition) -> bool:
    return not any(
        tx.value(
            select(
                select(each.table)
                .where(or_(tx.home.owns_rows(each.table), tx.owns_rows(each.table)), each.only)
                .exists()
            )
        )
        for each in EXPORTED.values()
    )


def add(tx: Transaction, name: str, rows: Sequence[Fields]) -> None:
    """Raises `RowError`."""
    try:
        tx.run_each(insert(EXPORTED[name].table), rows)
    except (DataError, IntegrityError):
        raise RowError(f"ends a run of {name} in which a key repeats, or a value does not fit") from None
    if name == messages.name:
        authorship.count(tx, rows, +1)
    elif name == people.name:
        directory.file_names(tx, rows)


def have_loose_ends(tx: Transaction) -> bool:
    """Whether a message's channel or episode is missing."""
    placed = select(episodes.c.id).join(channels, channels.c.id == episodes.c.channel_id)
    placed = placed.where(episodes.c.id == messages.c.episode_id, channels.c.id == messages.c.channel_id)
    return bool(tx.value(select(func.count()).where(tx.owns(messages.c.id), ~placed.exists())))


class Said(NamedTuple):
    source: str
    channel_id: int
    channel: str
    private: bool
    episode_id: int
    source_id: str
    thread: str
    author: str | None
    at: int
    origin: str
    url: str | None
    claims: list[dict[str, Any]] | None
    text: str


def conversations(tx: Transaction) -> Iterator[Said]:
    """The messages that the reader may see: by channel, then episode, then as they were said."""
    elsewhere = {
        "source": channels.c.source,
        "channel": channels.c.name,
        "private": channels.c.private,
        "author": people.c.name,
    }
    query = (
        select(*(elsewhere[name] if name in elsewhere else messages.c[name] for name in Said._fields))
        .join_from(messages, channels, channels.c.id == messages.c.channel_id)
        .join(episodes, episodes.c.id == messages.c.episode_id)
        .outerjoin(people, people.c.id == messages.c.author_id)
        .where(tx.owns(messages.c.id), tx.may_see(messages.c.channel_id))
        .order_by(channels.c.id, episodes.c.started_at, episodes.c.id, messages.c.position)
    )
    return map(Said._make, streamed(tx, query))


def streamed(tx: Transaction, query: Select[*tuple[Any, ...]]) -> Iterator[AnyRow]:
    yield from tx.connection.execute(query.execution_options(yield_per=_PAGE))
