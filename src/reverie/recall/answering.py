"""Recall: from messages where they answer, from the graph where they do not or are out of date."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from hashlib import blake2b
from typing import Any, NamedTuple

from reverie import moments
from reverie.errors import ModelError, StoreError
from reverie.graph.linking import link
from reverie.graph.names import Family
from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.models.chat import ChatModel
from reverie.recall import decisions
from reverie.recall.asking import Asking, Tense, read_asking
from reverie.recall.quoting import LONGEST_ANSWER, quotes_that_answer
from reverie.recall.relations import Finding, Relations
from reverie.recall.search import Filters, Found, Searcher, clean_question
from reverie.recall.superseded import Superseded
from reverie.recall.support import supports
from reverie.recall.writing import Writer
from reverie.records import Answer, AnswerOrigin, Citation, Episode, Hit
from reverie.sleep.cycle import Sleeper
from reverie.store import changes, episodes, messages, retrievals
from reverie.store.changes import Consumer
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction

_HITS = 10
_NEWEST_WAITING, _HITS_TO_SLEEP_ON = 256, 50
_MOST_CITATIONS = 8
_CONTEXT = 2
_ACT_FOR = {
    "owns": "holder",
    "assigned_to": "status",
    "due": "deadline",
    "blocks": "blocker",
    "depends_on": "needs",
}


class _GraphAnswer(NamedTuple):
    asking: Asking
    entities: list[str]
    text: str
    citations: list[Citation]

    @property
    def digest(self) -> str:
        """Equal for two questions only if they mean the same entity and date, and have the same answer."""
        cited = [(citation.message_id, citation.quote) for citation in self.citations]
        content = json.dumps(
            [self.asking.act, self.asking.via, self.asking.window, self.entities, self.text, cited]
        )
        return blake2b(content.encode(), digest_size=16).hexdigest()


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
            asked = read_asking(question, said_by or moments.now(), tx.group.zone)
        self.catch_up_on(None if asked and asked[0].via else asked[1] if asked else question)
        with self._scope.reading() as tx:
            answer, to_keep, hits = self._answer(tx, question, asked, said_by, filters)
        if self._writer and hits:
            return self._written(self._writer, question, hits, said_by, answer, learn=learn)
        if to_keep and learn:
            kept = {**asdict(to_keep.asking), "entities": to_keep.entities}
            with suppress(StoreError):  # writing back is never worth an error or a wait
                with self._scope.writing(wait=False) as tx:
                    retrieval_id = retrievals.add(tx, to_keep.digest, to_keep.entities[0], kept)
                return replace(answer, created_episode_id=retrieval_id)
        return answer

    def catch_up_on(self, topic: str | None) -> None:
        """Sleeps on the waiting episodes that could overturn an answer: on all, unless there are very many."""
        with self._scope.reading() as tx:
            waiting = {change.item_id for change in changes.waiting(tx, Consumer.SLEEP, _NEWEST_WAITING)}
            if topic and len(waiting) == _NEWEST_WAITING:
                hits = self._searcher.find(tx, topic, _HITS_TO_SLEEP_ON, Filters()).hits
                waiting = {hit.episode_id for hit in hits}
        if waiting:
            self._sleeper.catch_up(waiting)

    def _written(
        self,
        writer: Writer,
        question: str,
        hits: list[Hit],
        said_by: int | None,
        local: Answer,
        *,
        learn: bool,
    ) -> Answer:
        """The model's answer from these hits, or the local one with a notice."""
        details = local.score_details
        try:
            text, citations = writer.write(question, hits, said_by or moments.now(), learn=learn)
        except ModelError as error:
            notice = f"{details.get('notice', '')} Answered without the chat model. {error}".lstrip()
            return replace(local, score_details={**details, "notice": notice})
        origin = AnswerOrigin.EPISODIC if text else AnswerOrigin.MISS
        with self._scope.reading() as tx:
            return _finished(tx, text, origin, citations, {**details, "chat_model": writer.name})

    def _answer(
        self,
        tx: Transaction,
        question: str,
        asked: tuple[Asking, str] | None,
        said_by: int | None,
        filters: Filters,
    ) -> tuple[Answer, _GraphAnswer | None, list[Hit]]:
        """The answer, what to write back if the graph gave it anew, and the hits that a model may judge."""
        present = said_by or moments.now()
        window = asked[0].window if asked else None
        view = GraphView(tx, max(present, window[1]) if window else present)
        found = self._searcher.find(tx, question, _HITS, filters, said_by)
        superseded = Superseded(view, found.hits, window[1] if window else present)
        found = found._replace(hits=superseded.hits)
        details: dict[str, Any] = {
            "memory_kind": "conversation",
            "act": asked and asked[0].act,
            "notice": found.notice,
        }
        details["answerability"] = round(found.answerability[0], 3) if found.hits else 0.0

        graph = _from_graph(view, *asked, found, present) if asked and filters == Filters() else None
        quotes = [] if graph else [quote for quote in quotes_that_answer(found) if supports(quote, asked)]
        quotes = [quote for quote in quotes if quote.message_id not in superseded.rejected]
        if (
            quotes
            and (outdated := superseded.ended.get(quotes[0].message_id))
            and not (asked and asked[0].tense is Tense.PAST)
        ):
            graph, quotes = _what_followed(view, outdated, present), []
        if not graph:
            origin = AnswerOrigin.EPISODIC if quotes else AnswerOrigin.MISS
            is_past = asked and asked[0].tense is Tense.PAST
            hits = [
                hit
                for hit in found.hits
                if hit.id not in superseded.rejected and (is_past or not hit.superseded)
            ]
            return _finished(tx, quotes[0].quote if quotes else None, origin, quotes, details), None, hits
        if _is_plainly_said(graph, found):
            return _finished(tx, graph.text, AnswerOrigin.EPISODIC, graph.citations, details), None, []
        if retrieval_id := retrievals.find(tx, graph.digest):
            details.update(memory_kind="retrieval", retrieval_episode_id=retrieval_id)
            return _finished(tx, graph.text, AnswerOrigin.EPISODIC, graph.citations, details), None, []
        details["memory_kind"] = "graph"
        return _finished(tx, graph.text, AnswerOrigin.SEMANTIC_FALLBACK, graph.citations, details), graph, []


def retrieval_episode(tx: Transaction, retrieval_id: int) -> Episode | None:
    """None once the graph, as this reader sees it, no longer gives the answer that was written back."""
    if not (kept := retrievals.by_id(tx, retrieval_id)):
        return None
    entities, window = kept.question.pop("entities"), kept.question["window"]
    asking = Asking(
        **{**kept.question, "tense": Tense(kept.question["tense"]), "window": window and tuple(window)}
    )
    answer = _ask(GraphView(tx), asking, entities, moments.now())
    if not answer or answer.digest != kept.digest:
        return None
    cited = list(messages.by_id(tx, (citation.message_id for citation in answer.citations)).values())
    at = moments.to_datetime(kept.created_at)
    authors = list(dict.fromkeys(message.author for message in cited if message.author))
    tags = [asking.act]
    return Episode(
        retrieval_id,
        "",
        at,
        at,
        "other",
        0,
        answer.text,
        authors,
        [],
        tags,
        "graph",
        0,
        None,
        None,
        cited,
        "retrieval",
    )


def _from_graph(
    view: GraphView, asking: Asking, subject: str, found: Found, present: int
) -> _GraphAnswer | None:
    if asking.act in decisions.ACTS:
        decision = decisions.decision_meant(view, asking, subject, found, present)
        return _ask(view, asking, [decision], present) if decision else None
    family = Family.PARTY if (asking.via or asking.act) == "work" else Family.THING
    answers = (
        _ask(view, asking, sorted(entities), present) for entities in link(view.tx, subject, family)[:1]
    )
    return next(filter(None, answers), None)


def _what_followed(view: GraphView, outdated: Period, present: int) -> _GraphAnswer | None:
    act = "decision" if outdated.predicate == "decided" else _ACT_FOR.get(outdated.predicate)
    thing = outdated.object if outdated.predicate in ("owns", "blocks", "decided") else outdated.subject
    return _ask(view, Asking(act, None, Tense.PRESENT, None), [thing.key], present) if act else None


def _ask(view: GraphView, asking: Asking, entities: list[str], present: int) -> _GraphAnswer | None:
    if asking.act in decisions.ACTS:
        finding = decisions.answer_about(view, asking, entities, present)
    else:
        finding = Relations(view, asking, present).answer(entities)
    if not finding:
        return None
    proof = view.cite(finding.proof)
    proven = {(citation.message_id, citation.quote) for citation in proof}
    history = [
        old
        for old in view.cite(finding.replaced, superseded=True)
        if (old.message_id, old.quote) not in proven
    ]
    return _GraphAnswer(
        asking, entities, _text(finding), [*proof, *history[: max(0, _MOST_CITATIONS - len(proof))]]
    )


def _text(finding: Finding) -> str:
    """As many whole sentences as fit."""
    sentences = [_capitalised(sentence).rstrip(".") + "." for sentence in dict.fromkeys(finding.sentences)]
    for kept in range(len(sentences), 0, -1):
        more = [f"And {len(sentences) - kept} more."] if kept < len(sentences) else []
        if len(text := " ".join([*sentences[:kept], *more])) <= LONGEST_ANSWER:
            return text
    return sentences[0][: LONGEST_ANSWER - 1] + "…"


def _capitalised(sentence: str) -> str:
    """Only an article: a name keeps the case that people gave it."""
    return (
        sentence[0].upper() + sentence[1:] if sentence.startswith(("the ", "a ", "an ", "our ")) else sentence
    )


def _is_plainly_said(graph: _GraphAnswer, found: Found) -> bool:
    """The best message gives the answer on its own, and has replaced nothing."""
    cited = {citation.message_id for citation in graph.citations}
    return not graph.asking.via and bool(found.hits) and cited == {found.hits[0].id}


def _finished(
    tx: Transaction,
    text: str | None,
    origin: AnswerOrigin,
    citations: list[Citation],
    details: dict[str, Any],
) -> Answer:
    context = messages.around(tx, citations[0].message_id, _CONTEXT) if citations else []
    given = {name: value for name, value in details.items() if value is not None}
    return Answer(text, origin, citations, None, given, context, moments.to_datetime(episodes.latest_at(tx)))
