"""The engines that a store is configured to use. Each is imported and connected on first use."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from reverie.errors import ServiceError
from reverie.settings import Settings
from reverie.store.changes import Consumer

if TYPE_CHECKING:
    from reverie.store.database import Database
    from reverie.store.scale.bucket import Bucket
    from reverie.store.scale.hnsw import Hnsw
    from reverie.store.scale.neo4j import Neo4j
    from reverie.store.scale.protocols import VectorCopy
    from reverie.store.scale.qdrant import Qdrant

TIMEOUT_SECONDS = 10

_RETRY_SECONDS = 30
_EXTRAS = {Consumer.QDRANT: "qdrant", Consumer.NEO4J: "neo4j", Consumer.BUCKET: "s3"}
SWITCHES = {
    Consumer.QDRANT: "QDRANT_URL and QDRANT_COLLECTION",
    Consumer.NEO4J: "NEO4J_URL and NEO4J_DATABASES",
    Consumer.BUCKET: "S3_CONTENT_BUCKET",
}

log = logging.getLogger("reverie")


def switched_on(settings: Settings) -> list[Consumer]:
    """An address alone is not enough, as it may be in the environment for another program."""
    switches = {
        Consumer.QDRANT: settings.qdrant_url and settings.qdrant_collection,
        Consumer.NEO4J: settings.neo4j_url and settings.neo4j_databases,
        Consumer.BUCKET: settings.s3_content_bucket,
    }
    return [engine for engine, is_on in switches.items() if is_on]


def connect(engine: Consumer, settings: Settings) -> "Qdrant | Neo4j | Bucket":
    if engine not in switched_on(settings):
        raise ServiceError(f"The group uses {engine}, which is not configured here: set {SWITCHES[engine]}.")
    try:
        module = import_module(f"{__package__}.{engine.name.lower()}")
    except ImportError as error:
        raise ServiceError(
            f"The client for {engine} is missing: install Reverie with its `{_EXTRAS[engine]}` extra."
        ) from error
    return cast("Qdrant | Neo4j | Bucket", getattr(module, engine.name.capitalize())(settings))


class Engines:
    def __init__(self, database: "Database", settings: Settings) -> None:
        self.settings = settings
        self.on = switched_on(settings)
        self._database = database
        self._connected: dict[Consumer, Any] = {}
        self._retry_at: dict[Consumer, float] = {}
        self._lock = threading.Lock()

    @property
    def hnsw(self) -> "Hnsw":
        from reverie.store.scale.hnsw import Hnsw

        return Hnsw(self._database)

    @property
    def neo4j(self) -> "Neo4j":
        return cast("Neo4j", self._client(Consumer.NEO4J))

    @property
    def bucket(self) -> "Bucket":
        return cast("Bucket", self._client(Consumer.BUCKET))

    def vectors(self, engine: Consumer) -> "VectorCopy":
        return self.hnsw if engine == Consumer.HNSW else cast("Qdrant", self._client(engine))

    def for_vectors(self, count: int) -> Consumer | None:
        """The engine for a group with so many vectors. With none, they are scanned."""
        if Consumer.QDRANT in self.on:
            return Consumer.QDRANT if count else None
        return None if self._database.is_sqlite or count < self.settings.hnsw_from else Consumer.HNSW

    def has_graph_of(self, group: str) -> bool:
        return Consumer.NEO4J in self.on and group in self.settings.neo4j_databases

    def is_worth_trying(self, engine: Consumer) -> bool:
        """An engine that failed is left alone for a while, so that it does not slow every search."""
        return time.monotonic() >= self._retry_at.get(engine, 0)

    @contextmanager
    def optional(self, engine: Consumer) -> Iterator[None]:
        """For work that SQL can do in the engine's place."""
        try:
            yield
        except ServiceError as error:
            self._retry_at[engine] = time.monotonic() + _RETRY_SECONDS
            log.warning(f"Going on without {engine}. {error}")

    def long_text(self, name: str) -> str:
        """A bucket that hangs is left alone for a while. One that refuses costs nothing to ask again."""
        if not self.is_worth_trying(Consumer.BUCKET):
            raise ServiceError("The bucket did not answer a moment ago: check that it runs, and try again.")
        started = time.monotonic()
        try:
            return self.bucket.get(name)
        except ServiceError:
            if time.monotonic() - started >= TIMEOUT_SECONDS:
                self._retry_at[Consumer.BUCKET] = time.monotonic() + _RETRY_SECONDS
            raise

    def close(self) -> None:
        with self._lock:
            while self._connected:
                self._connected.popitem()[1].close()

    def _client(self, engine: Consumer) -> object:
        with self._lock:
            if engine not in self._connected:
                self._connected[engine] = connect(engine, self.settings)
            return self._connected[engine]
