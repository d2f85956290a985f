"""Streams an export into the store, a batch to a transaction, and accounts for every record."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from reverie.awake.ingest import Outcome, ingest
from reverie.awake.intake import Draft, Intake
from reverie.awake.selection import Selection
from reverie.errors import InputError
from reverie.incoming import Deletion, Message, Record, Skipped, ToolCall
from reverie.records import ImportReport, Progress, Stage
from reverie.sources import Export
from reverie.store import directory
from reverie.store.scope import Scope
from reverie.store.transaction import Group

_BATCH_MESSAGES = 4_000
_BATCH_CHARS = 4_000_000
_PROBLEMS_LISTED = 50


@dataclass
class Importer:
    scope: Scope
    path: Path
    export: Export
    selection: Selection
    on_progress: Callable[[Progress], None]
    deletions: list[Deletion] = field(init=False, default_factory=list)  # for the caller to carry out
    _report: ImportReport = field(init=False)
    _damaged: int = field(init=False, default=0)

    def __post_init__(self) -> None:
        self._report = ImportReport(self.export.format, other_files=self.export.other_files)

    def preview(self) -> ImportReport:
        with self.scope.reading() as tx:
            group = tx.group
        self._report.preview = True
        for record in self._selected(group):
            if isinstance(record, Message):
                self._count_stored(record.channel.name)
        return self._finished()

    def check_workspace(self) -> None:
        """Two workspaces in one group would share people and facts, so that must be asked for."""
        with self.scope.whole_group().reading() as tx:
            sources = {channel.source for channel in directory.all_channels(tx)}
        workspace = self.export.workspace
        if (
            workspace
            and workspace not in sources
            and any(s.startswith(f"{workspace.partition(':')[0]}:") for s in sources)
        ):
            raise InputError(
                f"{self.path} is from another workspace than the one in the group {self.scope.group}: "
                "name a group with --group, a new one to keep the two apart."
            )

    def run(self, *, keep_links: bool) -> ImportReport:
        with self.scope.writing() as tx:
            group, intake = tx.group, Intake(tx, keep_links=keep_links)
        batch: list[Draft] = []
        chars = 0
        for record in self._selected(group):
            if isinstance(record, Deletion):
                self.deletions.append(Deletion(intake.channel(record.channel), record.source_id))
            elif isinstance(draft := intake.draft(record), Skipped):
                self._skip(draft)
            else:
                batch.append(draft)
                chars += len(draft.text)
            if len(batch) == _BATCH_MESSAGES or chars > _BATCH_CHARS:
                self._store(batch)
                batch, chars = [], 0
        self._store(batch)
        return self._finished()

    def _selected(self, group: Group) -> Iterator[Message | Deletion]:
        def wanted() -> Iterator[Record]:
            return self.selection.filter(self.export.records(), group.zone)

        chosen = self.selection.choose(wanted(), group.zone) if self.selection.needs_scores else None
        for place, record in enumerate(wanted()):
            self._report.read += 1
            if isinstance(record, Skipped):
                self._skip(record)
            elif isinstance(record, ToolCall):
                self._skip(Skipped("tool call"))
            elif isinstance(record, Deletion):
                self._skip(Skipped("deleted"))
                yield record
            elif chosen is None or place in chosen:
                yield record
            else:
                self._skip(Skipped("not selected"))

    def _store(self, batch: list[Draft]) -> None:
        with self.scope.writing() as tx:
            outcomes = ingest(tx, batch)
        for draft, outcome in outcomes:
            if outcome is Outcome.UNCHANGED:
                self._report.unchanged += 1
            elif outcome is Outcome.FORGOTTEN:
                self._skip(Skipped("forgotten"))
            elif outcome is Outcome.ID_TAKEN:
                problem = (
                    f"The id {draft.source_id!r} in {draft.channel.name} belongs to a message with another author "
                    'or time: make ids unique, or give this file\'s lines a "source" of their own.'
                )
                self._skip(Skipped("id taken", problem))
            else:
                self._report.edited += outcome is Outcome.EDITED
                self._count_stored(draft.channel.name)
        self.on_progress(Progress(Stage.READING, self._report.read, self.export.progress))

    def _count_stored(self, channel: str) -> None:
        self._report.stored += 1
        self._report.channels[channel] = self._report.channels.get(channel, 0) + 1

    def _skip(self, skipped: Skipped) -> None:
        report = self._report
        report.skipped[skipped.reason] = report.skipped.get(skipped.reason, 0) + 1
        if skipped.problem:
            self._damaged += 1
            if len(report.problems) < _PROBLEMS_LISTED:
                report.problems.append(skipped.problem)

    def _finished(self) -> ImportReport:
        report = self._report
        if report.read == self._damaged or self.export.is_silent:
            detail = report.problems[0] if report.problems else "Check that the export is complete."
            raise InputError(f"{self.path} holds no messages that can be imported. {detail}")
        report.channels = dict(Counter(report.channels).most_common())
        return report
