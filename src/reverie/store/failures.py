"""A database's failures, as errors that say what to do."""

from sqlalchemy.exc import DBAPIError

from reverie.errors import LimitError, ReverieError, StoreError

DAMAGED, FULL, LOCKED, READ_ONLY = "SQLITE_CORRUPT", "SQLITE_FULL", "SQLITE_BUSY", "SQLITE_READONLY"

_FREE_SPACE = "free some disk space and try again; what was stored is intact"
_RESTORE = "restore a backup, or import into a new store"
# By SQLite's name for the failure, or PostgreSQL's code.
_EXPLANATIONS = {
    LOCKED: ("is locked", "wait for the other process that is using it, then try again"),
    "SQLITE_CANTOPEN": (
        "cannot be opened",
        "check the path and its permissions, or copy it with its -wal file to a folder that you can write to",
    ),
    DAMAGED: ("is damaged", _RESTORE),
    FULL: ("is on a full disk", _FREE_SPACE),
    "SQLITE_IOERR": ("cannot be read or written", "check the disk and its free space, then try again"),
    "SQLITE_NOTADB": (
        "is not a database",
        "point --db at a Reverie store or a new file; if this was one, restore a backup",
    ),
    READ_ONLY: ("is read-only", "to change it, make the file and its folder writable, or use a copy"),
    "25006": ("is read-only", "to change it, connect to the primary server, as a user who may write"),
    "42501": ("refuses this user", "grant the user its tables, or connect as their owner"),
    "53100": ("is on a full disk", _FREE_SPACE),
    "XX001": ("is damaged", _RESTORE),
}
_OUT_OF_RANGE = ("22003", "2201W", "2201X")


def of_kind(kind: str, store: str) -> StoreError:
    problem, remedy = _EXPLANATIONS[kind]
    error = StoreError(f"The store {store} {problem}: {remedy}.")
    error.for_strangers = f"The server's store {problem}: {remedy}."
    return error


def explained(error: DBAPIError, store: str) -> ReverieError:
    kind, cause = kind_of(error), str(error.orig).partition("\n")[0]
    if kind in _OUT_OF_RANGE:
        return out_of_range()
    if kind in _EXPLANATIONS:
        return of_kind(kind, store)
    if cause.startswith("Could not decode"):  # and it goes on to quote the text
        return of_kind(DAMAGED, store)
    return StoreError(f"The store {store} cannot be used ({cause}): check it with `reverie doctor`.")


def kind_of(error: DBAPIError) -> str:
    name = getattr(error.orig, "sqlite_errorname", "")
    return "_".join(name.split("_")[:2]) or getattr(error.orig, "sqlstate", None) or ""


def out_of_range() -> LimitError:
    return LimitError(
        "An id, limit or offset is outside what a store can hold: give one from 0 to 2**63 - 1."
    )
