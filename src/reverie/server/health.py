"""Whether the store, the models and the workers are there."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from reverie.errors import ModelError, StoreError
from reverie.models.chat import ChatModel
from reverie.models.encoder import encoder_name, load_encoder
from reverie.pool import MemoryPool
from reverie.worker import Heartbeat, heartbeat

_FRESH_SECONDS = 10
_PATIENCE_SECONDS = 3


@dataclass(frozen=True, slots=True)
class Part:
    """`reverie doctor` says why one is "down". Health needs no token, so it names no address."""

    status: Literal["ok", "off", "checking", "down"]
    name: str | None


@dataclass(frozen=True, slots=True)
class Health:
    """With a model down it is "degraded": writes are kept, and search falls back on keywords."""

    status: Literal["ok", "degraded", "down"]
    database: Part
    embedding_model: Part
    chat_model: Part
    heartbeat: Heartbeat


class Monitor:
    def __init__(self, pool: MemoryPool) -> None:
        self._database, settings = pool.database, pool.settings
        self._settings = settings
        self._dimensions: int | None = None
        self._embedding = _Probe(encoder_name(settings), self._embed)
        self._chat = (
            _Probe(settings.chat_model, ChatModel(settings).check) if settings.chat_base_url else None
        )

    def warm_up(self) -> None:
        """Loads the encoder, so that the first question does not."""
        self._embedding.refresh()

    def dimensions(self) -> int | None:
        """Of the embedding model, once it has answered."""
        self._embedding.result()
        return self._dimensions

    def health(self) -> Health:
        models = self._embedding.result(), self._chat.result() if self._chat else Part("off", None)
        kind = "SQLite" if self._database.is_sqlite else "PostgreSQL"
        try:
            beat = heartbeat(self._database)
        except StoreError:
            return Health("down", Part("down", kind), *models, Heartbeat(0, None))
        is_well = all(model.status in ("ok", "off") for model in models)
        return Health("ok" if is_well else "degraded", Part("ok", kind), *models, beat)

    def _embed(self) -> None:
        self._dimensions = load_encoder(self._settings).encode(["ready"]).shape[1]


class _Probe:
    """Tries a model in a thread of its own, so that one that hangs does not hang health."""

    def __init__(self, name: str | None, attempt: Callable[[], object]) -> None:
        self._attempt = attempt
        self._latest = Part("checking", name)
        self._stale_at = 0.0
        self._thread = threading.Thread()
        self._lock = threading.Lock()

    def result(self) -> Part:
        self.refresh()
        self._thread.join(_PATIENCE_SECONDS)
        return Part("checking", self._latest.name) if self._thread.is_alive() else self._latest

    def refresh(self) -> None:
        with self._lock:
            if time.monotonic() >= self._stale_at and not self._thread.is_alive():
                thread = threading.Thread(target=self._try, name="probe", daemon=True)
                thread.start()
                self._thread = thread

    def _try(self) -> None:
        try:
            self._attempt()
            self._latest = Part("ok", self._latest.name)
        except ModelError:
            self._latest = Part("down", self._latest.name)
        self._stale_at = time.monotonic() + _FRESH_SECONDS
