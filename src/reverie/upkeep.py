"""Brings what is derived from a group's messages and experience up to date: vectors, facts and copies."""

from dataclasses import dataclass, replace

from reverie import copies, moments
from reverie.awake.embedding import Embedder
from reverie.experience import Agent
from reverie.records import ImportReport, OnProgress, SleepRun, StoredMessage
from reverie.sleep import cycle
from reverie.store import changes, episodes
from reverie.store.changes import Consumer
from reverie.store.scope import Scope


@dataclass(frozen=True)
class Upkeep:
    scope: Scope
    embedder: Embedder
    sleeper: cycle.Sleeper
    agent: Agent

    def after_write(self, message: StoredMessage, *, extract: bool, embed: bool) -> StoredMessage:
        if extract:
            self.sleeper.catch_up([message.episode_id])
        if embed:
            self.embedder.catch_up_if_possible(only=[message.episode_id])
        return message

    def after_import(self, report: ImportReport, on_progress: OnProgress) -> ImportReport:
        """A model that is down fails nothing: the report has a notice."""
        report.embedded, report.notice = self.embedder.catch_up_if_possible(on_progress)
        report.embedded += self.agent.embedder.catch_up_if_possible(on_progress)[0]
        copies.catch_up(self.scope)
        return report

    def embed(self, on_progress: OnProgress) -> int:
        embedded = self.embedder.catch_up(on_progress) + self.agent.embedder.catch_up(on_progress)
        copies.catch_up(self.scope)
        return embedded

    def reindex(self, on_progress: OnProgress) -> int:
        self.embedder.switch_model()
        self.agent.embedder.switch_model()
        return self.embed(on_progress)

    def sync_copies(self, *, rebuild: bool, detach: str | None) -> list[copies.Copy]:
        if detach:
            copies.detach(self.scope, detach)
        return copies.catch_up(self.scope, verify=True, rebuild=rebuild)

    def sleep(self, on_progress: OnProgress, now: moments.When | None, *, purge_dormant: bool) -> SleepRun:
        aged = self.agent.consolidate(purge_dormant=purge_dormant, now=now)  # and finishes any scrub
        run = self.sleeper.run(on_progress)
        copies.catch_up(self.scope, verify=True)
        with self.scope.reading() as tx:
            return replace(cycle.describe(tx, run), experience=aged)

    def set_time_zone(self, name: str) -> None:
        """Every episode then waits for sleep, since its dates may read differently."""
        zone = moments.zone_named(name)
        with self.scope.whole_group().writing() as tx:
            if tx.group.zone != zone:
                tx.group.time_zone = name
                changes.record(tx, [Consumer.SLEEP], episodes.end_times(tx))
