"""The export that restores whole: a header, a line for each row, and a line that closes and checks them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from reverie.errors import InputError
from reverie.sources import limits
from reverie.sources.files import File
from reverie.sources.reader import DamageError
from reverie.store.archive import embeddings, portable, rows
from reverie.store.archive.manifest import EXPORTED
from reverie.store.archive.portable import Fields, Numbering
from reverie.store.experience import partition
from reverie.store.migrate import FORMAT
from reverie.store.transaction import Transaction

_Count = Annotated[int, Field(ge=0, lt=2**32)]
_TABLES = {*EXPORTED, embeddings.TABLE}
_encode = json.JSONEncoder(ensure_ascii=False).encode


class Header(BaseModel, strict=True):
    """`reverie_export` is the format of the store whose rows follow."""

    reverie_export: str
    key: str = Field(pattern="^[0-9a-f]{64}$")
    time_zone: str
    embedding_model: embeddings.Model | None
    last_id: _Count
    last_experience_id: _Count
    last_change: int = Field(ge=0, lt=2**62)


class _Footer(BaseModel, strict=True):
    rows: int
    sha256: str


def line_of(fields: object) -> bytes:
    return _encode(fields).encode(errors="backslashreplace")  # which is JSON's own escape for a surrogate


def lines(tx: Transaction) -> Iterator[bytes]:
    checksum, count = sha256(), 0
    for line in _content(tx):
        checksum.update(line)
        count += 1
        yield line + b"\n"
    yield line_of(_Footer(rows=count - 1, sha256=checksum.hexdigest()).model_dump()) + b"\n"


def checksum_of(tx: Transaction) -> bytes:
    """That of the export which the group would give now."""
    checksum = sha256()
    for line in _content(tx):
        checksum.update(line)
    return checksum.digest()


def _content(home: Transaction) -> Iterator[bytes]:
    tx, group = partition.reading(home), home.group
    numbering = Numbering(group, tx.group)
    header = Header(
        reverie_export=FORMAT,
        key=group.secret.hex(),
        time_zone=group.time_zone,
        embedding_model=embeddings.model_of(tx),
        last_id=group.last_id,
        last_experience_id=tx.group.last_id,
        last_change=group.last_change,
    )
    yield line_of(header.model_dump())
    for table in EXPORTED:
        for row in rows.of_table(tx, table):
            yield line_of({"table": table, "row": portable.outgoing(table, row, numbering)})
    for row in embeddings.outgoing(tx):
        yield line_of({"table": embeddings.TABLE, "row": row})


@dataclass(frozen=True)
class Archive:
    """An export whose lines are all there. `is_edited` says that they differ from those that were written."""

    file: File
    header: Header
    size: int
    checksum: bytes
    is_edited: bool

    @classmethod
    def checked(cls, file: File) -> "Archive":
        checksum, count, header, last = sha256(), 0, None, b""
        for _, line in _numbered(file):
            header = header or _header(file, line)
            checksum.update(last)
            count, last = count + 1, line
        try:
            footer = _Footer.model_validate_json(last)
        except ValidationError:
            raise damaged(file.label, "is cut short") from None
        assert header  # there was a line
        if footer.rows != count - 2:
            raise damaged(file.label, f"holds {count - 2:,} rows, where {footer.rows:,} were written")
        return cls(file, header, footer.rows, checksum.digest(), footer.sha256 != checksum.hexdigest())

    def rows(self) -> Iterator[tuple[int, str, Fields]]:
        """Each row's line number, table and fields."""
        checksum = sha256()
        for index, (number, line) in enumerate(_numbered(self.file)):
            if index <= self.size:
                checksum.update(line)
            if 0 < index <= self.size:
                match _parsed(line):
                    case {"table": str(table), "row": dict(row)} if table in _TABLES:
                        yield number, table, row
                    case _:
                        raise damaged(f"Line {number} of {self.file.label}", "is not a row of an export")
        if checksum.digest() != self.checksum:
            raise damaged(self.file.label, "changed while it was read")


def damaged(what: str, fault: str) -> InputError:
    return InputError(f"{what} {fault}, so nothing was restored: copy or export it again.")


def _header(file: File, line: bytes) -> Header:
    match _parsed(line):
        case {"reverie_export": str(version)} if version > FORMAT:
            raise InputError(
                f"{file.label} has format {version[:20]!r}, newer than this program's {FORMAT!r}: "
                "upgrade Reverie."
            )
    try:
        return Header.model_validate_json(line)
    except ValidationError:
        raise damaged(file.label, "has lost its first line, or part of it") from None


def _numbered(file: File) -> Iterator[tuple[int, bytes]]:
    try:
        for number, line in enumerate(file.lines(limits.LARGEST_DOCUMENT), 1):
            if content := line.strip():
                yield number, content
    except DamageError:
        raise damaged(file.label, "cannot be read to its end") from None


def _refuse(constant: str) -> None:
    raise ValueError(constant)


_decode = json.JSONDecoder(parse_constant=_refuse).decode


def _parsed(line: bytes) -> Any:
    try:
        return _decode(line.decode())
    except (ValueError, RecursionError):
        return None
