"""A database as one reader of one group sees it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, bindparam, func, insert, select, update

from reverie.errors import InputError
from reverie.store import directory
from reverie.store.changes import Consumer
from reverie.store.database import Database
from reverie.store.scale import following
from reverie.store.schema import groups
from reverie.store.transaction import AnyRow, Group, Transaction

_NUMBERING_LOCK = 0x5245_5646
_GRAPH_TABLES = {"assertions", "channels", "corrections", "definitions", "mentions", "nodes"}
_NAMED = select(groups).where(groups.c.name == bindparam("name"))
_NAMED_AND_LOCKED = _NAMED.with_for_update()
_SAVE = update(groups).where(groups.c.id == bindparam("group_id"))


@dataclass(frozen=True)
class Scope:
    """With no `reader`, every channel is visible. With one, a private channel needs their membership."""

    database: Database
    group: str
    reader: str | None = None

    def __post_init__(self) -> None:
        require_group_name(self.group)

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        with self.database.transaction(write=False) as connection:
            yield self._bind(connection, read_group(connection, self.group))

    @contextmanager
    def writing(self, *, wait: bool = True) -> Iterator[Transaction]:
        """Writers of a group take turns, so what one reads stays true until it commits."""
        with (
            self.database.transaction(write=True, wait=wait) as connection,
            locked_group(connection, self.group) as group,
        ):
            tx = self._bind(connection, group)
            yield tx
            if tx.written & _GRAPH_TABLES:
                following.announce(tx, [Consumer.NEO4J])

    @contextmanager
    def rehearsing(self) -> Iterator[Transaction]:
        """Like `writing`, but all is undone at the end."""
        with self.database.transaction(write=True) as connection:
            with locked_group(connection, self.group) as group:
                yield self._bind(connection, group)
            connection.rollback()

    def whole_group(self) -> "Scope":
        """For upkeep, which derives from every message whoever asks for it."""
        return Scope(self.database, self.group)

    def _bind(self, connection: Connection, group: Group) -> Transaction:
        everything = Transaction(connection, group)
        if self.reader is None:
            return everything
        hidden = directory.channels_hidden_from(everything, self.reader)
        return Transaction(connection, group, hidden, self.reader)


def require_group_name(name: str) -> None:
    if not (0 < len(name) <= 200 and name.isprintable() and name.strip()):
        raise InputError(f"{name[:40]!r} cannot name a group: use 1 to 200 printable characters.")


def read_group(connection: Connection, name: str) -> Group:
    """A group that nobody has written to reads as empty: no row has an id in a negative range."""
    row = connection.execute(_NAMED, {"name": name}).first()
    return Group(*row) if row else Group(-1, name, b"\0" * 32)


@contextmanager
def locked_group(connection: Connection, name: str) -> Iterator[Group]:
    """Creates the group if need be, and saves what is changed in it."""
    row = connection.execute(_NAMED_AND_LOCKED, {"name": name}).first() or _create_group(connection, name)
    group = Group(*row)
    yield group
    if group != Group(*row):
        connection.execute(_SAVE, {"group_id": row.id, **asdict(group)})


def _create_group(connection: Connection, name: str) -> AnyRow:
    if connection.dialect.name != "sqlite":
        connection.execute(select(func.pg_advisory_xact_lock(_NUMBERING_LOCK)))
    if not connection.execute(_NAMED, {"name": name}).first():
        number = connection.execute(select(func.coalesce(func.max(groups.c.id) + 1, 0))).scalar_one()
        connection.execute(insert(groups), asdict(Group(number, name, secrets.token_bytes(32))))
    return connection.execute(_NAMED_AND_LOCKED, {"name": name}).one()
