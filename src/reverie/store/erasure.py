"""Finding what is to be forgotten, and the deletions that no other query makes."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, func, select, update

from reverie.store import authorship, directory, keywords, vectors
from reverie.store.directory import StoredPerson
from reverie.store.scale import following
from reverie.store.schema import (
    PASSAGE_BITS,
    channels,
    experience,
    members,
    messages,
    metadata,
    passages,
    people,
)
from reverie.store.transaction import Transaction, chunks


class Doomed(NamedTuple):
    id: int
    source_id: str
    channel_id: int
    thread: str
    at: int
    episode_id: int
    author_id: int | None
    source: str
    channel_key: str


def messages_where(tx: Transaction, column: str, among: Collection[int | str]) -> list[Doomed]:
    return [doomed for some in chunks(among) for doomed in _doomed(tx, messages.c[column].in_(some))]


def _doomed(tx: Transaction, wanted: ColumnElement[bool]) -> list[Doomed]:
    query = select(*(messages.c[name] for name in Doomed._fields[:-2]), channels.c.source, channels.c.key)
    query = query.join(channels, channels.c.id == messages.c.channel_id)
    visible = (channels.c.group_id == tx.group.id) & tx.may_see(messages.c.channel_id)
    return [Doomed(*row) for row in tx.rows(query.where(wanted, visible))]


def keep_episode_ids(tx: Transaction, episode_ids: Collection[int]) -> None:
    """Hands each episode's id to its first remaining message, should the one it is named after be gone."""
    first_name = func.min(func.coalesce(messages.c.anchor, messages.c.id))
    for some in chunks(episode_ids):
        heirs = (
            select(func.min(messages.c.id))
            .where(messages.c.episode_id.in_(some))
            .group_by(messages.c.episode_id)
            .having(first_name != messages.c.episode_id)  # two heirs would keep two halves in one episode
        )
        tx.run(update(messages).where(messages.c.id.in_(heirs)).values(anchor=messages.c.episode_id))


def remove_if_silent(
    tx: Transaction, channel_ids: Collection[int], person_ids: Collection[int]
) -> list[StoredPerson]:
    """Removes those of the channels and people that have no message left, and returns the people."""
    silent = ~select(messages.c.id).where(messages.c.channel_id == channels.c.id).exists()
    silent &= channels.c.id.not_in(select(experience.c.channel_id))  # it says who may see that experience
    emptied = tx.values(
        delete(channels).where(channels.c.id.in_(channel_ids), silent).returning(channels.c.id)
    )
    left = tx.values(delete(members).where(members.c.channel_id.in_(emptied)).returning(members.c.person_id))
    has_written = authorship.has_written(tx.unrestricted(), people.c.id)
    unneeded = ~has_written & people.c.id.not_in(select(members.c.person_id))
    remove = delete(people).where(unneeded).returning(*(people.c[name] for name in StoredPerson._fields))
    gone = [
        StoredPerson(*row)
        for ids in chunks({*person_ids, *left})
        for row in tx.rows(remove.where(people.c.id.in_(ids)))
    ]
    if gone:
        directory.unfile_names(tx, (person.id for person in gone))
        tx.group.people_revision += 1
    return gone


def end_memberships(tx: Transaction, person_ids: Collection[int]) -> None:
    tx.run(delete(members).where(members.c.person_id.in_(person_ids), tx.may_see(members.c.channel_id)))


def existing(tx: Transaction, message_ids: Collection[int]) -> set[int]:
    return {
        id_
        for some in chunks(message_ids)
        for id_ in tx.values(select(messages.c.id).where(messages.c.id.in_(some)))
    }


def clear_group(tx: Transaction) -> None:
    """Deletes every row of the group but its own, whose counters go on so that other processes notice."""
    copies = following.keys(tx)
    in_group = tx.owns(passages.c.id, PASSAGE_BITS)
    for rows in tx.connection.execute(select(passages.c.id, passages.c.terms).where(in_group)).partitions(
        5_000
    ):
        keywords.remove(tx, {row.id: row.terms for row in rows})
    tx.run(delete(passages).where(in_group))
    vectors.clear(tx)
    for table in metadata.sorted_tables:
        if table.name not in ("groups", "passages", "vector_blocks", "tokens", "audit", "workers"):
            tx.run(delete(table).where(tx.owns_rows(table)))
    following.start_over(tx, copies)
    tx.group.passage_count = tx.group.term_count = 0
    tx.group.people_revision += 1
