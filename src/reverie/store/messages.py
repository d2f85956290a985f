"""Messages: the truth that everything else is derived from."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import Select, bindparam, delete, func, insert, select, update

from reverie import moments
from reverie.errors import NotFoundError, ServiceError
from reverie.records import StoredMessage
from reverie.store import authorship, fingerprints
from reverie.store.changes import Consumer
from reverie.store.movable_text import LONG_TEXT_BYTES, as_stored, at_hand
from reverie.store.scale import following
from reverie.store.schema import channels, forgotten, messages, people, revisions
from reverie.store.transaction import AnyRow, Transaction, chunks

_AUTHOR = people.c.id == messages.c.author_id
_SHOWN = (
    select(
        messages.c.id,
        messages.c.source_id,
        messages.c.text,
        people.c.name,
        channels.c.name,
        messages.c.at,
        messages.c.episode_id,
        messages.c.url,
        messages.c.origin,
    )
    .join_from(messages, channels, channels.c.id == messages.c.channel_id)
    .outerjoin(people, _AUTHOR)
)
_SHOWN_BY_ID = _SHOWN.where(messages.c.id.in_(bindparam("ids", expanding=True)))


class Known(NamedTuple):
    """Enough of a stored message to tell whether one that comes in is the same, an edit, or another."""

    id: int
    source_id: str
    author_key: str | None
    at: int
    edited_at: int
    thread: str
    url: str | None
    claims: list[dict[str, Any]] | None
    text: str


def by_id(tx: Transaction, ids: Iterable[int]) -> dict[int, StoredMessage]:
    query = _visible(tx, _SHOWN_BY_ID)
    own = (message_id for message_id in ids if message_id in tx.group.ids)
    return {row[0]: _shown(row) for some in chunks(own) for row in tx.rows(query, ids=some)}


def required(tx: Transaction, message_id: int) -> StoredMessage:
    if found := by_id(tx, [message_id]).get(message_id):
        return found
    raise NotFoundError(f"There is no message {message_id}: take an id from a citation or a hit.")


def episodes_of(tx: Transaction, ids: Iterable[int]) -> set[int]:
    query = _visible(tx, _SHOWN_BY_ID.with_only_columns(messages.c.episode_id))
    return {episode_id for some in chunks(ids) for episode_id in tx.values(query, ids=some)}


def by_id_or_openings(tx: Transaction, ids: Collection[int]) -> tuple[dict[int, StoredMessage], str | None]:
    """While the bucket is down, a long message is cut to its opening, and the notice says so."""
    try:
        return by_id(tx, ids), None
    except ServiceError as error:
        columns = (as_stored(each) if each is messages.c.text else each for each in _SHOWN.selected_columns)
        rows = tx.rows(_visible(tx, _SHOWN_BY_ID.with_only_columns(*columns)), ids=list(ids))
        found = {shown.id: replace(shown, text=at_hand(shown.text)) for shown in map(_shown, rows)}
        return found, f"Long messages are cut short. {error}"


def in_episodes(tx: Transaction, episode_ids: Collection[int]) -> list[StoredMessage]:
    query = _SHOWN.where(messages.c.episode_id.in_([id_ for id_ in episode_ids if id_ in tx.group.ids]))
    return [
        _shown(row)
        for row in tx.rows(_visible(tx, query).order_by(messages.c.episode_id, messages.c.position))
    ]


_centre = messages.alias("centre")
_AROUND = (
    _SHOWN.join(_centre, _centre.c.episode_id == messages.c.episode_id)
    .where(_centre.c.id == bindparam("id"))
    .where(
        (messages.c.position == 0)
        | (func.abs(messages.c.position - _centre.c.position) <= bindparam("reach"))
    )
    .order_by(messages.c.position)
)


def around(tx: Transaction, message_id: int, reach: int) -> list[StoredMessage]:
    """The opening of a message's episode, and the messages within `reach` of it."""
    return [_shown(row) for row in tx.rows(_visible(tx, _AROUND), id=message_id, reach=reach)]


def _visible(tx: Transaction, query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    return tx.visible(query, messages.c.channel_id)


def _shown(row: AnyRow) -> StoredMessage:
    message_id, source_id, text, author, channel, at, *rest = row
    return StoredMessage(message_id, source_id, text, author, channel, moments.to_datetime(at), *rest)


_KNOWN = (
    select(*(people.c.key if name == "author_key" else messages.c[name] for name in Known._fields))
    .outerjoin_from(messages, people, _AUTHOR)
    .where(messages.c.source_id.in_(bindparam("source_ids", expanding=True)))
    # Adding 0 keeps SQLite from scanning the whole channel in place of looking up each id.
    .where(messages.c.channel_id + 0 == bindparam("channel"))
)


def known(tx: Transaction, channel_id: int, source_ids: Iterable[str]) -> dict[str, Known]:
    return {
        row.source_id: Known(*row)
        for some in chunks(source_ids)
        for row in tx.rows(_KNOWN, channel=channel_id, source_ids=some)
    }


def add(tx: Transaction, rows: Sequence[Mapping[str, Any]]) -> None:
    tx.run_each(insert(messages), rows)
    authorship.count(tx, rows, +1)
    long = [row["id"] for row in rows if len(row["text"].encode()) > LONG_TEXT_BYTES]
    following.announce(tx, [Consumer.BUCKET], long)


def amend(tx: Transaction, changes: Mapping[int, Mapping[str, Any]]) -> None:
    """Sets the same columns on each message."""
    rows = [{"message": message_id, **values} for message_id, values in changes.items()]
    tx.run_each(_AMEND, rows)


_AMEND = update(messages).where(messages.c.id == bindparam("message"))


def keep_revision(tx: Transaction, old: Known) -> None:
    tx.run(insert(revisions).values(id=tx.group.new_id(), message_id=old.id, text=old.text))
    following.announce(tx, [Consumer.BUCKET], [old.id])


def earlier_texts(tx: Transaction, message_id: int) -> list[str]:
    return tx.values(
        select(revisions.c.text).where(revisions.c.message_id == message_id).order_by(revisions.c.id)
    )


_THREADS = (
    select(messages.c.thread)
    .distinct()
    .where(
        messages.c.channel_id == bindparam("channel"),
        messages.c.thread.in_(bindparam("keys", expanding=True)),
    )
)


def threads_among(tx: Transaction, channel_id: int, keys: Iterable[str]) -> set[str]:
    return {key for some in chunks(keys) for key in tx.values(_THREADS, channel=channel_id, keys=some)}


def remove_revisions(tx: Transaction, ids: Collection[int]) -> None:
    following.announce_long_texts(tx, messages.c.text, messages.c.id, ids)
    following.announce_long_texts(tx, revisions.c.text, revisions.c.message_id, ids)
    tx.run(delete(revisions).where(revisions.c.message_id.in_(ids)))


def remove(tx: Transaction, ids: Collection[int]) -> None:
    for some in chunks(ids):
        remove_revisions(tx, some)
        forget_copies(tx, some)
        fingerprints.remove(tx, some)
        removal = delete(messages).where(messages.c.id.in_(some))
        gone = tx.rows(removal.returning(messages.c.author_id, messages.c.channel_id))
        authorship.count(tx, (row._asdict() for row in gone), -1)


def forget_copies(tx: Transaction, ids: Collection[int]) -> None:
    """What these messages say, or once said, is not to come in again under other keys."""
    mark_forgotten(tx, set().union(*fingerprints.of_messages(tx, ids).values()))


def mark_forgotten(tx: Transaction, marks: Iterable[bytes]) -> None:
    tx.upsert(forgotten, [{"group_id": tx.group.id, "mark": mark} for mark in marks])


_MARKS = select(forgotten.c.mark).where(forgotten.c.group_id == bindparam("group"))
_ANY_MARK = _MARKS.limit(1)
_MARKS_AMONG = _MARKS.where(forgotten.c.mark.in_(bindparam("marks", expanding=True)))


def forgotten_among(tx: Transaction, marks: Iterable[bytes]) -> set[bytes]:
    """`marks` is not consumed if nothing was ever forgotten."""
    if not tx.value(_ANY_MARK, group=tx.group.id):
        return set()
    return {mark for some in chunks(marks) for mark in tx.values(_MARKS_AMONG, group=tx.group.id, marks=some)}
