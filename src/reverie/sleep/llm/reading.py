"""Has a model read the episodes that it has not, the most salient first."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from reverie.ontology import Ontology
from reverie.records import OnProgress, Progress, Stage
from reverie.sleep.llm.calls import Call, Caller, Outcome
from reverie.sleep.llm.intents import classify
from reverie.sleep.llm.relations import find_relations
from reverie.sleep.llm.stretches import Line, message_ids, shown, stretches_of
from reverie.store import changes, corrections, episodes, verdicts
from reverie.store.changes import Change, Consumer
from reverie.store.episodes import Transcript
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction, chunks, within_group
from reverie.store.verdicts import Kind, Verdict

_EPISODES_AT_ONCE = 32
_KINDS = (Kind.INTENT, Kind.READ, Kind.RELATION)


class _Plan(NamedTuple):
    """What one episode needs. `inputs` are the digests of all that is to be judged in it."""

    change: Change
    ended_at: int
    inputs: set[str]
    recorded: list[Verdict]
    calls: list[Call]


def read_episodes(scope: Scope, caller: Caller, on_progress: OnProgress) -> None:
    with scope.reading() as tx:
        waiting = verdicts.unread_episodes(tx)
    budget = caller.left
    for number, batch in enumerate(chunks(waiting, _EPISODES_AT_ONCE)):
        if caller.is_spent:
            return
        done = number * _EPISODES_AT_ONCE
        on_progress(Progress(Stage.SLEEPING, done, max(done / len(waiting), 1 - caller.left / budget)))
        with scope.reading() as tx:
            plans = _plans(tx, batch)
        outcomes = iter(caller.make([call for plan in plans for call in plan.calls]))
        with scope.writing() as tx:
            # What was said of an episode that changed meanwhile may rest on words that are gone.
            unchanged = changes.waiting(tx, Consumer.CHAT_MODEL, among=[change.item_id for change in batch])
            for plan in plans:
                own = [next(outcomes) for _ in plan.calls]
                if plan.change in unchanged:
                    _record(tx, plan, own)


def _plans(tx: Transaction, batch: Sequence[Change]) -> list[_Plan]:
    ids = [change.item_id for change in batch]
    transcripts, recorded = episodes.transcripts(tx, ids), verdicts.of_episodes(tx, ids, _KINDS)
    ontology = corrections.ontology(tx)
    plans = []
    for change, episode_id in zip(batch, ids, strict=True):
        transcript = transcripts.get(episode_id)
        calls = _calls(tx, episode_id, transcript, ontology) if transcript else {}
        ended_at = transcript.utterances[-1].at if transcript else 0
        judged = {verdict.digest for verdict in recorded[episode_id] if verdict.kind != Kind.RELATION}
        needed = [call for digest, call in calls.items() if digest not in judged]
        plans.append(_Plan(change, ended_at, set(calls), recorded[episode_id], needed))
    return plans


def _calls(tx: Transaction, episode_id: int, transcript: Transcript, ontology: Ontology) -> dict[str, Call]:
    """By the digest of their input."""

    def digest_of(kind: Kind, lines: list[Line]) -> str:
        return verdicts.digest(tx, kind, list(map(within_group, message_ids(lines))), shown(lines))

    if not (stretches := stretches_of(transcript)):
        return {}
    about = f"episode {episode_id}"
    calls = {}
    for stretch in stretches:
        digest = digest_of(Kind.READ, stretch.lines)
        calls[digest] = Call(about, partial(find_relations, stretch, ontology, digest))
    opening_and_close = list(dict.fromkeys(stretches[0].own + stretches[-1].own))
    digest = digest_of(Kind.INTENT, opening_and_close)
    return {**calls, digest: Call(about, partial(classify, opening_and_close, digest))}


def _record(tx: Transaction, plan: _Plan, outcomes: list[Outcome]) -> None:
    episode_id = plan.change.item_id
    new = [verdict for outcome in outcomes for verdict in outcome.verdicts]
    verdicts.add(tx, new)
    for verdict in plan.recorded + new:
        if verdict.kind == Kind.INTENT and verdict.digest in plan.inputs:
            episodes.amend(tx, episode_id, **verdict.body)
            changes.record(tx, [Consumer.SLEEP], {episode_id: plan.ended_at})  # statements follow salience
    if all(outcome.verdicts for outcome in outcomes):
        verdicts.remove(tx, {verdict.digest for verdict in plan.recorded} - plan.inputs)
        changes.settle(tx, Consumer.CHAT_MODEL, [plan.change])
    elif any(outcome.failed for outcome in outcomes):
        verdicts.postpone(tx, [episode_id])
