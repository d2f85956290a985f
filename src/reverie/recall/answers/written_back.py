"""Retrieval episodes: graph answers that were written back, and are checked whenever they are read."""

from contextlib import suppress
from dataclasses import asdict

from reverie import moments
from reverie.errors import StoreError
from reverie.graph.view import GraphView
from reverie.recall.answers.graph_answers import GraphAnswer, about_entities
from reverie.recall.questions.asking import Asking, Tense
from reverie.records import Episode
from reverie.store import messages, retrievals
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction


def write_back(scope: Scope, answer: GraphAnswer, as_of: int | None) -> int | None:
    """None if the store is busy or read-only: this is never worth an error or a wait."""
    question = {**asdict(answer.asking), "entities": answer.entities, "as_of": as_of}
    with suppress(StoreError), scope.writing(wait=False) as tx:
        return retrievals.add(tx, answer.digest, answer.entities[0], question)
    return None


def retrieval_episode(tx: Transaction, retrieval_id: int) -> Episode | None:
    """None once the graph, as this reader sees it, no longer gives the answer that was written back."""
    if not (kept := retrievals.by_id(tx, retrieval_id)):
        return None
    entities, window = kept.question.pop("entities"), kept.question["window"]
    present = kept.question.pop("as_of", None) or moments.now()
    asking = Asking(
        **{**kept.question, "tense": Tense(kept.question["tense"]), "window": window and tuple(window)}
    )
    view = GraphView(tx, max(present, window[1]) if window else present)
    answer = about_entities(view, asking, entities, present)
    if not answer or answer.digest != kept.digest:
        return None
    cited = list(messages.by_id(tx, (citation.message_id for citation in answer.citations)).values())
    return Episode(
        id=retrieval_id,
        channel="",
        started_at=moments.to_datetime(kept.created_at),
        ended_at=moments.to_datetime(kept.created_at),
        intent="other",
        salience=0,
        summary=answer.text,
        participants=list(dict.fromkeys(message.author for message in cited if message.author)),
        mentions=[],
        tags=[asking.act],
        provider="graph",
        milliseconds=0,
        previous_id=None,
        next_id=None,
        messages=cited,
        memory_kind="retrieval",
    )
