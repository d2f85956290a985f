"""Writes what a reader may see, from one snapshot, in one of three formats."""

import gzip
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from reverie import moments
from reverie.archive import files, markdown, whole
from reverie.errors import InputError, NotFoundError
from reverie.graph import entities, reports
from reverie.graph.view import GraphView
from reverie.ontology import DEFAULT_ONTOLOGY
from reverie.records import ExportReport
from reverie.serialise import jsonable
from reverie.store.archive import rows
from reverie.store.archive.rows import Said
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction

_BY_SUFFIX = {".md": "markdown", ".json": "graph"}
_COMPRESSION = 4  # more takes twice the time to save a tenth
_CLAIMED = ("subject", "predicate", "object", "subject_type", "object_type", "ends", "reason")


def export(
    scope: Scope, to: str | os.PathLike[str] | BinaryIO, format_name: str | None, *, overwrite: bool
) -> ExportReport:
    if not isinstance(to, str | os.PathLike):
        return _write(scope, format_name or "jsonl", to, None)
    path = files.named(to)
    name = path.name.lower()
    format_name = format_name or _BY_SUFFIX.get(Path(name.removesuffix(".gz")).suffix, "jsonl")
    with (
        files.replacing(path, scope.database.path, overwrite=overwrite) as draft,
        draft.open("wb") as file,
        gzip.GzipFile("", "wb", _COMPRESSION, file) if name.endswith(".gz") else nullcontext(file) as stream,
    ):
        return _write(scope, format_name, stream, str(path))


def _write(
    scope: Scope, format_name: str, stream: BinaryIO | gzip.GzipFile, path: str | None
) -> ExportReport:
    is_whole = format_name == "jsonl" and scope.reader is None
    writers: dict[str, Callable[[Transaction], Iterable[bytes]]] = {
        "jsonl": whole.lines if is_whole else _messages,
        "markdown": lambda tx: markdown.document(scope, tx),
        "graph": _graph,
    }
    if format_name not in writers:
        raise InputError(f"{format_name[:80]!r} is not a format: use {', '.join(writers)}.")
    with scope.reading() as tx:
        if tx.group.id < 0:
            raise NotFoundError(f"The group {scope.group} holds nothing to export: check --group.")
        size = sum(map(stream.write, writers[format_name](tx)))
    return ExportReport(format_name, path, size, restores_whole=is_whole)


def _messages(tx: Transaction) -> Iterator[bytes]:
    """Reverie's plain input. All else is tied to the group's key, which is not a reader's to have."""
    for said in rows.conversations(tx):
        fields = {
            "source": said.source,
            "channel": said.channel,
            "private": said.private,
            "id": said.source_id,
            "thread": said.thread,
            "author": said.author,
            "at": jsonable(moments.to_datetime(said.at)),
            "origin": said.origin,
            "url": said.url,
            "text": said.text,
            "assertions": [_assertion(said, claim) for claim in said.claims or () if _is_built_in(claim)],
        }
        yield whole.line_of({name: value for name, value in fields.items() if value}) + b"\n"


def _is_built_in(claim: dict[str, Any]) -> bool:
    """A group that lacks this one's types would refuse the message along with its relation."""
    return not DEFAULT_ONTOLOGY.validate_edge(claim["predicate"], claim["subject_type"], claim["object_type"])


def _assertion(said: Said, claim: dict[str, Any]) -> dict[str, Any]:
    return {
        **{name: claim[name] for name in _CLAIMED},
        "quote": said.text[claim["start"] :][: claim["length"]],
        "at": jsonable(moments.to_datetime(claim["at"])),
    }


def _graph(tx: Transaction) -> Iterator[bytes]:
    view = GraphView(tx)
    graph = {
        "entities": entities.listed(view, None),
        "facts": reports.facts(view, moments.now(), history=True, about=None, predicate=None),
    }
    yield whole.line_of(jsonable(graph)) + b"\n"
