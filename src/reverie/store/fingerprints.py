"""Keyed hashes by which a message is known wherever a source files it."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update

from reverie.store.schema import channels, fingerprints, messages, people
from reverie.store.transaction import Transaction, chunks


class Holder(NamedTuple):
    """A stored message that has a fingerprint."""

    source_id: str
    channel_id: int
    channel_key: str
    channel_name: str


class Section(NamedTuple):
    """A message of a note, with the fingerprints of all that it has said."""

    id: int
    source_id: str
    thread: str
    author_key: str | None
    at: int
    marks: frozenset[bytes]


_HOLDERS = (
    select(fingerprints.c.mark, messages.c.source_id, channels.c.id, channels.c.key, channels.c.name)
    .join_from(fingerprints, messages, messages.c.id == fingerprints.c.message_id)
    .join(channels, channels.c.id == messages.c.channel_id)
    .where(fingerprints.c.mark.in_(bindparam("marks", expanding=True)))
    # Adding 0 keeps SQLite from starting at the group's channels in place of the marks.
    .where(channels.c.group_id + 0 == bindparam("group"))
    .order_by(messages.c.id)
)


def add(tx: Transaction, pairs: Iterable[tuple[int, bytes]]) -> None:
    tx.upsert(fingerprints, [{"message_id": message_id, "mark": mark} for message_id, mark in set(pairs)])


def holders(tx: Transaction, marks: Iterable[bytes]) -> defaultdict[bytes, list[Holder]]:
    """Oldest first."""
    found, query = defaultdict(list), tx.visible(_HOLDERS, channels.c.id)
    for some in chunks(set(marks)):
        for mark, *holder in tx.rows(query, group=tx.group.id, marks=some):
            found[mark].append(Holder(*holder))
    return found


def of_messages(tx: Transaction, ids: Collection[int]) -> defaultdict[int, set[bytes]]:
    found = defaultdict(set)
    for some in chunks(ids):
        for message_id, mark in tx.rows(select(fingerprints).where(fingerprints.c.message_id.in_(some))):
            found[message_id].add(mark)
    return found


def remove(tx: Transaction, message_ids: Collection[int]) -> None:
    tx.run(delete(fingerprints).where(fingerprints.c.message_id.in_(message_ids)))


def sections(tx: Transaction, channel_id: int) -> list[Section]:
    said = messages.c
    query = select(said.id, said.source_id, said.thread, people.c.key, said.at)
    query = query.outerjoin_from(messages, people, people.c.id == said.author_id)
    rows = tx.rows(query.where(said.channel_id == channel_id).order_by(said.id))
    marks = of_messages(tx, [row.id for row in rows])
    return [Section._make((*row, frozenset(marks[row.id]))) for row in rows]


def refile(tx: Transaction, channel_id: int, key: str) -> None:
    tx.run(update(channels).where(channels.c.id == channel_id).values(key=key))
