"""Recall: from messages where they answer, from the graph where they do not or are out of date."""

from dataclasses import dataclass, field, replace
from typing import Any

from reverie import moments
from reverie.errors import ModelError
from reverie.graph.view import GraphView
from reverie.models.chat import ChatModel
from reverie.recall.answers.graph_answers import GraphAnswer, from_graph, what_followed
from reverie.recall.answers.named_relations import by_predicate
from reverie.recall.answers.quoting import worded
from reverie.recall.answers.sequels import with_sequel
from reverie.recall.answers.support import fact_fits, graph_fits, is_borne_out, overturning, supported_quotes
from reverie.recall.answers.writing import Writer
from reverie.recall.answers.written_back import write_back
from reverie.recall.backlog import Backlog
from reverie.recall.questions.asking import Asked, Tense, read_question
from reverie.recall.search.searcher import Filters, Found, Searcher, clean_question
from reverie.recall.superseded import Superseded
from reverie.records import Answer, AnswerOrigin, Citation, Hit
from reverie.store import changes, episodes, messages, retrievals
from reverie.store.changes import Consumer
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction

_HITS = 10
_CONTEXT = 2
_WAITING = "Some episodes wait for `reverie sleep`, which may change this answer."


@dataclass(frozen=True)
class _Local:
    """The answer without a chat model, what to write back, and the hits that a model may do better with."""

    answer: Answer
    to_keep: GraphAnswer | None = None
    hits: list[Hit] = field(default_factory=list)


class Recaller:
    def __init__(self, scope: Scope, searcher: Searcher, backlog: Backlog, model: ChatModel | None) -> None:
        self._scope = scope
        self._searcher = searcher
        self._backlog = backlog
        self._writer = model and Writer(scope, model)

    def recall(self, question: str, as_of: moments.When | None, filters: Filters, *, learn: bool) -> Answer:
        with self._scope.reading() as tx:
            question = clean_question(tx, question)
            said_by = None if as_of is None else moments.end_of(as_of, tx.group.zone)
            asked = read_question(question, said_by or moments.now(), tx.group.zone)
        self._backlog.catch_up_for(asked.subject if asked and asked.subject else question)
        with self._scope.reading() as tx:
            local = self._answer(tx, question, asked, said_by, filters)
        if self._writer and local.hits:
            return self._written(self._writer, question, local, said_by, learn=learn)
        if local.to_keep and learn:
            return replace(local.answer, created_episode_id=write_back(self._scope, local.to_keep, said_by))
        return local.answer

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
        if filters == Filters() and (local := _from_facts(view, found, asked, present, details)):
            return local

        superseded = Superseded(view, found.hits, moment)
        is_history = asked and asked.asking.tense is Tense.PAST and not asked.asking.window
        quotes = supported_quotes(found._replace(hits=superseded.hits), asked)
        outdated = superseded.ended_in(quotes[0]) if quotes else None
        wanted = outdated if outdated and fact_fits(outdated, asked, found.query) else None
        if not (is_history and wanted):
            graph = what_followed(view, wanted, moment, present) if wanted else None
            if graph and (filters == Filters() or _cites_only_hits(graph, found)):
                return _by_graph(tx, graph, found, details)
            quotes = [quote for quote in quotes if not superseded.ended_in(quote)]
        quotes = [quote for quote in quotes if not superseded.is_rejected(quote)]
        unfit = superseded.rejected if is_history else superseded.rejected | superseded.ended
        if quotes and not is_borne_out(tx, quotes[0], found):
            quotes = []
        text = worded(quotes[0], found.query, tx.group.zone) if quotes else None
        if text and not quotes[0].superseded:
            text, quotes = with_sequel(tx, text, quotes, found, moment)
        answer = _finished(tx, text, quotes, details)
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


def _from_facts(
    view: GraphView, found: Found, asked: Asked | None, present: int, details: dict[str, Any]
) -> _Local | None:
    tx = view.tx
    if graph := by_predicate(view, found.query.text, present):
        return _by_graph(tx, graph, found, details)
    if not asked:
        return None
    if not asked.subject and changes.waiting(tx, Consumer.SLEEP, 1):  # any of them could belong on the list
        return _Local(_finished(tx, None, [], _with_notice(details, _WAITING)))
    if not (graph := from_graph(view, asked, found, present)):
        return None
    if later := overturning(found, asked, graph):
        superseded = Superseded(view, found.hits, present)
        if not (superseded.is_rejected(later) or superseded.ended_in(later)):
            return _Local(_finished(tx, later.quote, [later], details))
    return _by_graph(tx, graph, found, details) if graph_fits(tx, graph, asked, found.query) else None


def _cites_only_hits(graph: GraphAnswer, found: Found) -> bool:
    return {citation.message_id for citation in graph.citations} <= {hit.id for hit in found.hits}


def _by_graph(tx: Transaction, graph: GraphAnswer, found: Found, details: dict[str, Any]) -> _Local:
    if changes.waiting(tx, Consumer.SLEEP, 1):
        details = _with_notice(details, _WAITING)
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
