"""The sleep cycle: works through the episodes that were waiting when it began, a batch to a transaction."""

from collections.abc import Collection, Sequence

from reverie import moments
from reverie.graph.view import GraphView
from reverie.models.chat import ChatModel
from reverie.models.companies import CompanyDirectory
from reverie.records import OnProgress, Progress, SleepRun, Stage, quietly
from reverie.settings import Settings
from reverie.sleep import consolidate, enrichment, findings
from reverie.store import assertions, changes, nodes, runs
from reverie.store.changes import Change, Consumer
from reverie.store.runs import StoredRun
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction, chunks

_EPISODES_AT_ONCE = 256
_MOST_FAILURES = 50
_SHARE_FOR_NAMES = 10  # one call in so many is kept for them, however long the backlog of episodes


class Sleeper:
    def __init__(self, scope: Scope, settings: Settings, model: ChatModel | None) -> None:
        self._scope = scope.whole_group()
        self._model = model
        self._budget = settings.chat_calls_per_sleep
        self._companies = CompanyDirectory(settings) if settings.crustdata_api_key else None

    def run(self, on_progress: OnProgress) -> StoredRun:
        """A whole sleep: the only time that a language model reads episodes, or companies are looked up."""
        run = StoredRun(moments.now())
        if self._model:
            self._consolidate_with(self._model, run, on_progress)
        else:
            self._consolidate(run, on_progress)
        enrichment.refresh(self._scope, self._companies, run.failures)
        self._finish(run)
        return run

    def catch_up(self, episode_ids: Collection[int]) -> None:
        """A run over these episodes alone, which asks nothing of any server."""
        run = StoredRun(moments.now())
        self._consolidate(run, quietly, episode_ids)
        if run.id:  # or one faulty episode would add a run to every question
            self._finish(run)

    def _finish(self, run: StoredRun) -> None:
        run.finished_at = moments.now()
        if run.id or run.failures:
            with self._scope.writing() as tx:
                runs.save(tx, run)

    def _consolidate_with(self, model: ChatModel, run: StoredRun, on_progress: OnProgress) -> None:
        from reverie.sleep.llm.aliases import judge_names  # late: most processes never get here
        from reverie.sleep.llm.calls import Caller
        from reverie.sleep.llm.reading import read_episodes

        kept = self._budget // _SHARE_FOR_NAMES
        caller = Caller(model, self._budget - kept, run.failures)
        read_episodes(self._scope, caller, on_progress)
        self._consolidate(run, on_progress)
        caller.left += kept
        if renamed := judge_names(self._scope, caller):
            counted = run.episodes
            self._consolidate(run, on_progress, renamed)
            run.episodes = counted or run.episodes

    def _consolidate(
        self, run: StoredRun, on_progress: OnProgress, only: Collection[int] | None = None
    ) -> None:
        """An episode that changes meanwhile stays waiting, as does all that a crash leaves undone."""
        with self._scope.reading() as tx:
            waiting = changes.waiting(tx, Consumer.SLEEP, among=only)
            people = changes.waiting(tx, Consumer.NAMES)
        for batch in chunks(people):
            with self._scope.writing() as tx:
                run.diff.extend(consolidate.directory_changes(tx, changes.settle(tx, Consumer.NAMES, batch)))
        for number, batch in enumerate(chunks(reversed(waiting), _EPISODES_AT_ONCE)):
            on_progress(Progress(Stage.SLEEPING, run.episodes, number * _EPISODES_AT_ONCE / len(waiting)))
            self._sleep_on(batch, run)

    def _sleep_on(self, batch: Sequence[Change], run: StoredRun) -> None:
        with self._scope.reading() as tx:
            material = findings.load(tx, [change.item_id for change in batch])
        found = findings.read(material)
        failed = {episode_id: each.failure for episode_id, each in found.items() if each.failure}
        run.failures += [
            f"Extraction raised {failure} on episode {episode_id}, which waits for the next sleep: "
            'the "reverie" logger has the traceback at DEBUG level.'
            for episode_id, failure in failed.items()
        ][: max(0, _MOST_FAILURES - len(run.failures))]
        if not (batch := [change for change in batch if change.item_id not in failed]):
            return
        with self._scope.writing() as tx:
            settled = changes.settle(tx, Consumer.SLEEP, batch)
            found = {episode_id: found[episode_id] for episode_id in found if episode_id in settled}
            run.diff.extend(consolidate.episodes(tx, settled, found))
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
