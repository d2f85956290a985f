"""Takes the bytes of what was erased off the disk."""

from reverie import copies
from reverie.errors import StoreError
from reverie.store import (
    changes,
    keywords,
)
from reverie.store.changes import Consumer
from reverie.store.scope import Scope


class _UnscrubbedError(StoreError):
    for_strangers = "What was forgotten is hidden, but stays on disk until `reverie sleep` can run."


def scrub(scope: Scope) -> str | None:
    """Does nothing unless a scrub is owed, as it still is after a crash. Says which engines lag."""
    with scope.reading() as tx:
        owed = changes.waiting(tx, Consumer.SCRUB)
    if not owed:
        return None
    behind = " and ".join(copy.engine for copy in copies.catch_up(scope) if copy.problem)
    try:
        with scope.writing() as tx:
            keywords.purge(tx)
        scope.database.scrub()
    except StoreError as error:
        raise _UnscrubbedError(f"{_UnscrubbedError.for_strangers} {error}") from error
    with scope.writing() as tx:
        changes.settle(tx, Consumer.SCRUB, owed)
    return f"It is hidden, but stays in {behind} until `reverie copies` can reach that." if behind else None
