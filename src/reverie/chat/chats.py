"""`memory.chat`: the life of chats and of their threads."""

from collections.abc import Generator, Sequence
from contextlib import suppress

from reverie import forgetting, moments
from reverie.chat import ingestion, titles, wording
from reverie.chat.journal import Journal, shown_thread
from reverie.chat.records import Chat, ChatMessage, Event, Kind, Received, Thread, ThreadState
from reverie.chat.replying import Means, Reply
from reverie.errors import InputError, LimitError, NotFoundError
from reverie.language.text import shortened
from reverie.recall.context import context_about
from reverie.store import audit, changes, chats, messages
from reverie.store.chats import Entry, Role, State, StoredChat, StoredThread
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction

MOST_ACTIVE = 5
MOST_PINNED = 200


class Chats:
    """The chats of one reader. Temporary threads live in this object, and end with it."""

    def __init__(self, scope: Scope, means: Means, timeout: float) -> None:
        self._scope = scope
        self._means = means
        self._journal = Journal(scope, silence=3 * timeout)  # a request is tried three times
        self._replies: dict[int, Reply] = {}

    @property
    def model(self) -> str | None:
        """The chat model's name. Without one, replies are cited recall."""
        return self._means.model.name if self._means.model else None

    def start(self, *, about: Sequence[int] = (), title: str = "", author: str | None = None) -> Chat:
        """`about` is message ids, such as a bubble's. `author` names the user where there is no reader."""
        if len(about) > MOST_PINNED:
            raise LimitError(f"A chat can be about {MOST_PINNED} messages at most: give fewer.")
        with self._scope.writing() as tx:
            visible, reader = messages.by_id(tx, about), tx.reader_name
            by = reader or _line(tx, author or "") or None
            pinned = [id_ for id_ in about if id_ in visible]
            chat = StoredChat(tx.group.new_id(), reader, by, False, moments.now(), pinned)
            main = StoredThread(chat.id, chat.id, Kind.MAIN, ThreadState.OPEN, _line(tx, title), chat.used_at)
            chats.save(tx, main)
            if pinned:
                memory = context_about(tx, pinned)
                sources = {*pinned, *(citation.message_id for citation in memory.citations)}
                self._journal.add(tx, chat.id, Role.OPENED, sources=sources, memory=memory)
            grown = self._use(tx, chat)
        self._embed(grown)
        return self.get(chat.id)

    def all(self, limit: int = 50, offset: int = 0, *, archived: bool | None = None) -> list[Chat]:
        """The most recently used first."""
        with self._scope.reading() as tx:
            found = chats.of_reader(tx, tx.reader_name, archived=archived)
            return self._journal.trees(tx, found[max(offset, 0) :][: max(limit, 0)])

    def get(self, chat_id: int) -> Chat:
        with self._scope.reading() as tx:
            return self._journal.trees(tx, [self._journal.chat(tx, chat_id)])[0]

    def messages(self, thread_id: int) -> list[ChatMessage]:
        """Oldest first. A merged thread's messages follow its marker, under their own `thread_id`."""
        with self._scope.reading() as tx:
            history = self._journal.history(tx, self._journal.thread(tx, thread_id))
        return list(map(self._journal.shown, history))

    def send(self, thread_id: int, text: str) -> Generator[Event, None, None]:
        """The message is stored on return. The reply is written as its events are read."""
        with self._scope.reading() as tx:
            text, redacted = wording.cleaned(tx.group, text)
        self.stop(thread_id)
        with self._journal.editing(thread_id) as tx:
            thread, grown = self._take_up(tx, thread_id)
            question = self._journal.add(tx, thread_id, Role.USER, text, redacted=redacted)
            title = None if thread.title else titles.plain(text)
            if title:
                self._journal.save_thread(tx, thread._replace(title=title))
        self._embed(grown)
        return self._answering(thread, question, title)

    def retry(self, thread_id: int) -> Generator[Event, None, None]:
        """Answers the thread's last message again, in place of any reply that it has."""
        self.stop(thread_id)
        with self._journal.editing(thread_id) as tx:
            thread, grown = self._take_up(tx, thread_id)
            said = self._journal.history(tx, thread)
            question = next((entry for entry in reversed(said) if entry.role == Role.USER), None)
            if not (question and question.text and question.thread_id == thread_id):
                raise InputError("There is no message to answer again: send one.")
            for entry in self._journal.own(tx, thread_id):
                if entry.role == Role.ASSISTANT and entry.id > question.id:
                    self._journal.save(tx, entry._replace(state=State.REPLACED))
        self._embed(grown)
        return self._answering(thread, question, None)

    def stop(self, thread_id: int) -> None:
        """Ends the reply that is being written, here or in another process, and keeps what there is of it."""
        if reply := self._replies.pop(thread_id, None):
            reply.stop()
        with self._journal.editing(thread_id) as tx:
            self._halt(tx, self._journal.thread(tx, thread_id))

    def branch(self, thread_id: int, kind: str = Kind.PARALLEL) -> Thread:
        """A new thread whose replies know this one's history so far."""
        if kind not in (Kind.PARALLEL, Kind.TEMPORARY):
            raise InputError(f"{kind!r} is not a kind of branch: use parallel or temporary.")
        temporary = kind == Kind.TEMPORARY
        with self._scope.reading() if temporary else self._scope.writing() as tx:
            parent = self._journal.thread(tx, thread_id)
            if parent.kind == Kind.TEMPORARY:
                raise InputError("A temporary thread cannot branch: branch from the thread that it left.")
            after = max((entry.id for entry in self._journal.own(tx, thread_id)), default=None)
            new_id = self._journal.new_id(tx, temporary=temporary)
            thread = StoredThread(
                new_id, parent.chat_id, kind, ThreadState.OPEN, "", moments.now(), parent.id, after
            )
            self._journal.save_thread(tx, thread)
            if not temporary:
                self._journal.add(tx, parent.id, Role.BRANCHED, other_thread_id=new_id)
        return shown_thread(thread)

    def end(self, thread_id: int) -> Thread:
        """A parallel thread is saved to memory. A temporary one is gone."""
        return self._finish(thread_id, ThreadState.ENDED)

    def merge(self, thread_id: int) -> Thread:
        """Ends a parallel thread and brings it into the main one's history. Merging again does nothing."""
        return self._finish(thread_id, ThreadState.MERGED)

    def rename(self, thread_id: int, title: str) -> Thread:
        with self._journal.editing(thread_id) as tx:
            thread = self._journal.thread(tx, thread_id)._replace(title=_line(tx, title))
            self._journal.save_thread(tx, thread)
        return shown_thread(thread)

    def open(self, chat_id: int) -> Chat:
        """Makes it the most recently used, and brings it back from the archive. So does sending to it."""
        with self._scope.writing() as tx:
            grown = self._use(tx, self._journal.chat(tx, chat_id))
        self._embed(grown)
        return self.get(chat_id)

    def close(self, chat_id: int) -> Chat:
        """Saves the chat to memory and archives it. Its temporary threads end."""
        self._quieten(chat_id)
        with self._scope.writing() as tx:
            grown = self._archive(tx, self._journal.chat(tx, chat_id))
        self._embed(grown)
        return self.get(chat_id)

    def delete(self, chat_id: int) -> None:
        """Removes the chat for good, and forgets what memory took from it."""
        self._quieten(chat_id)
        with self._scope.writing() as tx:
            threads = chats.threads(tx, [self._journal.chat(tx, chat_id).id])
            entries = [entry for thread in threads for entry in chats.entries(tx, thread.id)]
            chats.remove(tx, chat_id)
            audit.note(tx, "chat.delete", chat_id)
            if copies := {entry.memory_id for entry in entries if entry.memory_id}:
                forgetting.erase_messages(tx, copies)  # and everyone's logged questions
            changes.owe_scrub(tx)
        forgetting.scrub(self._scope)

    def _answering(
        self, thread: StoredThread, question: Entry, title: str | None
    ) -> Generator[Event, None, None]:
        reply = self._replies[thread.id] = Reply(self._journal, self._means, question)

        def events() -> Generator[Event, None, None]:
            yield Received(thread.id, self._journal.shown(question))
            with suppress(NotFoundError):  # the thread was ended or deleted meanwhile
                try:
                    yield from reply.write()
                finally:
                    if self._replies.get(thread.id) is reply:
                        self._replies.pop(thread.id, None)
                if thread.kind == Kind.MAIN:
                    with self._scope.writing() as tx:
                        grown = self._ingest_if_due(tx, self._journal.chat(tx, thread.id))
                    self._embed(grown)
                if title:
                    yield from reply.title(title)
                if (
                    thread.kind == Kind.MAIN
                    and not reply.stopped.is_set()
                    and "route" not in question.details
                ):
                    yield from reply.route()

        return events()

    def _take_up(self, tx: Transaction, thread_id: int) -> tuple[StoredThread, list[int]]:
        """The open thread, and the episodes that grew by what was due to be ingested."""
        thread = self._journal.thread(tx, thread_id)
        if thread.state != ThreadState.OPEN:
            raise InputError(f"The thread {thread_id} has ended: go on in the main thread, or branch again.")
        if thread.kind == Kind.TEMPORARY:
            return thread, []
        chat = self._journal.chat(tx, thread.chat_id)
        return thread, [*self._use(tx, chat), *self._ingest_if_due(tx, chat)]

    def _finish(self, thread_id: int, state: ThreadState) -> Thread:
        with self._scope.reading() as tx:
            thread = self._journal.thread(tx, thread_id)
        if thread.kind == Kind.MAIN:
            raise InputError("The main thread cannot be ended or merged: close the chat instead.")
        if thread.kind == Kind.TEMPORARY and state is ThreadState.MERGED:
            raise InputError(
                "A temporary thread cannot be merged: use a parallel one for what is to be kept."
            )
        self.stop(thread_id)
        if thread.kind == Kind.TEMPORARY:
            self._journal.discard(thread_id)
            return shown_thread(thread._replace(state=state))
        with self._scope.writing() as tx:
            thread = self._journal.thread(tx, thread_id)  # again, now that no other writer can change it
            if thread.state != ThreadState.MERGED:
                thread = thread._replace(state=state)
                chats.save(tx, thread)
                if state is ThreadState.MERGED:
                    self._journal.add(tx, thread.chat_id, Role.MERGED, other_thread_id=thread_id)
            chat = self._journal.chat(tx, thread.chat_id)
            grown = ingestion.ingest(tx, chat, chats.waiting(tx, chat.id, thread_id))
        self._embed(grown)
        return shown_thread(thread)

    def _quieten(self, chat_id: int) -> None:
        for thread in self.get(chat_id).threads:
            self.stop(thread.id)
            self._journal.discard(thread.id)

    def _halt(self, tx: Transaction, thread: StoredThread) -> None:
        for entry in self._journal.own(tx, thread.id):
            if entry.state == State.STREAMING:
                self._journal.save(tx, entry._replace(state=State.STOPPED))

    def _use(self, tx: Transaction, chat: StoredChat) -> list[int]:
        chats.save(tx, chat._replace(archived=False, used_at=moments.now()))
        others = [each for each in chats.of_reader(tx, chat.reader, archived=False) if each.id != chat.id]
        return [episode for stale in others[MOST_ACTIVE - 1 :] for episode in self._archive(tx, stale)]

    def _archive(self, tx: Transaction, chat: StoredChat) -> list[int]:
        chats.save(tx, chat._replace(archived=True))
        return ingestion.ingest(tx, chat, chats.waiting(tx, chat.id))

    def _ingest_if_due(self, tx: Transaction, chat: StoredChat) -> list[int]:
        waiting = chats.waiting(tx, chat.id, thread_id=chat.id)
        return ingestion.ingest(tx, chat, waiting) if chat.archived or len(waiting) >= ingestion.EVERY else []

    def _embed(self, episode_ids: list[int]) -> None:
        if episode_ids:
            self._means.embedder.catch_up_if_possible(only=episode_ids)


def _line(tx: Transaction, text: str) -> str:
    return shortened(tx.group.redact(text[: wording.LONGEST_MESSAGE]), titles.LONGEST_TITLE)
