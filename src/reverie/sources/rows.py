"""Messages as rows of named fields, which JSON Lines and CSV both are."""

import unicodedata
from collections import defaultdict
from contextlib import suppress
from functools import cache, partial
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, StringConstraints

from reverie.incoming import Channel, Message, Origin, Record, Relation
from reverie.sources.keys import person_called
from reverie.sources.parsing import Shape, checked
from reverie.sources.reader import EMPTY, DamageError
from reverie.sources.times import Time

_Name = Annotated[str, StringConstraints(strip_whitespace=True)]
# A Mac may write "ë" as two characters, which must not make a second person or channel.
_Title = Annotated[_Name, AfterValidator(partial(unicodedata.normalize, "NFC"))]


class _Assertion(Shape):
    subject: _Name
    predicate: _Name
    object: _Name
    subject_type: _Name | None = None
    object_type: _Name | None = None
    ends: bool = False
    reason: _Name | None = None
    quote: _Name | None = None
    at: Time = None


class _Place(Shape):
    source: _Name | None = None
    channel: _Title | None = None
    private: bool | None = None
    members: list[_Title] | None = None


class _Row(_Place):
    text: str | None
    id: _Name | None = None
    thread: _Name | None = None
    author: _Title | None = None
    at: Time = None
    edited_at: Time = None
    origin: Annotated[Origin | None, BeforeValidator(lambda origin: origin or None)] = None
    url: _Name | None = None
    assertions: list[_Assertion] | None = None


class Rows:
    def __init__(self, default_source: str) -> None:
        self._default_source = default_source
        self._private: set[tuple[str, str]] = set()
        self._members: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self._person = cache(person_called)
        self._channel = cache(self._new_channel)

    def note_access(self, fields: object) -> None:
        """Called ahead of `record`, so that a channel is private from its first row if any row says so."""
        with suppress(DamageError):  # `record` reports all damage
            place = checked(_Place, fields)
            self._members[self._key(place)].update(filter(None, place.members or ()))
            if place.private:
                self._private.add(self._key(place))

    def record(self, fields: object) -> Record:
        row = checked(_Row, fields)
        if not row.text or row.text.isspace():
            return EMPTY
        return Message(
            self._channel(self._key(row)),
            row.text,
            source_id=row.id or None,
            author=self._person(row.author) if row.author else None,
            at=row.at,
            thread=row.thread or None,
            origin=row.origin or Origin.PERSON,
            edited_at=row.edited_at,
            url=row.url or None,
            relations=tuple(Relation(**dict(each)) for each in row.assertions) if row.assertions else (),
        )

    def _key(self, place: _Place) -> tuple[str, str]:
        return place.source or self._default_source, place.channel or "general"

    def _new_channel(self, key: tuple[str, str]) -> Channel:
        source, name = key
        members = tuple(map(self._person, sorted(self._members.get(key, ()))))
        return Channel(source, name, name, key in self._private, members)
