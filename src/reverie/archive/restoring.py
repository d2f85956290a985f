"""Restores an export into an empty group, in one transaction."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from reverie import moments
from reverie.archive import proofreading, whole
from reverie.archive.whole import Archive, damaged
from reverie.awake.ingest import passages_of
from reverie.awake.selection import Selection
from reverie.errors import InputError
from reverie.experience import indexing
from reverie.language.redaction import Redactor
from reverie.language.redaction.values import redact_within
from reverie.language.text import storable
from reverie.records import ImportReport, OnProgress, Progress, Stage
from reverie.sources.files import File, open_files
from reverie.sources.jsonl import is_whole_export
from reverie.sources.reader import DamageError
from reverie.store import changes, corrections, episodes, messages, passages
from reverie.store.archive import embeddings, portable, rows
from reverie.store.archive.manifest import EXPORTED
from reverie.store.archive.portable import Fields, Numbering, RowError
from reverie.store.changes import Consumer
from reverie.store.experience import nodes, partition
from reverie.store.experience.partition import Partition
from reverie.store.scale import following
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction

FORMAT_NAME = "reverie export"

_BATCH_ROWS = 4_000
_BATCH_CHARS = 4_000_000
_MALFORMED = (AttributeError, KeyError, TypeError)

_Line = tuple[int, str, Fields]


@contextmanager
def open_archive(path: Path) -> Iterator[Archive | None]:
    """None for anything but one file that `reverie export` wrote."""
    if path.is_dir():
        yield None
        return
    with open_files(path) as files:
        try:
            is_ours = len(files.all) == 1 and _is_export(files.all[0])
        except DamageError:  # which the readers of other formats report
            is_ours = False
        yield Archive.checked(files.all[0]) if is_ours else None


def _is_export(file: File) -> bool:
    """A note or an e-mail may quote an export's lines, but does not open with one."""
    head = file.head()
    return is_whole_export(head) and (file.suffix in (".jsonl", ".ndjson") or head.lstrip().startswith(b"{"))


def restore(
    scope: Scope,
    archive: Archive,
    selection: Selection,
    on_progress: OnProgress,
    *,
    preview: bool,
) -> ImportReport:
    name = archive.file.label
    if scope.reader is not None:
        raise InputError(
            f"{name} holds a whole group, which a reader cannot restore: import it as the owner."
        )
    narrowing = (selection.channels, selection.since, selection.skip_deactivated, selection.needs_scores)
    if any(narrowing) or selection.private_to:
        raise InputError(f"{name} restores whole: leave out the options that choose among its messages.")
    with scope.reading() if preview else scope.writing() as tx:
        if not rows.is_empty(partition.reading(tx)):
            _require_restored(tx, archive)
            count = sum(_tally(archive.rows()).values())
            return ImportReport(FORMAT_NAME, read=count, unchanged=count, preview=preview)
        if preview:
            channels = _tally(archive.rows())
        else:
            with partition.writing(tx) as recorded:
                channels = _Restoration(recorded, archive).run(on_progress)
            if archive.is_edited and not proofreading.is_readable(scope, tx):
                raise damaged(name, "was edited, and has a value of the wrong shape")
    count = sum(channels.values())
    report = ImportReport(FORMAT_NAME, read=count, stored=count, channels=channels, preview=preview)
    if archive.is_edited:
        report.problems.append(
            f"{name} was changed after it was exported, so its text is redacted and read again: "
            "if nobody edited it, it is damaged, and another copy should be restored."
        )
    return report


def _require_restored(tx: Transaction, archive: Archive) -> None:
    """The group must have been restored from this export, or still be what it was exported from."""
    shares_history = tx.group.secret.hex() == archive.header.key
    if shares_history and (
        messages.forgotten_among(tx, [archive.checksum]) or whole.checksum_of(tx) == archive.checksum
    ):
        return
    holding = "another state of the same memory" if shares_history else "other data"
    raise InputError(
        f"{archive.file.label} restores only into an empty group, and {tx.group.name} holds {holding}: "
        "name a new group with --group."
    )


def _tally(lines: Iterator[_Line]) -> dict[str, int]:
    """Messages by channel."""
    names, counts = {}, Counter[str]()
    for _, table, row in lines:
        if table == "channels":
            names[str(row.get("id"))] = str(row.get("name"))
        elif table == "messages":
            counts[names.get(str(row.get("channel_id")), "")] += 1
    return dict(counts.most_common())


class _Restoration:
    def __init__(self, tx: Partition, archive: Archive) -> None:
        self._tx, self._home = tx, tx.home
        self._archive = archive
        self._numbering = Numbering(tx.home.group, tx.group)
        # Links were trimmed at import, unless they were meant to be kept.
        self._redactor = Redactor(bytes.fromhex(archive.header.key), keep_links=True)
        self._line = 1

    def run(self, on_progress: OnProgress) -> dict[str, int]:
        self._take_over_group()
        try:
            channels = _tally(self._stored(on_progress))
        except RowError as fault:
            raise damaged(f"Line {self._line} of {self._archive.file.label}", str(fault)) from None
        if rows.have_loose_ends(self._home):
            raise damaged(self._archive.file.label, "has a message without its channel or episode")
        self._check_ontology()
        group = self._home.group
        followers = [Consumer.VECTORS] if group.vector_count < group.passage_count else []
        followers += [Consumer.SLEEP] if self._archive.is_edited else []
        if followers:
            changes.record(self._home, followers, episodes.end_times(self._home))
        following.announce(self._home, following.COPIES)
        following.announce(self._tx, following.COPIES)
        messages.mark_forgotten(self._home, [self._archive.checksum])  # not to be imported again
        return channels

    def _take_over_group(self) -> None:
        """Counters only ever rise, so that other processes notice."""
        header, group = self._archive.header, self._home.group
        try:
            moments.zone_named(header.time_zone)
        except InputError:
            raise damaged(self._archive.file.label, "names an unknown time zone") from None
        group.secret, group.time_zone = bytes.fromhex(header.key), header.time_zone
        group.last_id = max(group.last_id, header.last_id)
        group.last_change = max(group.last_change, header.last_change)
        group.people_revision += 1
        self._tx.group.last_id = max(self._tx.group.last_id, header.last_experience_id)

    def _check_ontology(self) -> None:
        try:
            corrections.ontology(self._home)
        except _MALFORMED:
            raise damaged(self._archive.file.label, "has a malformed type or predicate") from None

    def _stored(self, on_progress: OnProgress) -> Iterator[_Line]:
        """Passes on each line, fit to store, and stores them in batches."""
        for table, lines in groupby(self._archive.rows(), itemgetter(1)):
            batch: list[Fields] = []
            chars = 0
            for self._line, _, given in lines:
                batch.append(row := self._admitted(table, given))
                yield self._line, table, row
                chars += len(str(row.get("text") or row.get("content")))
                if len(batch) == _BATCH_ROWS or chars > _BATCH_CHARS:
                    self._store(table, batch)
                    batch, chars = [], 0
                    on_progress(Progress(Stage.READING, self._line, min(self._line / self._archive.size, 1)))
            self._store(table, batch)

    def _admitted(self, table: str, row: Fields) -> Fields:
        if table == embeddings.TABLE:
            return row
        if self._archive.is_edited:
            row = self._redacted(row, EXPORTED[table].keys)
        return portable.incoming(table, row, self._numbering)

    def _store(self, table: str, batch: list[Fields]) -> None:
        if table == embeddings.TABLE:
            if (model := self._archive.header.embedding_model) and not self._archive.is_edited:
                embeddings.add(self._tx, batch, model)
            return
        rows.add(self._home, table, batch)
        if table == "messages":
            cut = (passages_of(row["id"], row["text"], row["origin"]) for row in batch)
            passages.add(self._home, [passage for each in cut for passage in each])
        elif table == "experience":
            stored = nodes.by_id(self._tx, (row["id"] for row in batch))
            try:
                indexing.index(self._tx, list(stored.values()))
            except _MALFORMED:
                raise RowError("ends a run of experience of which one piece is malformed") from None

    def _redacted(self, value: Any, keys: Collection[str], name: str = "") -> Any:
        """Only an edited export needs this: all that a store holds was redacted on its way in."""
        if name == "properties":
            return redact_within(value, self._redact)
        if isinstance(value, dict):
            return {field: self._redacted(item, keys, field) for field, item in value.items()}
        if isinstance(value, list):
            return [self._redacted(item, keys, name) for item in value]
        if not isinstance(value, str):
            return value
        return storable(value) if name in (*keys, "mark") else self._redact(value)

    def _redact(self, text: str) -> str:
        return self._redactor.redact(storable(text))
