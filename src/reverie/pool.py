"""Many groups and readers in one process."""

import os
from functools import lru_cache
from typing import Self

from reverie.memory import Memory
from reverie.settings import Settings
from reverie.store.migrate import open_store
from reverie.store.workers import group_names


class MemoryPool:
    """Keeps the `size` most recently used `Memory` objects, all on one pool of connections.

    Threads may share it. One that was evicted goes on working for whoever still holds it.
    """

    def __init__(
        self, db: str | os.PathLike[str] | None = None, *, settings: Settings | None = None, size: int = 32
    ) -> None:
        self.settings = settings or Settings()
        self.database = open_store(db, self.settings)
        self._kept = lru_cache(size)(self._open)

    def get(self, group: str, reader: str | None = None) -> Memory:
        """With no `reader` everything is visible; with `settings.NOBODY`, no private channel is."""
        return self._kept(group, reader)

    def groups(self) -> list[str]:
        with self.database.transaction(write=False) as connection:
            return group_names(connection)

    def close(self) -> None:
        self._kept.cache_clear()
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self, group: str, reader: str | None) -> Memory:
        return Memory(self.database, group, reader=reader, settings=self.settings)
