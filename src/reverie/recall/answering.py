"""Recall: from messages where they answer, from the graph where they do not or are out of date."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from reverie import moments
from reverie.errors import ModelError, StoreError
from reverie.graph.names import KIND_WORDS
from reverie.graph.view import GraphView
from reverie.language.terms import STOP_TERMS, terms
from reverie.models.chat import ChatModel
from reverie.recall.asking import Asked, Tense, read_question
from reverie.recall.graph_answers import GraphAnswer, from_graph, what_followed
from reverie.recall.named_relations import by_predicate
from reverie.recall.search import Filters, Found, Searcher, clean_question
from reverie.recall.superseded import Superseded
from reverie.recall.support import supported_quotes
from reverie.recall.writing import Writer
from reverie.recall.written_back import write_back
from reverie.records import Answer, AnswerOrigin, Citation, Hit, StoredMessage
from reverie.sleep.cycle import Sleeper
from reverie.store import changes, episodes, keywords, messages, retrievals
from reverie.store.changes import Consumer
from reverie.store.filters import MessageFilter
from reverie.store.schema import PASSAGE_BITS
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction

_HITS = 10
_NEWEST_WAITING, _HITS_TO_SLEEP_ON = 256, 50
_CONTEXT = 2


@dataclass(frozen=True)
class _Local:
    """The answer without a chat model, what to write back, and the hits that a model may do better with."""

    answer: Answer
    to_keep: GraphAnswer | None = None
    hits: list[Hit] = field(default_factory=list)


class Recaller:
    def __init__(self, scope: Scope, searcher: Searcher, sleeper: Sleeper, model: ChatModel | None) -> None:
        self._scope = scope
        self._searcher = searcher
        self._sleeper = sleeper
        self._writer = model and Writer(scope, model)

    def recall(self, question: str, as_of: moments.When | None, filters: Filters, *, learn: bool) -> Answer:
        with self._scope.reading() as tx:
            question = clean_question(tx, question)
            said_by = None if as_of is None else moments.end_of(as_of, tx.group.zone)
            asked = read_question(question, said_by or moments.now(), tx.group.zone)
        self.catch_up_on(asked.subject if asked else question)
        if asked and asked.asking.via:
            self.catch_up_on(None)  # the second hop has no name yet
        with self._scope.reading() as tx:
            local = self._answer(tx, question, asked, said_by, filters)
        if self._writer and local.hits:
            return self._written(self._writer, question, local, said_by, learn=learn)
        if local.to_keep and learn:
            return replace(local.answer, created_episode_id=write_back(self._scope, local.to_keep, said_by))
        return local.answer

    def catch_up_on(self, topic: str | None) -> None:
        """Sleeps on the waiting episodes that could overturn an answer: on all, unless there are many."""
        with self._scope.reading() as tx:
            waiting = {change.item_id for change in changes.waiting(tx, Consumer.SLEEP, _NEWEST_WAITING)}
            if topic and len(waiting) == _NEWEST_WAITING:
                hits = self._searcher.find(tx, topic, _HITS_TO_SLEEP_ON, Filters()).hits
                waiting = {message.episode_id for message in (*hits, *_last_naming(tx, topic))}
        if waiting:
            with suppress(StoreError):  # a store that is read-only or full still answers
                self._sleeper.catch_up(waiting)

    def _answer(
        self, tx: Transaction, question: str, asked: Asked | None, said_by: int | None, filters: Filters
    ) -> _Local:
        present = said_by or moments.now()
        moment = asked.asking.window[1] if asked and asked.asking.window else present
        view = GraphView(tx, max(present, moment))
        if filters.until is not None:
            moment = min(moment, moments.end_of(filters.until, tx.group.zone))
        found = self._searcher.find(tx, question, _HITS, filters, said_by)
        details = {
            "memory_kind": "conversation",
            "act": asked and asked.asking.act,
            "notice": found.notice,
            "answerability": round(found.answerability[0], 3) if found.hits else 0.0,
        }
        if filters == Filters() and (
            graph := by_predicate(view, question, present)
            or (asked and from_graph(view, asked, found, present))
        ):
            return _by_graph(tx, graph, found, details)

        superseded = Superseded(view, found.hits, moment)
        is_history = asked and asked.asking.tense is Tense.PAST and not asked.asking.window
        quotes = supported_quotes(found._replace(hits=superseded.hits), asked)
        if not is_history:
            outdated = quotes and superseded.ended_in(quotes[0])
            graph = what_followed(view, outdated, moment, present) if outdated else None
            if graph and (filters == Filters() or _cites_only_hits(graph, found)):
                return _by_graph(tx, graph, found, details)
            quotes = [quote for quote in quotes if not superseded.ended_in(quote)]
        quotes = [quote for quote in quotes if not superseded.is_rejected(quote)]
        unfit = superseded.rejected if is_history else superseded.rejected | superseded.ended
        answer = _finished(tx, quotes[0].quote if quotes else None, quotes, details)
        return _Local(answer, hits=[hit for hit in superseded.hits if hit.id not in unfit])

    def _written(
        self, writer: Writer, question: str, local: _Local, said_by: int | None, *, learn: bool
    ) -> Answer:
        """The model's answer, or the local one with a notice."""
        details = local.answer.score_details
        try:
            text, citations = writer.write(question, local.hits, said_by or moments.now(), learn=learn)
        except ModelError as error:
            notice = f"Answered without the chat model. {error}"
            return replace(local.answer, score_details=_with_notice(details, notice))
        with self._scope.reading() as tx:
            return _finished(tx, text, citations, {**details, "chat_model": writer.name})


def _last_naming(tx: Transaction, topic: str) -> Iterable[StoredMessage]:
    """The messages last stored that name it, since one that overturns a fact need not rank well."""
    if not (named := set(terms(topic)) - STOP_TERMS - KIND_WORDS):
        return ()
    holding = keywords.postings(tx, sorted(named), _NEWEST_WAITING, MessageFilter())
    return messages.by_id(tx, (holding >> PASSAGE_BITS).tolist()).values()


def _cites_only_hits(graph: GraphAnswer, found: Found) -> bool:
    return {citation.message_id for citation in graph.citations} <= {hit.id for hit in found.hits}


def _by_graph(tx: Transaction, graph: GraphAnswer, found: Found, details: dict[str, Any]) -> _Local:
    if changes.waiting(tx, Consumer.SLEEP, 1):
        details = _with_notice(
            details, "Some episodes wait for `reverie sleep`, which may change this answer."
        )
    answer = _finished(tx, graph.text, graph.citations, details)
    if _is_plainly_said(graph, found):
        return _Local(answer)
    if retrieval_id := retrievals.find(tx, graph.digest):
        answer.score_details.update(memory_kind="retrieval", retrieval_episode_id=retrieval_id)
        return _Local(answer)
    answer.score_details.update(memory_kind="graph")
    return _Local(replace(answer, answer_origin=AnswerOrigin.SEMANTIC_FALLBACK), graph)


def _with_notice(details: dict[str, Any], notice: str) -> dict[str, Any]:
    return {**details, "notice": f"{details.get('notice') or ''} {notice}".lstrip()}


def _is_plainly_said(graph: GraphAnswer, found: Found) -> bool:
    """The best message gives the answer on its own, and has replaced nothing."""
    cited = {citation.message_id for citation in graph.citations}
    return not graph.asking.via and bool(found.hits) and cited == {found.hits[0].id}


def _finished(
    tx: Transaction, text: str | None, citations: list[Citation], details: dict[str, Any]
) -> Answer:
    return Answer(
        text,
        AnswerOrigin.EPISODIC if text else AnswerOrigin.MISS,
        citations,
        score_details={name: value for name, value in details.items() if value is not None},
        context=messages.around(tx, citations[0].message_id, _CONTEXT) if citations else [],
        memory_until=moments.to_datetime(episodes.latest_at(tx)),
    )
