"""Writes one reply, keeping what there is of it at every step."""

import threading
import time
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from reverie import moments
from reverie.awake.embedding import Embedder
from reverie.chat import router, titles, wording
from reverie.chat.journal import Journal
from reverie.chat.records import BranchSuggested, Delta, Event, Finished, Kind, Started, Titled
from reverie.errors import ModelError
from reverie.language.redaction import Redactor
from reverie.language.text import storable
from reverie.models.chat import ChatModel
from reverie.recall.context import Context
from reverie.records import Answer, Citation
from reverie.store import messages
from reverie.store.chats import Entry, Role, State

_LONGEST_REPLY = 2_048  # tokens
_SAVE_EVERY_SECONDS = 1.0


@dataclass(frozen=True)
class Means:
    """What a reply is made with. Neither look-up may learn from what it is asked."""

    context: Callable[[str, Collection[int]], Context]
    recall: Callable[[str], Answer]
    embedder: Embedder
    model: ChatModel | None


@dataclass
class Reply:
    journal: Journal
    means: Means
    question: Entry
    stopped: threading.Event = field(default_factory=threading.Event)
    text: str = ""
    entry: Entry | None = None
    _model: ChatModel | None = None
    _details: dict[str, Any] = field(default_factory=dict)

    def write(self) -> Generator[Event, None, None]:
        thread_id, self._model = self.question.thread_id, self.means.model
        with self.journal.scope.reading() as tx:
            thread = self.journal.thread(tx, thread_id)
            pinned = self.journal.chat(tx, thread.chat_id).pinned
            history = self.journal.history(tx, thread, inherited=True)
        place = next(
            (at for at, each in enumerate(history) if each.id == self.question.id and each.text), None
        )
        if self.stopped.is_set() or place is None:
            return
        turns = wording.latest(history[: place + 1])
        memory = self.means.context(wording.query(turns), pinned)
        question = None if self._model else wording.question(turns, memory)
        answer = self.means.recall(question) if question else None
        if not (entry := self._start(turns, memory, answer)):
            yield from self.write()  # something was forgotten meanwhile, so look again
            return
        state = State.STOPPED  # if the caller stops reading
        try:
            yield Started(thread_id, self.journal.shown(entry))
            with closing(self._pieces(turns, memory, answer)) as pieces:
                yield from self._deltas(entry, pieces)
            state = State.STOPPED if self.stopped.is_set() else State.COMPLETE
        except ModelError as error:
            state, self._model, self._details["notice"] = State.FAILED, None, str(error)
        finally:
            final = self._keep(state)
        if final:
            yield Finished(thread_id, self.journal.shown(final))

    def stop(self) -> None:
        self.stopped.set()
        self._keep(State.STOPPED)

    def title(self, provisional: str) -> Iterator[Event]:
        written = self._model and titles.written(self.question.text, self._model)
        with self.journal.editing(self.question.thread_id) as tx:
            thread = self.journal.thread(tx, self.question.thread_id)
            if written and thread.title == provisional:  # neither renamed nor forgotten since
                thread = thread._replace(title=tx.group.redact(written))
                self.journal.save_thread(tx, thread)
        yield Titled(thread.id, thread.title)

    def route(self) -> Iterator[Event]:
        """Logs the router's verdict on the user's message, and suggests a branch for a tangent."""
        with self.journal.scope.reading() as tx:
            history = self.journal.history(tx, self.journal.thread(tx, self.question.thread_id))
        earlier = [each.text for each in history if each.text and each.id < self.question.id]
        if verdict := router.route(earlier, self.question.text, tx.group, self.means.embedder, self._model):
            with self.journal.scope.writing() as tx:
                if question := self.journal.entry(tx, self.question.id):
                    self.journal.save(tx, question, route=verdict)
            if verdict.kind is not Kind.MAIN:
                yield BranchSuggested(self.question.thread_id, self.question.id, verdict)

    def _start(self, turns: list[Entry], memory: Context, answer: Answer | None) -> Entry | None:
        cited: list[Citation] = [*memory.citations, *(answer.citations if answer else ())]
        sources = {citation.message_id for citation in cited}
        if self._model:  # it may repeat what earlier replies were given
            sources.update(*(turn.sources for turn in turns))
        with self.journal.editing(self.question.thread_id) as tx:
            thread = self.journal.thread(tx, self.question.thread_id)
            standing = {each.id for each in self.journal.history(tx, thread, inherited=True) if each.text}
            if messages.by_id(tx, sources).keys() < sources or not standing >= {turn.id for turn in turns}:
                return None
            model = self._model and self._model.name
            self.entry = self.journal.add(
                tx, thread.id, Role.ASSISTANT, "", sources, memory=memory, model=model
            )
        return self.entry

    def _pieces(
        self, turns: list[Entry], memory: Context, answer: Answer | None
    ) -> Generator[str, None, None]:
        if self._model:
            try:
                yield from self._model.stream(wording.prompt(turns, memory), _LONGEST_REPLY)
            except ModelError as error:
                if self.text:
                    raise
                self._model = None
                self._details.update(model=None, notice=str(error))
        if not self._model:
            text, self._details["citations"] = wording.cited_recall(self.question.text, answer, memory)
            yield text

    def _deltas(self, entry: Entry, pieces: Iterator[str]) -> Iterator[Delta]:
        saved_at = time.monotonic()
        while not self.stopped.is_set() and (piece := next(pieces, None)) and not self.stopped.is_set():
            self.text += piece
            yield Delta(entry.thread_id, entry.id, piece)
            if time.monotonic() - saved_at > _SAVE_EVERY_SECONDS:
                kept, saved_at = self._keep(State.STREAMING), time.monotonic()
                if not kept or kept.state != State.STREAMING:  # by another process, or by `forget`
                    self.stopped.set()

    def _keep(self, state: State) -> Entry | None:
        """Saves the text so far, unless the reply was settled meanwhile. None if it is gone."""
        with self.journal.editing(self.question.thread_id) as tx:
            entry = self.entry and self.journal.entry(tx, self.entry.id)
            if not entry or entry.state != State.STREAMING:
                return entry
            text = Redactor(tx.group.secret).redact(storable(self.text))  # what it quotes of memory stays
            grown = entry._replace(state=state, text=text, at=moments.now())
            return self.journal.save(tx, grown, **self._details)
