"""Reverie's own format: JSON Lines, a message a line."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import Annotated

from pydantic import BeforeValidator, PlainValidator, StringConstraints

from reverie.incoming import Channel, Message, Origin, Person, Record
from reverie.sources.files import File, Files
from reverie.sources.parsing import Shape, checked, parse_json
from reverie.sources.reader import EMPTY, DamageError

_OBJECT_ON_ONE_LINE = re.compile(rb'^(?:\xef\xbb\xbf)?[ \t]*\{[ \t]*"', re.MULTILINE)
_ARRAY = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[")
_MAY_STATE_ACCESS = re.compile(rb'"(?:private|members)"')
_EARLIEST_UNIX_TIME = 10**8  # 1973: a smaller number is more likely a year, or a date such as 20260203


def _moment(value: object) -> datetime | None:
    if value is None or value == "":
        return None
    try:
        if isinstance(value, str):
            return datetime.fromisoformat(value.strip())
        if isinstance(value, int | float) and value >= _EARLIEST_UNIX_TIME:
            return datetime.fromtimestamp(value, UTC)
    except (ValueError, OverflowError, OSError):
        pass
    raise ValueError("should be an ISO 8601 time such as 2026-02-03T10:15:00Z, or a number of Unix seconds")


_Name = Annotated[str, StringConstraints(strip_whitespace=True)]
_Moment = Annotated[datetime | None, PlainValidator(_moment)]


class _Place(Shape):
    source: _Name | None = None
    channel: _Name | None = None
    private: bool | None = None
    members: list[_Name] | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.source or "jsonl", self.channel or "general"


class _Line(_Place):
    text: str | None
    id: _Name | None = None
    thread: _Name | None = None
    author: _Name | None = None
    at: _Moment = None
    edited_at: _Moment = None
    origin: Annotated[Origin | None, BeforeValidator(lambda origin: origin or None)] = None
    url: _Name | None = None


def recognise(files: Files) -> "JsonLinesReader | None":
    if len(files.all) != 1:
        return None
    head = files.all[0].head()
    if _OBJECT_ON_ONE_LINE.search(head) and not _ARRAY.match(head):
        return JsonLinesReader(files.all[0])
    return None


class JsonLinesReader:
    format = "jsonl"
    workspace = None

    def __init__(self, file: File) -> None:
        self.message_files = (file,)
        self._file = file
        self._private: set[tuple[str, str]] = set()
        self._members: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self._person = cache(lambda name: Person(name, name))
        self._channel = cache(self._new_channel)
        self._note_access()

    def records(self) -> Iterator[Record]:
        number = 0
        try:
            for number, line in enumerate(self._file.lines(), 1):
                if line and not line.isspace():
                    yield self._record(line, number)
        except DamageError as damage:
            yield damage.skipped(f"After line {number}, {self._file.label}")

    def _note_access(self) -> None:
        """Look ahead, so that a channel is private from its first line even if only its last says so."""
        with suppress(DamageError):  # `records` reports all damage
            for line in filter(_MAY_STATE_ACCESS.search, self._file.lines()):
                with suppress(DamageError):
                    place = checked(_Place, parse_json(line, self._file.label))
                    self._members[place.key].update(filter(None, place.members or ()))
                    if place.private:
                        self._private.add(place.key)

    def _new_channel(self, key: tuple[str, str]) -> Channel:
        source, name = key
        members = tuple(map(self._person, sorted(self._members.get(key, ()))))
        return Channel(source, name, name, key in self._private, members)

    def _record(self, content: bytes, number: int) -> Record:
        try:
            line = checked(_Line, parse_json(content, self._file.label))
        except DamageError as damage:
            return damage.skipped(f"Line {number} of {self._file.label}")
        if not line.text or line.text.isspace():
            return EMPTY
        return Message(
            self._channel(line.key),
            line.text,
            source_id=line.id or None,
            author=self._person(line.author) if line.author else None,
            at=line.at,
            thread=line.thread or None,
            origin=line.origin or Origin.PERSON,
            edited_at=line.edited_at,
            url=line.url or None,
        )
