"""Opens a database, and turns its failures into errors that say what to do."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import Connection, Engine, QueuePool, StaticPool, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from reverie.errors import InputError, StoreError
from reverie.settings import Settings, store_file
from reverie.store import movable_text
from reverie.store.scale.engines import Engines

IN_MEMORY = ":memory:"

_LOCK_WAIT_SECONDS = 120
_BRIEF_WAIT_MILLISECONDS = 50
_CONNECTIONS = 20  # of one process to PostgreSQL, which allows 100 in all by default
# Left to choose, PostgreSQL's planner scans any table whose statistics an import has outdated.
_BY_INDEX = "SET LOCAL enable_seqscan = off; SET LOCAL jit = off"
_SNAPSHOT = f"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; {_BY_INDEX}"
_REMEDIES = {
    "SQLITE_BUSY": "wait for the other process that is using it, then try again",
    "SQLITE_CANTOPEN": "check the path and its permissions",
    "SQLITE_CORRUPT": "restore a backup, or import into a new store",
    "SQLITE_FULL": "free some disk space and try again; what was stored is intact",
    "SQLITE_IOERR": "check the disk and its free space, then try again",
    "SQLITE_NOTADB": "point --db at a Reverie store, or at a new file",
    "SQLITE_READONLY": "make the file and its folder writable",
}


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
        movable_text.fetchers[self._engine.dialect] = lambda name: self.engines.bucket.get(name)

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
        with self._connection() as connection, connection.begin():
            run = connection.exec_driver_sql
            if not write:
                run("BEGIN" if self.is_sqlite else _SNAPSHOT)
            else:
                patience = _LOCK_WAIT_SECONDS * 1000 if wait else _BRIEF_WAIT_MILLISECONDS
                run(
                    f"PRAGMA busy_timeout={patience}"
                    if self.is_sqlite
                    else f"SET LOCAL lock_timeout={patience}; {_BY_INDEX}"
                )
                if self.is_sqlite:
                    try:
                        run("BEGIN IMMEDIATE")
                    finally:
                        run(f"PRAGMA busy_timeout={_LOCK_WAIT_SECONDS * 1000}")
            yield connection

    def use_write_ahead_log(self) -> None:
        """Lets readers work beside a writer. The file remembers the choice."""
        if self.path:
            with self._connection() as connection:
                deadline = time.monotonic() + _LOCK_WAIT_SECONDS
                while not _switch_to_log(connection, deadline):
                    time.sleep(0.01)

    def scrub(self) -> None:
        """Rewrites the file and empties its log, so that nothing deleted is left in either."""
        if self.path:
            with self._connection() as connection:
                connection.exec_driver_sql("VACUUM")
                if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                    raise StoreError(
                        f"The text is hidden, but a long read of {self.name} keeps its bytes on disk: "
                        "run `reverie sleep` once that process is done."
                    )

    def copy_to(self, empty_file: Path) -> None:
        """SQLite only. The copy is of one snapshot, and writers do not wait for it."""
        with self._connection() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(empty_file),))
        with closing(Database(empty_file)) as copy:
            copy.use_write_ahead_log()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        if self._closed:
            raise StoreError(f"The store {self.name} was closed: open a new Memory.")
        try:
            with self._turn, self._engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            kind = "_".join(getattr(error.orig, "sqlite_errorname", "").split("_")[:2])
            cause = str(error.orig).partition("\n")[0]
            remedy = _REMEDIES.get(kind, "check the database and try again")
            raise StoreError(f"The store {self.name} cannot be used ({cause}): {remedy}.") from error
        except PoolTimeoutError as error:
            raise StoreError(
                f"Every connection to {self.name} is in use: try again, or add a server."
            ) from error


def _switch_to_log(connection: Connection, deadline: float) -> bool:
    try:
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    except DBAPIError as error:  # this statement does not wait for a lock as others do
        if getattr(error.orig, "sqlite_errorname", "") != "SQLITE_BUSY" or time.monotonic() > deadline:
            raise
        return False
    return True


def _sqlite_engine(path: Path | None) -> Engine:
    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(
            path or IN_MEMORY, timeout=_LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.executescript("PRAGMA synchronous=FULL; PRAGMA cache_size=-65536")
        return connection

    if path is None:
        return create_engine("sqlite://", creator=connect, poolclass=StaticPool, hide_parameters=True)
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)  # SQLite gives its log the same permissions
    except OSError as error:
        raise StoreError(
            f"The store {path} cannot be created ({error.strerror}): choose another path."
        ) from error
    path = path.resolve()
    return create_engine(
        "sqlite://",
        creator=connect,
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
