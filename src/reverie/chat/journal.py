"""Where threads are kept: in the store, or for temporary ones, whose ids are negative, in this process."""

import itertools
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from reverie import moments
from reverie.chat.records import Chat, ChatMessage, Kind, Thread, ThreadState
from reverie.errors import NotFoundError
from reverie.serialise import jsonable
from reverie.store import chats, messages
from reverie.store.chats import Entry, Role, State, StoredChat, StoredThread
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction, within_group

_EXACT_IN_JAVASCRIPT = 2**52


class Journal:
    def __init__(self, scope: Scope, silence: float) -> None:
        """A reply that has not grown for `silence` seconds has lost its process."""
        self.scope = scope
        self._silence = silence * moments.SECOND
        self._temporary: dict[int, StoredThread] = {}
        self._unwritten: dict[int, Entry] = {}
        self._temporary_ids = itertools.count(-secrets.randbelow(_EXACT_IN_JAVASCRIPT) - 2**32)

    def editing(self, thread_id: int) -> AbstractContextManager[Transaction]:
        return self.scope.reading() if thread_id < 0 else self.scope.writing()

    def new_id(self, tx: Transaction, *, temporary: bool) -> int:
        return next(self._temporary_ids) if temporary else tx.group.new_id()

    def chat(self, tx: Transaction, chat_id: int) -> StoredChat:
        if found := chats.chat(tx, chat_id, tx.reader_name):
            return found
        raise NotFoundError(f"There is no chat {chat_id}: take an id from the list of your chats.")

    def thread(self, tx: Transaction, thread_id: int) -> StoredThread:
        found = self._temporary.get(thread_id) or chats.thread(tx, thread_id)
        if found and chats.chat(tx, found.chat_id, tx.reader_name):
            return found
        raise NotFoundError(f"There is no thread {thread_id}: take an id from one of your chats.")

    def threads(self, tx: Transaction, chat_ids: Sequence[int]) -> list[StoredThread]:
        temporary = [each for each in list(self._temporary.values()) if each.chat_id in chat_ids]
        return [*chats.threads(tx, chat_ids), *temporary]

    def save_thread(self, tx: Transaction, thread: StoredThread) -> None:
        if thread.id < 0:
            self._temporary[thread.id] = thread
        else:
            chats.save(tx, thread)

    def discard(self, thread_id: int) -> None:
        """Drops a temporary thread."""
        self._temporary.pop(thread_id, None)
        for entry in list(self._unwritten.values()):
            if entry.thread_id == thread_id:
                self._unwritten.pop(entry.id, None)

    def add(
        self,
        tx: Transaction,
        thread_id: int,
        role: Role,
        text: str = "",
        sources: Iterable[int] = (),
        **details: Any,
    ) -> Entry:
        """`details` are fields of `ChatMessage`."""
        state = State.STREAMING if role is Role.ASSISTANT else State.COMPLETE
        entry_id = self.new_id(tx, temporary=thread_id < 0)
        entry = Entry(entry_id, thread_id, role, state, moments.now(), text, {}, sorted(sources))
        return self.save(tx, entry, **details)

    def save(self, tx: Transaction, entry: Entry, **details: Any) -> Entry:
        entry = entry._replace(details={**entry.details, **jsonable(details)})
        if entry.id < 0:
            self._unwritten[entry.id] = entry
        else:
            chats.save(tx, entry)
        return entry

    def entry(self, tx: Transaction, entry_id: int) -> Entry | None:
        return self._unwritten.get(entry_id) if entry_id < 0 else chats.entry(tx, entry_id)

    def own(self, tx: Transaction, thread_id: int) -> list[Entry]:
        if thread_id < 0:
            return [each for each in list(self._unwritten.values()) if each.thread_id == thread_id]
        return chats.entries(tx, thread_id)

    def history(self, tx: Transaction, thread: StoredThread, *, inherited: bool = False) -> list[Entry]:
        """With what was merged in, and without what draws on memory that the reader can no longer see."""
        entries = [each for each in self._line(tx, thread, inherited) if each.state != State.REPLACED]
        visible = messages.by_id(tx, {source for each in entries for source in each.sources}).keys()
        return [each if visible >= set(each.sources) else each.blanked() for each in entries]

    def _line(
        self, tx: Transaction, thread: StoredThread, inherited: bool, until: int | None = None
    ) -> Iterator[Entry]:
        if inherited and thread.parent_id:
            yield from self._line(
                tx, self.thread(tx, thread.parent_id), inherited, thread.branched_after or 0
            )
        for entry in self.own(tx, thread.id):
            if until is None or entry.id <= until:
                yield entry
                if entry.role == Role.MERGED:
                    yield from chats.entries(tx, entry.details["other_thread_id"])

    def shown(self, entry: Entry) -> ChatMessage:
        abandoned = entry.state == State.STREAMING and moments.now() - entry.at > self._silence
        return _reading().validate_python(
            {
                **entry._asdict(),
                **entry.details,
                "at": moments.to_datetime(entry.at),
                "state": State.STOPPED if abandoned else entry.state,
                "source_id": source_id(entry) if entry.role == Role.USER and entry.id > 0 else None,
            }
        )

    def trees(self, tx: Transaction, found: Sequence[StoredChat]) -> list[Chat]:
        by_chat: dict[int, list[Thread]] = {chat.id: [] for chat in found}
        for thread in self.threads(tx, list(by_chat)):
            by_chat[thread.chat_id].append(shown_thread(thread))
        return [
            Chat(chat.id, tree[0].title, chat.author, chat.archived, moments.to_datetime(chat.used_at), tree)
            for chat, tree in zip(found, by_chat.values(), strict=True)
        ]


def source_id(entry: Entry) -> str:
    return f"chat/{within_group(entry.id)}"


def shown_thread(thread: StoredThread) -> Thread:
    return Thread(
        thread.id,
        thread.chat_id,
        Kind(thread.kind),
        ThreadState(thread.state),
        thread.title,
        moments.to_datetime(thread.created_at),
        thread.parent_id,
        thread.branched_after,
    )


@cache
def _reading() -> TypeAdapter[ChatMessage]:
    return TypeAdapter(ChatMessage)
