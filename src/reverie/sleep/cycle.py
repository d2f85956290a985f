"""The sleep cycle: works through the episodes that were waiting when it began, a batch to a transaction."""

from collections.abc import Callable, Collection, Sequence

from reverie import moments
from reverie.graph.view import GraphView
from reverie.records import Progress, SleepRun, Stage
from reverie.sleep import findings
from reverie.sleep.consolidate import Consolidator
from reverie.store import assertions, changes, episodes, nodes, runs
from reverie.store.changes import Change, Consumer
from reverie.store.runs import StoredRun
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction, chunks

_EPISODES_AT_ONCE = 256


class Sleeper:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope.whole_group()
        self.consolidator = Consolidator()

    def run(self, on_progress: Callable[[Progress], None], only: Collection[int] | None = None) -> StoredRun:
        """An episode that changes meanwhile stays waiting, as does all that a crash leaves undone."""
        run = StoredRun(moments.now())
        with self._scope.reading() as tx:
            waiting = changes.waiting(tx, Consumer.SLEEP, among=only)
            people = changes.waiting(tx, Consumer.NAMES)
        for batch in chunks(people):
            with self._scope.writing() as tx:
                run.diff.extend(self.consolidator.people(tx, changes.settle(tx, Consumer.NAMES, batch)))
        for number, batch in enumerate(chunks(reversed(waiting), _EPISODES_AT_ONCE)):
            on_progress(Progress(Stage.SLEEPING, run.episodes, number * _EPISODES_AT_ONCE / len(waiting)))
            self._sleep_on(batch, run)
        return run

    def catch_up(self, episode_ids: Collection[int]) -> None:
        """A run over these episodes alone."""
        self.finish(self.run(lambda _: None, episode_ids))

    def finish(self, run: StoredRun) -> None:
        run.finished_at = moments.now()
        if run.id or run.failures:
            with self._scope.writing() as tx:
                runs.save(tx, run)

    def _sleep_on(self, batch: Sequence[Change], run: StoredRun) -> None:
        with self._scope.reading() as tx:
            transcripts, zone = episodes.transcripts(tx, [change.item_id for change in batch]), tx.group.zone
        found = findings.read(transcripts, zone)
        with self._scope.writing() as tx:
            settled = changes.settle(tx, Consumer.SLEEP, batch)
            found = {episode_id: found[episode_id] for episode_id in found if episode_id in settled}
            run.diff.extend(self.consolidator.episodes(tx, settled, found))
            run.episodes += len(found)
            runs.save(tx, run)


def describe(tx: Transaction, run: StoredRun) -> SleepRun:
    """A run's diff, as far as the reader may see it and it still stands."""
    view = GraphView(tx)
    opened, closed, revived = set(run.diff.opened), set(run.diff.closed), set(run.diff.revived)
    periods = view.about(view.topics(assertions.by_id(tx, opened | closed | revived)))
    first = {period.edge: period for period in reversed(periods)}
    added = [period for period in first.values() if period.claims[0].id in opened]
    again = [p for p in periods if p.claims[0].id in (revived if first[p.edge] is p else revived | opened)]
    present = moments.now()
    facts_added = view.facts(sorted(added, key=lambda period: period.start), present)
    named = {name for fact in facts_added for name in (fact.subject, fact.object)}
    return SleepRun(
        id=run.id,
        started_at=moments.to_datetime(run.started_at),
        finished_at=moments.to_datetime(run.finished_at),
        episodes=run.episodes,
        entities_added=sorted(node.name for node in nodes.by_id(tx, run.diff.nodes) if node.name in named),
        facts_added=facts_added,
        facts_closed=view.facts((p for p in periods if p.ended_by and p.claims[0].id in closed), present),
        facts_reopened=view.facts(again, present),
        failures=run.failures,
    )
