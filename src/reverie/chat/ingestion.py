"""Copies chats into memory, in a private channel of which only their reader is a member."""

from collections.abc import Sequence

from reverie import moments
from reverie.awake import notes
from reverie.chat.journal import source_id
from reverie.forgetting import Target
from reverie.incoming import Channel, Message, Origin, Person
from reverie.store import chats, directory
from reverie.store.chats import Entry, Role, State, StoredChat
from reverie.store.directory import StoredChannel
from reverie.store.transaction import Transaction, within_group

CHANNEL = "private-chat"
EVERY = 5

_SOURCE = "chat"


def ingest(tx: Transaction, chat: StoredChat, entries: Sequence[Entry]) -> list[int]:
    """Returns the episodes that grew. A reply that drew on memory stays in the chat alone."""
    author = _author(tx, chat) if entries else None
    channel = _channel(chat, author)
    episode_ids = []
    for entry in entries:
        by_user, memory_id = entry.role == Role.USER, None
        is_new = entry.details.get("model") and not entry.sources and entry.state != State.REPLACED
        if entry.text.strip() and (by_user or is_new):
            said = Message(
                channel,
                entry.text,
                source_id(entry),
                author if by_user else None,
                moments.to_datetime(entry.at),
                thread=f"thread/{within_group(entry.thread_id)}",
                origin=Origin.PERSON if by_user else Origin.ASSISTANT,
            )
            stored = notes.store_note(tx.unrestricted(), said)
            memory_id = stored.id
            episode_ids.append(stored.episode_id)
        chats.save(tx, entry._replace(ingested=True, memory_id=memory_id))
    return episode_ids


def ingest_early(tx: Transaction, target: Target) -> None:
    """`forget` looks in memory, so what it is after must be there, though its turn has not come."""
    if target.episode is not None:
        return
    for chat in chats.everyones(tx) if tx.reader is None else chats.of_reader(tx, tx.reader_name):
        entries = [
            entry for entry in chats.waiting(tx, chat.id) if target.source_id in (None, source_id(entry))
        ]
        if not entries:
            continue
        author = _author(tx, chat)
        channel = _channel(chat, author)
        known_as = (
            {name.casefold() for name in (author.key, author.name, *author.aliases)} if author else set()
        )
        is_author = target.author is None or tx.group.redact(target.author).strip(" @").casefold() in known_as
        place = StoredChannel(0, channel.source, channel.key, channel.name, channel.private)
        if is_author and (target.channel is None or place.answers_to(target.channel)):
            ingest(tx, chat, entries)


def _channel(chat: StoredChat, author: Person | None) -> Channel:
    """A source for each reader, so that one person who reads under two names is not two namesakes."""
    if chat.reader and author:
        return Channel(f"{_SOURCE}:{chat.reader}", CHANNEL, CHANNEL, private=True, members=(author,))
    return Channel(_SOURCE, CHANNEL, CHANNEL, private=True)


def _author(tx: Transaction, chat: StoredChat) -> Person | None:
    if not (called := chat.reader or chat.author):
        return None
    accounts = directory.people_known_as(tx, called)
    known = next((each for each in accounts if each.source.partition(":")[0] != _SOURCE), None)
    return Person(called, known.name, (known.key,)) if known and chat.reader else Person(called, called)
