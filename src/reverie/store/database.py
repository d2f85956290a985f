"""Opens a database, and turns its failures into errors that say what to do."""

import errno
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path

from sqlalchemy import Connection, Engine, QueuePool, StaticPool, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from reverie.errors import InputError, StoreError
from reverie.settings import Settings, store_file
from reverie.store import failures, movable_text, sqlite_file
from reverie.store.scale.engines import Engines
from reverie.store.sqlite_file import IN_MEMORY, LOCK_WAIT_SECONDS

_BRIEF_WAIT_MILLISECONDS = 50
_CONNECTIONS = 20  # of one process to PostgreSQL, which allows 100 in all by default
# Left to choose, PostgreSQL's planner scans any table whose statistics an import has outdated.
_BY_INDEX = "SET LOCAL enable_seqscan = off; SET LOCAL jit = off"
_SNAPSHOT = f"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; {_BY_INDEX}"


class Database:
    """A path, ":memory:" or a postgresql:// URL."""

    def __init__(self, location: str | os.PathLike[str], settings: Settings | None = None) -> None:
        location = os.fspath(location)
        self.is_sqlite = "://" not in location
        self.path = store_file(location)
        # A database in memory is one connection, which threads must take in turn.
        self._turn: AbstractContextManager[object] = (
            threading.RLock() if location == IN_MEMORY else nullcontext()
        )
        self._engine = _sqlite_engine(self.path) if self.is_sqlite else _postgres_engine(location)
        self._closed = False
        self.name = location if self.is_sqlite else self._engine.url.set(query={}).render_as_string()
        self.engines = Engines(self, settings or Settings())
        movable_text.fetchers[self._engine.dialect] = self.engines.long_text

    def close(self) -> None:
        self._closed = True
        self._engine.dispose()
        self.engines.close()
        movable_text.fetchers.pop(self._engine.dialect, None)

    @contextmanager
    def transaction(self, *, write: bool, wait: bool = True) -> Iterator[Connection]:
        """Readers see one snapshot. On SQLite writers queue here, so none fails halfway for a lock.

        Without `wait`, a writer that would have to queue for long raises `StoreError`.
        """
        with self._suspecting_damage(), self._connection(write=write) as connection, connection.begin():
            run = connection.exec_driver_sql
            if not write:
                run("BEGIN" if self.is_sqlite else _SNAPSHOT)
            else:
                patience = LOCK_WAIT_SECONDS * 1000 if wait else _BRIEF_WAIT_MILLISECONDS
                run(
                    f"PRAGMA busy_timeout={patience}"
                    if self.is_sqlite
                    else f"SET LOCAL lock_timeout={patience}; {_BY_INDEX}"
                )
                if self.is_sqlite:
                    try:
                        run("BEGIN IMMEDIATE")
                    finally:
                        run(f"PRAGMA busy_timeout={LOCK_WAIT_SECONDS * 1000}")
            yield connection

    def use_write_ahead_log(self) -> None:
        """Lets readers work beside a writer. The file remembers the choice."""
        if self.path:
            with self._connection(write=True) as connection:
                if not _keep_trying(lambda: _switch_to_log(connection)):
                    raise failures.of_kind(failures.LOCKED, self.name)

    def scrub(self) -> None:
        """Rewrites the file and empties its log, so that nothing deleted is left in either."""
        if self.path:
            with self._connection(write=True) as connection:
                connection.exec_driver_sql("VACUUM")
                if not _keep_trying(lambda: _empty_log(connection)):
                    raise StoreError(
                        f"A long read of {self.name} keeps its log in use: wait until that process is done."
                    )

    def verify(self) -> None:
        """Reads all of a SQLite file, and raises `StoreError` if its structure is damaged."""
        if self.path:
            # SQLite's complaint may quote the damage, and so fail to decode.
            with suppress(UnicodeDecodeError), self._connection() as connection:
                if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() == "ok":
                    return
            raise failures.of_kind(failures.DAMAGED, self.name)

    def copy_to(self, empty_file: Path) -> None:
        """SQLite only. The copy is of one snapshot, and writers do not wait for it."""
        with self._connection() as connection:
            try:
                connection.exec_driver_sql("VACUUM INTO ?", (str(empty_file),))
            except DBAPIError as error:
                if failures.kind_of(error) == failures.FULL:  # the copy's disk, which may be another
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from error
                raise
        with closing(Database(empty_file)) as copy:
            copy.use_write_ahead_log()

    @contextmanager
    def _connection(self, *, write: bool = False) -> Iterator[Connection]:
        if self._closed:
            raise StoreError(f"The store {self.name} was closed: open a new Memory.")
        try:
            with self._turn, self._engine.connect() as connection:
                if isinstance(driver := connection.connection.driver_connection, sqlite_file.ReadOnly):
                    connection.detach()
                    yield from self._only_reading(connection, driver, write=write)
                else:
                    yield connection
        except DBAPIError as error:
            raise failures.explained(error, self.name) from error
        except PoolTimeoutError as error:
            raise StoreError(
                f"Every connection to {self.name} is in use: try again, or add a server."
            ) from error
        except OverflowError as error:
            raise failures.out_of_range() from error

    @contextmanager
    def _suspecting_damage(self) -> Iterator[None]:
        """SQLite has no checksums, so a damaged row may first show in the code that reads it."""
        try:
            yield
        except (AttributeError, LookupError, TypeError, ValueError):
            self.verify()
            raise

    def _only_reading(
        self, connection: Connection, driver: sqlite_file.ReadOnly, *, write: bool
    ) -> Iterator[Connection]:
        if write:
            raise failures.of_kind(driver.obstacle, self.name)
        try:
            yield connection
        finally:
            if driver.was_disturbed:
                raise StoreError(f"The store {self.name} was changed while it was being read: try again.")


def _keep_trying(attempt: Callable[[], bool]) -> bool:
    """For the statements that do not wait for every lock as others do."""
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while not (has_worked := attempt()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return has_worked


def _switch_to_log(connection: Connection) -> bool:
    try:
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    except DBAPIError as error:
        if failures.kind_of(error) != failures.LOCKED:
            raise
        return False
    return True


def _empty_log(connection: Connection) -> bool:
    is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
    return not is_busy


def _sqlite_engine(path: Path | None) -> Engine:
    if path is None:
        connect = partial(sqlite_file.connect, None)
        return create_engine("sqlite://", creator=connect, poolclass=StaticPool, hide_parameters=True)
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)  # SQLite gives its log the same permissions
    except OSError as error:
        raise StoreError(
            f"The store {path} cannot be created ({error.strerror}): choose another path."
        ) from error
    return create_engine(
        "sqlite://",
        creator=partial(sqlite_file.connect, path.resolve()),
        poolclass=QueuePool,
        max_overflow=-1,
        pool_use_lifo=True,
        hide_parameters=True,
    )


def _postgres_engine(location: str) -> Engine:
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise InputError(
            "The store's URL is not understood: give a file path or postgresql://user@host/database."
        )
    try:
        return create_engine(
            url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query}),
            pool_size=_CONNECTIONS,
            max_overflow=0,
            pool_use_lifo=True,
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError as error:
        raise StoreError(
            "PostgreSQL's driver is missing: install Reverie with its `postgres` extra."
        ) from error
