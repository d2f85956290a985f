"""What background workers share: the groups that have work, a lock on each, and heartbeats."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select

from reverie.store.changes import Consumer
from reverie.store.database import Database
from reverie.store.experience.partition import SUFFIX
from reverie.store.schema import changes, groups, workers

_UPKEEP_LOCKS = 0x5245_5657  # any number that other applications do not use


class Backlog(NamedTuple):
    """`revision` grows with every write that leaves work."""

    revision: int
    has_work: bool


def group_names(connection: Connection) -> list[str]:
    names = connection.scalars(select(groups.c.name))
    return sorted(name for name in names if not name.endswith(SUFFIX))


def backlogs(connection: Connection, consumers: Collection[Consumer]) -> dict[str, Backlog]:
    """Of every group, with its experience."""
    waiting = select(changes).where(changes.c.group_id == groups.c.id, changes.c.consumer.in_(consumers))
    found: dict[str, Backlog] = {}
    for name, revision, has_work in connection.execute(
        select(groups.c.name, groups.c.last_change, waiting.exists())
    ):
        other = found.get(name.removesuffix(SUFFIX), Backlog(0, has_work=False))
        found[name.removesuffix(SUFFIX)] = Backlog(revision + other.revision, has_work or other.has_work)
    return found


@contextmanager
def claim(database: Database, group: str) -> Iterator[bool]:
    """Whether this worker alone has the group. PostgreSQL frees the lock if the process dies.

    SQLite has no such lock. There two workers may do the same work, and the change log keeps one result.
    """
    if database.is_sqlite:
        yield True
        return
    with database.transaction(write=True) as connection:
        lock = func.pg_try_advisory_xact_lock(_UPKEEP_LOCKS, func.hashtext(group))
        yield bool(connection.scalar(select(lock)))


def beat(connection: Connection, worker: str, at: int) -> None:
    leave(connection, worker)
    connection.execute(insert(workers).values(name=worker, seen_at=at))


def leave(connection: Connection, worker: str) -> None:
    connection.execute(delete(workers).where(workers.c.name == worker))


def remove_silent(connection: Connection, since: int) -> None:
    connection.execute(delete(workers).where(workers.c.seen_at < since))


def heartbeats(connection: Connection, since: int) -> list[int]:
    return list(connection.scalars(select(workers.c.seen_at).where(workers.c.seen_at >= since)))
