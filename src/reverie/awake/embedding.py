"""Keeps a group's vectors up with its text, and embeds questions with the same model."""

import logging
import time
from collections.abc import Collection, Sequence

from reverie.errors import ModelError, ReverieError, StoreError, keywords_only
from reverie.models.encoder import Encoder, Vectors, encoder_name, load_encoder, unit
from reverie.models.endpoint import ServerReportedError
from reverie.records import OnProgress, Progress, Stage, quietly
from reverie.settings import Settings
from reverie.store import changes, episodes, passages, vectors
from reverie.store.changes import Consumer
from reverie.store.scale.vector_copies import VectorIndex
from reverie.store.scope import Scope
from reverie.store.transaction import Group, Transaction, chunks
from reverie.store.vectors import Unembedded

_EPISODES_AT_ONCE = 512
_PASSAGES_AT_ONCE = 2_048
_RETRY_SECONDS = 30

log = logging.getLogger("reverie")


class Embedder:
    def __init__(self, scope: Scope, settings: Settings) -> None:
        self._scope = scope.whole_group()
        self._serves_reader = scope.reader is not None
        self._settings = settings
        self._name = encoder_name(settings)
        self._encoder: Encoder | None = None
        self._failure: tuple[float, ModelError] | None = None
        self._last_notice: str | None = None

    def new_index(self) -> VectorIndex:
        return VectorIndex(self._scope.database.engines)

    def encode(self, group: Group, texts: Sequence[str]) -> Vectors:
        """Unit vectors that can be compared with the group's. Raises `ModelError`."""
        self._require_same_model(group)
        encoded = self._encode(texts)
        self._require_same_model(group, encoded.shape[1])
        return encoded

    def catch_up(self, on_progress: OnProgress, only: Sequence[int] | None = None) -> int:
        """Embeds what waits, newest first, and counts the passages. Stopping loses one batch at most."""
        done = 0
        while True:
            with self._scope.reading() as tx:
                group = tx.group
                waiting = changes.waiting(tx, Consumer.VECTORS, _EPISODES_AT_ONCE, among=only)
                pending = self._pending(tx, [change.item_id for change in waiting])
            if not waiting:
                return done
            total = done + group.passage_count - group.vector_count
            for batch in chunks(sorted(pending, key=lambda passage: -passage.at), _PASSAGES_AT_ONCE):
                on_progress(Progress(Stage.EMBEDDING, done, done / total))
                done += self._embed(group, batch)
            with self._scope.writing() as tx:
                changes.settle(tx, Consumer.VECTORS, waiting)

    def catch_up_if_possible(
        self, on_progress: OnProgress = quietly, only: Sequence[int] | None = None
    ) -> tuple[int, str | None]:
        """A model that is down or a disk that has filled must not fail a write: the notice says why."""
        try:
            return self.catch_up(on_progress, only), None
        except (ModelError, StoreError) as error:
            return 0, self.notice_of(error)

    def notice_of(self, error: ReverieError) -> str:
        """Logged when it is new."""
        notice = keywords_only(error)
        if notice != self._last_notice:
            log.warning("Keyword search only. %s", error)
        self._last_notice = notice
        return notice

    def switch_model(self) -> None:
        """Drops another model's vectors, once the configured one has shown that it works."""
        self._failure = None
        dimensions = self._encode(["ready"]).shape[1]
        with self._scope.writing() as tx:
            if (tx.group.encoder, tx.group.dimensions) != (self._name, dimensions):
                vectors.clear(tx)
                changes.record(tx, [Consumer.VECTORS], self._items(tx))

    def _items(self, tx: Transaction) -> dict[int, int]:
        """All that the change log can list, with priorities."""
        return episodes.end_times(tx)

    def _pending(self, tx: Transaction, item_ids: Collection[int]) -> list[Unembedded]:
        return passages.without_vectors(tx, item_ids)

    def _embed(self, group: Group, batch: list[Unembedded]) -> int:
        rows = {text: row for row, text in enumerate(dict.fromkeys(passage.text for passage in batch))}
        encoded = self.encode(group, list(rows))
        with self._scope.writing() as tx:
            self._require_same_model(tx.group, encoded.shape[1])
            if tx.group.last_change != group.last_change or tx.group.vector_revision != group.vector_revision:
                # Someone wrote while the model ran: a passage may be edited, forgotten or embedded by now.
                still = set(self._pending(tx, {passage.episode_id for passage in batch}))
                batch = [passage for passage in batch if passage in still]
            if batch:
                tx.group.encoder, tx.group.dimensions = self._name, encoded.shape[1]
                vectors.add(tx, batch, encoded[[rows[passage.text] for passage in batch]])
        return len(batch)

    def _encode(self, texts: Sequence[str]) -> Vectors:
        if self._failure and time.monotonic() < self._failure[0]:
            raise self._failure[1].with_traceback(None)  # or a model that is down would slow every call
        try:
            self._encoder = self._encoder or load_encoder(self._settings)
            return unit(self._encoder.encode(texts))
        except ModelError as error:
            failure = error
        if self._serves_reader and isinstance(failure, ServerReportedError):
            failure = ModelError(failure.unquoted)  # the server may repeat text from any channel
        self._failure = (time.monotonic() + _RETRY_SECONDS, failure)
        raise failure

    def _require_same_model(self, group: Group, dimensions: int | None = None) -> None:
        if group.encoder not in (None, self._name):
            raise ModelError(
                f"This group's vectors come from {group.encoder}, not {self._name}: "
                "set EMBEDDING_MODEL back, or run `reverie reindex` to switch."
            )
        if dimensions and group.dimensions not in (None, dimensions):
            raise ModelError(
                f"{self._name} now gives {dimensions} dimensions, not {group.dimensions}: "
                "run `reverie reindex`."
            )
