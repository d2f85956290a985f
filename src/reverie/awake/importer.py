"""Streams an export into the store, a batch to a transaction, and accounts for every record."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from reverie.awake.calls import Call, Requests, StoreCalls, skip_calls
from reverie.awake.ingest import Outcome
from reverie.awake.intake import Draft, Intake
from reverie.awake.repeats import ingest_once, store_calls_once
from reverie.awake.selection import Selection, key_in_source
from reverie.errors import InputError
from reverie.incoming import Deletion, Message, Record, Skipped, ToolCall
from reverie.records import ImportReport, OnProgress, Progress, Stage
from reverie.store import directory
from reverie.store.scope import Scope
from reverie.store.transaction import Group

_BATCH_MESSAGES = 4_000
_BATCH_CHARS = 4_000_000
_PROBLEMS_LISTED = 50


class Feed(Protocol):
    """An export, or a part of a live source."""

    format: str
    other_files: int
    is_silent: bool

    @property
    def progress(self) -> float: ...

    def records(self) -> Iterator[Record]: ...


def check_workspace(scope: Scope, workspace: str | None, name: str) -> None:
    """Two workspaces in one group would share people and facts, so that must be asked for."""
    with scope.whole_group().reading() as tx:
        sources = {channel.source for channel in directory.all_channels(tx)}
    kind = (workspace or "").partition(":")[0]
    if workspace and workspace not in sources and any(source.startswith(f"{kind}:") for source in sources):
        raise InputError(
            f"{name} is from another workspace than the one in the group {scope.group}: "
            "name a group with --group, a new one to keep the two apart."
        )


@dataclass
class Importer:
    scope: Scope
    name: str
    export: Feed
    selection: Selection
    on_progress: OnProgress
    store_calls: StoreCalls = skip_calls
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
            if not isinstance(record, Deletion):
                self._count_stored(record.channel.name)
        return self._finished()

    def run(self, *, keep_links: bool) -> ImportReport:
        self.take_in(keep_links=keep_links)
        return self._finished()

    def take_in(self, *, keep_links: bool) -> ImportReport:
        """Like `run`, but finding nothing is no error."""
        with self.scope.writing() as tx:
            group, intake = tx.group, Intake(tx, keep_links=keep_links)
        batch: list[Draft] = []
        calls: list[Call] = []
        requests, chars = Requests(), 0
        for record in self._selected(group):
            is_full = len(batch) + len(calls) >= _BATCH_MESSAGES or chars > _BATCH_CHARS
            if is_full and not (batch and _continues_file(record, batch[-1])):
                self._store(batch, calls)
                batch, calls, chars = [], [], 0
            if isinstance(record, Deletion):
                self.deletions.append(Deletion(intake.channel(record.channel), record.source_id))
            elif isinstance(record, ToolCall):
                calls.append(Call(record, intake.channel(record.channel), requests.behind(record)))
                chars += len(record.result)
            elif isinstance(draft := intake.draft(record), Skipped):
                self._skip(draft)
            else:
                batch.append(draft)
                requests.note(record, draft)
                chars += len(draft.text)
        self._store(batch, calls)
        return self._report

    def _selected(self, group: Group) -> Iterator[Message | ToolCall | Deletion]:
        def wanted() -> Iterator[Record]:
            return self.selection.filter(self.export.records(), group.zone)

        chosen = self.selection.choose(wanted(), group.zone) if self.selection.needs_scores else None
        taken: set[str] = set()  # channels with a chosen conversation, whose tool calls go with it
        for place, record in enumerate(wanted()):
            self._report.read += 1
            if isinstance(record, Skipped):
                self._skip(record)
            elif isinstance(record, Deletion):
                self._skip(Skipped("deleted"))
                yield record
            elif chosen is None or (isinstance(record, ToolCall) and record.channel.key in taken):
                yield record
            elif place in chosen:
                taken.add(record.channel.key)
                yield record
            else:
                self._skip(Skipped("not selected"))

    def _store(self, batch: list[Draft], calls: list[Call]) -> None:
        with self.scope.writing() as tx:
            outcomes = ingest_once(tx, batch)
            of_calls = store_calls_once(tx, calls, self.store_calls) if calls else []
        for call, fate in zip(calls, of_calls, strict=True):
            self._count(fate, call.channel.name)
        for draft, outcome in outcomes:
            if outcome is Outcome.ID_TAKEN:
                problem = (
                    f"The id {draft.source_id!r} in {draft.channel.name} belongs to a message with another "
                    'author or time: make ids unique, or give this file\'s lines a "source" of their own.'
                )
                self._skip(Skipped("id taken", problem))
            else:
                self._count(outcome, draft.channel.name)
        self.on_progress(Progress(Stage.READING, self._report.read, self.export.progress))

    def _count(self, outcome: Outcome | Skipped, channel: str) -> None:
        if isinstance(outcome, Skipped):
            self._skip(outcome)
        elif outcome is Outcome.UNCHANGED:
            self._report.unchanged += 1
        elif outcome in (Outcome.FORGOTTEN, Outcome.REPEATED):
            self._skip(Skipped(outcome.value))
        else:
            self._report.edited += outcome is Outcome.EDITED
            self._count_stored(channel)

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
            raise InputError(f"{self.name} holds no messages that can be imported. {detail}")
        report.channels = dict(Counter(report.channels).most_common())
        return report


def _continues_file(record: Message | ToolCall | Deletion, last: Draft) -> bool:
    """Whether a note has moved shows only in the whole of it, so no batch ends inside one."""
    channel = record.channel
    return bool(channel.files_seen) and key_in_source(channel.key) == key_in_source(last.channel.key)
