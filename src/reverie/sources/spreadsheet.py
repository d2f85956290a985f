"""CSV with a header row that names a column of text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from reverie.incoming import Record
from reverie.sources import limits
from reverie.sources.files import NOT_UTF8, ChunkStream, File
from reverie.sources.reader import DamageError, Options, Reader
from reverie.sources.rows import Rows
from reverie.sources.written_dates import DateColumn

# Each field's headings, the preferred one first.
_HEADINGS = {
    "text": ("text", "message", "content", "body", "comment", "utterance", "message text"),
    "author": ("author", "speaker", "sender", "from", "user name", "username", "user", "name"),
    "at": ("at", "timestamp", "datetime", "date time", "created at", "sent at", "date", "time"),
    "time": ("time",),
    "channel": ("channel", "channel name", "room"),
    "thread": ("thread", "thread id", "conversation id"),
    "id": ("id", "message id"),
    **{field: (field,) for field in ("url", "source", "origin", "private", "members")},
}
_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 20
_UNDECODED = re.compile("[\udc80-\udcff]")


class _Header(NamedTuple):
    line: int
    delimiter: str
    width: int
    columns: dict[str, int]


def claims(file: File, head: bytes) -> bool:
    if file.suffix in (".csv", ".tsv"):
        return True
    header = _header(head.split(b"\n", 1)[0])
    return bool(header and len(header.columns) > 1 and header.delimiter != "|")  # that is a Markdown table


def reader(files: Sequence[File], options: Options) -> Reader:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LONGEST_LINE))
    rows = Rows("csv")
    dates = {file: DateColumn() for file in files}
    for file in files:
        with suppress(DamageError):  # `_records` reports all damage
            for _, fields in _rows(file):
                if isinstance(fields, dict):
                    dates[file].note(fields.get("at", ""))
                    if "private" in fields or "members" in fields:
                        rows.note_access(fields)
    return Reader.of_each("csv", files, partial(_records, rows, dates))


def _records(rows: Rows, dates: dict[File, DateColumn], file: File) -> Iterator[Record]:
    for line, fields in _rows(file):
        try:
            if isinstance(fields, DamageError):
                raise fields
            yield rows.record({**fields, "at": dates[file].read(fields.get("at", ""))})
        except DamageError as damage:
            yield damage.skipped(f"Line {line} of {file.label}")


def _rows(file: File) -> Iterator[tuple[int, dict[str, Any] | DamageError]]:
    header = _header(head := file.head())
    if header is None:
        names = ", ".join(_HEADINGS["text"][:4])
        raise DamageError(
            NOT_UTF8 if b"\0" in head else f"has no column of text: head one with any of {names}"
        )
    content = io.BufferedReader(ChunkStream(file.chunks()))
    lines = islice(_lines(io.TextIOWrapper(content, "utf-8", "surrogateescape")), header.line, None)
    table = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    line = header.line + 1
    try:
        for cells in table:
            if any(map(str.strip, cells)) and _columns(cells[: header.width]) != header.columns:
                yield line, _fields(cells, header, file)
            line = header.line + table.line_num + 1
    except csv.Error:
        # Where the next row starts cannot be known.
        raise DamageError(
            f"has a stray or unclosed quotation mark in the row at line {line}, and was read no further: "
            "put that cell in quotes, and double the ones inside it"
        ) from None


def _lines(stream: io.TextIOWrapper) -> Iterator[str]:
    while line := stream.readline(limits.LONGEST_LINE):
        if len(line) == limits.LONGEST_LINE:
            raise DamageError(f"has a line longer than {limits.LONGEST_LINE // limits.MIB} MiB: remove it")
        yield line.replace("\0", "")


def _fields(cells: list[str], header: _Header, file: File) -> dict[str, Any] | DamageError:
    if any(map(str.strip, cells[header.width :])):
        return DamageError(
            f"has more cells than the header: put text that holds {header.delimiter!r} in quotes"
        )
    fields: dict[str, Any] = {"text": "", "channel": file.stem}
    for field, column in header.columns.items():
        if column < len(cells) and (cell := cells[column].strip()):
            if _UNDECODED.search(cell):
                return DamageError(NOT_UTF8)
            fields[field] = cell
    if "time" in fields and "at" in fields:
        fields["at"] += f" {fields['time']}"
    if "members" in fields:
        fields["members"] = re.split("[,;]", fields["members"])
    return fields


def _header(head: bytes) -> _Header | None:
    """The line near the top that names most fields. A title or a spreadsheet's `sep=` may precede it."""
    lines = head.splitlines()[:_LINES_ABOVE_HEADER]
    candidates = []
    for number, line in enumerate(lines, 1):
        for delimiter in _DELIMITERS:
            text = line[:4096].decode(errors="replace")
            cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
            if "text" in (columns := _columns(cells)):
                candidates.append(_Header(number, delimiter, len(cells), columns))
    return max(candidates, key=lambda header: (len(header.columns), header.width), default=None)


def _columns(cells: Iterable[str]) -> dict[str, int]:
    names = {" ".join(cell[:40].casefold().replace("_", " ").split()): n for n, cell in enumerate(cells)}
    if names.keys().isdisjoint(_HEADINGS["text"]):
        return {}
    columns = {
        field: names[heading]
        for field, headings in _HEADINGS.items()
        for heading in reversed(headings)
        if heading in names
    }
    if names.get("date", -1) != columns.get("at"):  # only a column of dates needs one of times
        columns.pop("time", None)
    return columns
