"""Chats, their threads and their entries. A chat has the id of its main thread."""

from collections.abc import Collection
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, delete, select, update

from reverie.store.schema import chat_entries, chat_threads, chats, messages
from reverie.store.transaction import Transaction, chunks


class Role(StrEnum):
    """The last three are markers, which hold no text."""

    USER = "user"
    ASSISTANT = "assistant"
    OPENED = "opened"
    BRANCHED = "branched"
    MERGED = "merged"


class State(StrEnum):
    STREAMING = "streaming"
    COMPLETE = "complete"
    STOPPED = "stopped"
    FAILED = "failed"
    REPLACED = "replaced"
    FORGOTTEN = "forgotten"


class StoredChat(NamedTuple):
    id: int
    reader: str | None
    author: str | None
    archived: bool
    used_at: int
    pinned: list[int]


class StoredThread(NamedTuple):
    id: int
    chat_id: int
    kind: str
    state: str
    title: str
    created_at: int
    parent_id: int | None = None
    branched_after: int | None = None


class Entry(NamedTuple):
    """`sources` are the messages of memory that it may repeat. `memory_id` is its own copy in memory."""

    id: int
    thread_id: int
    role: str
    state: str
    at: int
    text: str
    details: dict[str, Any]
    sources: list[int]
    ingested: bool = False
    memory_id: int | None = None

    def blanked(self) -> "Entry":
        return self._replace(
            state=State.FORGOTTEN, text="", details={}, sources=[], ingested=True, memory_id=None
        )


_TABLES = {StoredChat: chats, StoredThread: chat_threads, Entry: chat_entries}
_CHATS = select(*(chats.c[name] for name in StoredChat._fields))
_THREADS = select(*(chat_threads.c[name] for name in StoredThread._fields)).order_by(chat_threads.c.id)
_ENTRIES = select(*(chat_entries.c[name] for name in Entry._fields)).order_by(chat_entries.c.id)


def save(tx: Transaction, row: StoredChat | StoredThread | Entry) -> None:
    tx.upsert(_TABLES[type(row)], [row._asdict()])


def of_reader(tx: Transaction, reader: str | None, *, archived: bool | None = None) -> list[StoredChat]:
    """The most recently used first."""
    query = _CHATS.where(tx.owns(chats.c.id), chats.c.reader == reader)
    query = query if archived is None else query.where(chats.c.archived == archived)
    return [StoredChat(*row) for row in tx.rows(query.order_by(chats.c.used_at.desc(), chats.c.id.desc()))]


def everyones(tx: Transaction) -> list[StoredChat]:
    return [StoredChat(*row) for row in tx.rows(_CHATS.where(tx.owns(chats.c.id)))]


def chat(tx: Transaction, chat_id: int, reader: str | None) -> StoredChat | None:
    if chat_id not in tx.group.ids:
        return None
    rows = tx.rows(_CHATS.where(chats.c.id == chat_id, chats.c.reader == reader))
    return StoredChat(*rows[0]) if rows else None


def thread(tx: Transaction, thread_id: int) -> StoredThread | None:
    rows = tx.rows(_THREADS.where(chat_threads.c.id == thread_id)) if thread_id in tx.group.ids else ()
    return StoredThread(*rows[0]) if rows else None


def threads(tx: Transaction, chat_ids: Collection[int]) -> list[StoredThread]:
    return [StoredThread(*row) for row in tx.rows(_THREADS.where(chat_threads.c.chat_id.in_(chat_ids)))]


def entries(tx: Transaction, thread_id: int) -> list[Entry]:
    return _entries(tx, chat_entries.c.thread_id == thread_id)


def waiting(tx: Transaction, chat_id: int, thread_id: int | None = None) -> list[Entry]:
    """What was said in a chat, or in one of its threads, and is not ingested yet."""
    own = select(chat_threads.c.id).where(chat_threads.c.chat_id == chat_id)
    said = chat_entries.c.role.in_([Role.USER, Role.ASSISTANT]) & (chat_entries.c.state != State.STREAMING)
    within = chat_entries.c.thread_id.in_(own if thread_id is None else [thread_id])
    return _entries(tx, within & said & ~chat_entries.c.ingested)


def entry(tx: Transaction, entry_id: int) -> Entry | None:
    return next(iter(_entries(tx, chat_entries.c.id == entry_id)), None)


def _entries(tx: Transaction, wanted: ColumnElement[bool]) -> list[Entry]:
    return [Entry(*row) for row in tx.rows(_ENTRIES.where(wanted))]


def remove(tx: Transaction, chat_id: int) -> None:
    own = select(chat_threads.c.id).where(chat_threads.c.chat_id == chat_id)
    tx.run(delete(chat_entries).where(chat_entries.c.thread_id.in_(own)))
    tx.run(delete(chat_threads).where(chat_threads.c.chat_id == chat_id))
    tx.run(delete(chats).where(chats.c.id == chat_id))


def erase_derived(tx: Transaction, message_ids: Collection[int]) -> set[int]:
    """Blanks what chats hold of these messages, and returns the further messages that must go with them.

    Those are the copies of replies that came after a forgotten line of a chat, and so may repeat it.
    """
    everything = _entries(tx, tx.owns(chat_entries.c.id))
    if not everything:
        return set()
    chat_of = {row.id: row.chat_id for row in tx.rows(_THREADS.where(tx.owns(chat_threads.c.id)))}
    said = [each for each in everything if each.memory_id in message_ids]
    since = {chat_of[each.thread_id]: each.id for each in reversed(said)}
    said += [
        each
        for each in everything
        if each.details.get("model") and each.id > since.get(chat_of[each.thread_id], each.id)
    ]
    further = {each.memory_id for each in said if each.memory_id} - set(message_ids)
    lost = _with_their_episodes(tx, {*message_ids, *further})
    erased = [*said, *(each for each in everything if not lost.isdisjoint(each.sources))]
    for each in erased:
        save(tx, each.blanked())
    titled_by = {each.thread_id for each in erased if each.role != Role.ASSISTANT}
    tx.run(update(chat_threads).where(chat_threads.c.id.in_(titled_by)).values(title=""))
    gone = {each.id for each in erased}
    left = {chat_of[each.thread_id] for each in everything if each.text and each.id not in gone}
    for chat_id in since.keys() - left:
        remove(tx, chat_id)
    return further


def _with_their_episodes(tx: Transaction, message_ids: Collection[int]) -> set[int]:
    """A fact can take a name from a message that it does not cite."""
    doomed = messages.alias()
    beside = select(messages.c.id).distinct().join(doomed, doomed.c.episode_id == messages.c.episode_id)
    return {id_ for some in chunks(message_ids) for id_ in tx.values(beside.where(doomed.c.id.in_(some)))}
