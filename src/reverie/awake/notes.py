"""Stores one message that a caller gives directly."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from reverie import moments
from reverie.awake.ingest import Outcome, ingest
from reverie.awake.intake import Intake
from reverie.errors import InputError
from reverie.incoming import Channel, Message, Origin, Person, Relation, Skipped
from reverie.language.text import storable
from reverie.moments import When
from reverie.records import StoredMessage
from reverie.store import directory, erasure, messages
from reverie.store.directory import StoredChannel
from reverie.store.transaction import Transaction

SOURCE = "reverie"
DEFAULT_CHANNEL = "notes"


@dataclass(frozen=True)
class Heading:
    """Where, by whom and when a note is said, as the caller names them."""

    channel: str
    author: str | None
    at: When | None
    origin: str


def remember(
    tx: Transaction, text: str, heading: Heading, source_id: str | None, thread: str | None
) -> StoredMessage:
    channel, author, at, origin = _read(tx, heading)
    return store_note(tx, Message(channel, text, source_id, author, at, thread, origin))


def state(tx: Transaction, relation: Relation, heading: Heading) -> StoredMessage:
    channel, author, at, origin = _read(tx, heading)
    return store_note(tx, replace(stating(relation, channel, author, at), origin=origin))


def _read(tx: Transaction, heading: Heading) -> tuple[Channel, Person | None, datetime | None, Origin]:
    channel = channel_called(tx, heading.channel)
    author = author_called(tx, heading.author, channel)
    at = moments.now() if heading.at is None else moments.start_of(heading.at, tx.group.zone)
    if heading.origin not in tuple(Origin):
        raise InputError(f"{heading.origin!r} is not an origin: use one of {', '.join(Origin)}.")
    return channel, author, moments.to_datetime(at), Origin(heading.origin)


def channel_called(tx: Transaction, name: str) -> Channel:
    """An imported channel of that name, so that a note in a private one stays private; else one for notes."""
    name = storable(name).strip()
    if not name:
        raise InputError("The channel's name is empty: give one, or leave it out.")
    named = [channel for channel in directory.all_channels(tx.unrestricted()) if channel.answers_to(name)]
    if not named:
        return Channel(SOURCE, name.removeprefix("#"), name.removeprefix("#"))
    return _to_write_to(named)


def channel_of(tx: Transaction, message_ids: Collection[int]) -> Channel:
    """Where a message can go that must be no more visible than these."""
    ids = {message.channel_id for message in erasure.messages_where(tx, "id", message_ids)}
    holding = [channel for channel in directory.all_channels(tx) if channel.id in ids]
    return _to_write_to([channel for channel in holding if not channel.private] or holding)


def _to_write_to(channels: list[StoredChannel]) -> Channel:
    stored = max(channels, key=lambda channel: (channel.private, channel.source == SOURCE))
    return Channel(stored.source, stored.key, stored.name, stored.private)


def author_called(tx: Transaction, name: str | None, channel: Channel) -> Person | None:
    if not (name := storable(name or "").strip()):
        return None
    accounts = directory.people_named(tx, channel.source, name)
    return Person(accounts[0].key, accounts[0].name) if len(accounts) == 1 else Person(name, name)


def stating(
    relation: Relation, channel: Channel, author: Person | None, at: datetime | None = None
) -> Message:
    """A fact stated by hand is stored as a message, so that it has a quote like any other."""
    verb = ("no longer " if relation.ends else "") + relation.predicate.replace("_", " ")
    why = f", because {relation.reason}" if relation.reason else ""
    text = f"{relation.subject} {verb} {relation.object}{why}"
    return Message(channel, text, author=author, at=at or datetime.now(UTC), relations=(relation,))


def store_note(tx: Transaction, message: Message) -> StoredMessage:
    text = storable(message.text)
    if not text.strip():
        raise InputError("There is nothing to remember: the text is empty.")
    source_id, thread = (key and storable(key) for key in (message.source_id, message.thread))
    draft = Intake(tx).draft(replace(message, text=text, source_id=source_id, thread=thread))
    if isinstance(draft, Skipped):
        raise InputError(draft.problem)
    [(_, outcome)] = ingest(tx, [draft])
    if outcome is Outcome.FORGOTTEN:
        raise InputError(
            f"The message {draft.source_id!r} was forgotten, and stays so: give this one another id."
        )
    if outcome is Outcome.ID_TAKEN:
        raise InputError(
            f"The id {draft.source_id!r} belongs to a message with another author or time: use another."
        )
    if outcome is Outcome.EDITED and not _may_edit(tx, draft.author):
        raise InputError(
            f"The id {draft.source_id!r} belongs to a message that only its author may edit: use another."
        )
    channel = directory.find_channel(tx, draft.channel)
    assert channel  # it was saved with the message
    message_id = messages.known(tx, channel.id, [draft.source_id])[draft.source_id].id
    return messages.by_id(tx, [message_id])[message_id]


def _may_edit(tx: Transaction, author: Person | None) -> bool:
    return tx.reader is None or bool(author and tx.reader_name in (author.key, author.name))
