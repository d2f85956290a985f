"""One transaction, bound to one group and one reader. Every query takes it as its first argument."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import islice
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from sqlalchemy import Column, ColumnElement, Connection, Executable, Row, Select, Table, UpdateBase, true
from sqlalchemy.dialects import sqlite

from reverie.language import recalled
from reverie.language.redaction import Redactor
from reverie.language.text import storable

Item = TypeVar("Item")
Query = TypeVar("Query", bound=Select[*tuple[Any, ...]])
AnyRow = Row[*tuple[Any, ...]]

_GROUP_BITS = 32
_PARAMETERS_PER_QUERY = 5_000


@dataclass(slots=True)
class Ids:
    """Like a `range`, which would compare each of its billions of numbers with an id that is not an `int`."""

    start: int
    stop: int

    def __contains__(self, id_: Any) -> bool:
        return hasattr(id_, "__index__") and self.start <= id_ < self.stop


@dataclass(slots=True)
class Group:
    """A row of `groups`. A writing transaction holds its lock, and saves what was changed here."""

    id: int
    name: str
    secret: bytes
    time_zone: str = "UTC"
    encoder: str | None = None
    dimensions: int | None = None
    last_id: int = 0
    last_change: int = 0
    passage_count: int = 0
    term_count: int = 0
    vector_count: int = 0
    vector_revision: int = 0
    people_revision: int = 0

    @property
    def ids(self) -> Ids:
        """A range for each group keeps its rows together, and lets a full-text query skip the others."""
        return Ids(self.id << _GROUP_BITS, (self.id + 1) << _GROUP_BITS)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def redact(self, text: str) -> str:
        """A caller's text, fit to store or to match against what is stored. No packed context is."""
        return Redactor(self.secret).redact(recalled.take_out(storable(text))[0])

    def new_id(self) -> int:
        self.last_id += 1
        return self.ids.start + self.last_id


@dataclass
class Transaction:
    connection: Connection
    group: Group
    hidden_channels: frozenset[int] = frozenset()
    reader: str | None = None
    written: set[str] = field(default_factory=set)  # the names of tables

    @cached_property
    def is_sqlite(self) -> bool:
        return self.connection.dialect.name == "sqlite"

    @property
    def reader_name(self) -> str | None:
        """As it is stored: a reader may be named by an e-mail address."""
        return self.reader and self.group.redact(self.reader)

    def unrestricted(self) -> "Transaction":
        """For upkeep, which derives from every channel whoever asked for it."""
        return replace(self, hidden_channels=frozenset())

    def rows(self, query: Executable, **parameters: Any) -> Sequence[AnyRow]:
        return self.connection.execute(query, parameters).all()

    def values(self, query: Executable, **parameters: Any) -> list[Any]:
        return list(self.connection.scalars(query, parameters))

    def value(self, query: Executable, **parameters: Any) -> Any:
        return self.connection.scalar(query, parameters)

    def run(self, statement: Executable) -> int:
        """Returns the number of rows changed."""
        changed = self.connection.execute(statement).rowcount
        if changed:
            self._note(statement)
        return changed

    def run_each(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            self.connection.execute(statement, rows)
            self._note(statement)

    def _note(self, statement: Executable) -> None:
        if isinstance(statement, UpdateBase):
            self.written.add(statement.table.description)

    def upsert(self, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            self.run_each(_upserting(table, tuple(rows[0]), self.is_sqlite), rows)

    def add_up(self, total: Column[int], rows: Sequence[Mapping[str, Any]]) -> None:
        """Like `upsert`, but adds to the `total` that a row has."""
        self.run_each(_adding_up(total, self.is_sqlite), rows)

    def owns(self, id_column: ColumnElement[int], shift: int = 0) -> ColumnElement[bool]:
        """The row belongs to this group."""
        return id_column.between(self.group.ids.start << shift, (self.group.ids.stop << shift) - 1)

    def owns_rows(self, table: Table) -> ColumnElement[bool]:
        first = next(iter(table.primary_key))  # the group, or an id from the group's range
        return first == self.group.id if first.name == "group_id" else self.owns(first)

    def visible(self, query: Query, channel_column: ColumnElement[int]) -> Query:
        """The same object if nothing is hidden, so that a prepared query keeps its cache key."""
        return query.where(self.may_see(channel_column)) if self.hidden_channels else query

    def may_see(self, channel_column: ColumnElement[int]) -> ColumnElement[bool]:
        return channel_column.not_in(self.hidden_channels) if self.hidden_channels else true()


def _insert(table: Table, is_sqlite: bool) -> Any:
    """One that offers `on_conflict_do_update`, which both databases spell alike."""
    if is_sqlite:
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


@cache  # building one takes longer than running it
def _upserting(table: Table, names: tuple[str, ...], is_sqlite: bool) -> Any:
    insert, keys = _insert(table, is_sqlite), table.primary_key.columns.keys()
    if latest := {name: insert.excluded[name] for name in names if name not in keys}:
        return insert.on_conflict_do_update(index_elements=keys, set_=latest)
    return insert.on_conflict_do_nothing()


@cache
def _adding_up(total: Column[int], is_sqlite: bool) -> Any:
    insert, keys = _insert(total.table, is_sqlite), total.table.primary_key.columns.keys()
    summed = {total.name: total + insert.excluded[total.name]}
    return insert.on_conflict_do_update(index_elements=keys, set_=summed)


def within_group(id_: int) -> int:
    """An id's place in its group's range. Hashes and keys use this, so that they outlast a restore."""
    return id_ % (1 << _GROUP_BITS)


def chunks(items: Iterable[Item], size: int = _PARAMETERS_PER_QUERY) -> Iterator[list[Item]]:
    """By default, as many items at a time as one `IN` list should hold."""
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk
