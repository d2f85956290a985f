"""Connections to a SQLite file, which can still be read where nothing can be written."""

import os
import sqlite3
from pathlib import Path
from typing import TypeVar

from reverie.store.failures import FULL, READ_ONLY

Kind = TypeVar("Kind", bound=sqlite3.Connection)

LOCK_WAIT_SECONDS = 120
IN_MEMORY = ":memory:"

_NO_ROOM_FOR_LOG = ("SQLITE_IOERR_SHMOPEN", "SQLITE_IOERR_SHMSIZE", FULL)


class ReadOnly(sqlite3.Connection):
    """Good for one transaction: by the next, the file may have changed or become writable.

    `obstacle` is SQLite's name for what prevents writing. With a `stamp`, it reads without locks.
    """

    path: Path
    obstacle: str
    stamp: tuple[int, int] | None

    @property
    def was_disturbed(self) -> bool:
        return self.stamp is not None and self.stamp != _stamp(self.path)


def connect(path: Path | None) -> sqlite3.Connection:
    if path is None:
        return _open(IN_MEMORY, sqlite3.Connection)
    # Asked first, or SQLite would leave a read-only log behind that outlasts `chmod +w`.
    if path.exists() and not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)):
        return _read_only(path, READ_ONLY)
    try:
        return _open(path.as_uri(), sqlite3.Connection)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname not in _NO_ROOM_FOR_LOG:
            raise
    return _read_only(path, FULL)


def _read_only(path: Path, obstacle: str) -> ReadOnly:
    """SQLite's locks live in a file beside the log. With no log to read, it can do without both."""
    stamp, log = _stamp(path), _stamp(Path(f"{path}-wal"))
    has_log = bool(log and log[0])
    connection = _open(f"{path.as_uri()}?{'mode=ro' if has_log else 'immutable=1'}", ReadOnly)
    connection.path, connection.obstacle, connection.stamp = path, obstacle, None if has_log else stamp
    return connection


def _open(uri: str, kind: type[Kind]) -> Kind:
    connection = kind(uri, timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
    try:
        connection.executescript("PRAGMA synchronous=FULL; PRAGMA cache_size=-65536")
    except BaseException:
        connection.close()
        raise
    return connection


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns
