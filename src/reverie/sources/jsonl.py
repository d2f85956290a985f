"""Reverie's own format: JSON Lines, a message a line."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from reverie.incoming import Record
from reverie.sources.files import File
from reverie.sources.parsing import parse_json
from reverie.sources.reader import DamageError, Options, Reader
from reverie.sources.rows import Rows

_OBJECT = re.compile(rb'^[ \t]*\{[ \t]*"', re.MULTILINE)
_ARRAY = re.compile(rb"\s*\[\s*\{")
_TEXT_FIELD = re.compile(rb'"text"\s*:')
_WHOLE_EXPORT = re.compile(rb'^\{ ?(?:"reverie_export":|"table": ?"\w+", ?"row":)', re.MULTILINE)
_MAY_STATE_ACCESS = re.compile(rb'"(?:private|members)"')


def claims(file: File, head: bytes) -> bool:
    """Under the format's own extension the first lines may be damaged, and are then reported as such."""
    if file.suffix in (".jsonl", ".ndjson"):
        return bool(_OBJECT.search(head)) and not _ARRAY.match(head)
    return bool(_OBJECT.match(head.lstrip()) and _TEXT_FIELD.search(head))


def is_whole_export(head: bytes) -> bool:
    """What `reverie export` writes, even if its first line is lost. It is restored, and not read here."""
    return bool(_WHOLE_EXPORT.search(head))


def is_array(head: bytes) -> bool:
    return bool(_ARRAY.match(head) and _TEXT_FIELD.search(head))


def reader(files: Sequence[File], options: Options) -> Reader:
    rows = Rows("jsonl")
    for file in files:
        with suppress(DamageError):  # `_records` reports all damage
            for line in filter(_MAY_STATE_ACCESS.search, file.lines()):
                with suppress(DamageError):
                    rows.note_access(parse_json(line, file.label))
    return Reader.of_each("jsonl", files, partial(_records, rows))


def _records(rows: Rows, file: File) -> Iterator[Record]:
    if is_whole_export(file.head()):
        raise DamageError("is an export of a whole group: import it by itself")
    for number, line in enumerate(file.lines(), 1):
        if line and not line.isspace():
            try:
                yield rows.record(parse_json(line, file.label))
            except DamageError as damage:
                yield damage.skipped(f"Line {number} of {file.label}")
