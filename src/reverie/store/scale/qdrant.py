"""Qdrant: a collection for each size of vector, with a tenant for each group. It is sent no text."""

import threading
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

import numpy as np
from numpy.typing import NDArray
from qdrant_client import QdrantClient, models
from qdrant_client.common.client_exceptions import QdrantException
from qdrant_client.http.exceptions import ApiException

from reverie.moments import UNDATED
from reverie.settings import Settings
from reverie.store.changes import Consumer
from reverie.store.filters import MessageFilter
from reverie.store.scale import following
from reverie.store.scale.engines import TIMEOUT_SECONDS
from reverie.store.scale.protocols import Points, failing_as
from reverie.store.transaction import Transaction

_FIELDS = ("channel", "author", "at")
# Local mode raises the last three.
_ERRORS = (ApiException, QdrantException, OSError, RuntimeError, ValueError)


class Qdrant:
    def __init__(self, settings: Settings) -> None:
        self._prefix = f"{settings.qdrant_collection}_"
        place, secret = settings.qdrant_url or "", settings.qdrant_api_key
        self._is_server = "://" in place
        self._turn: AbstractContextManager[object] = nullcontext() if self._is_server else threading.Lock()
        with self._call():
            self._client = (
                QdrantClient(
                    url=place,
                    api_key=secret.get_secret_value() if secret else None,
                    timeout=TIMEOUT_SECONDS,
                    check_compatibility=False,
                )
                if self._is_server
                else QdrantClient(path=place)
            )

    def close(self) -> None:
        self._client.close()

    def check(self) -> None:
        self._collections()

    def nearest(
        self, tx: Transaction, query: NDArray[np.float32], limit: int, only: MessageFilter
    ) -> NDArray[np.int64]:
        wanted = _filter(following.keys(tx)[Consumer.QDRANT], only.by_columns())
        with self._call():
            found = self._client.query_points(
                f"{self._prefix}{len(query)}",
                query.tolist(),
                query_filter=wanted,
                limit=limit,
                with_payload=False,
            )
        return np.array([uuid.UUID(str(point.id)).int % 2**64 for point in found.points], np.int64)

    def replace(self, key: int, pages: Iterable[Points]) -> None:
        self._delete(_filter(key, MessageFilter()))
        for page in pages:
            self.update(key, page, ())

    def update(self, key: int, stored: Points, gone: Sequence[int]) -> None:
        if gone:
            self._delete(models.PointIdsList(points=[_point_id(key, passage) for passage in gone]))
        if rows := stored.about.tolist():
            batch = models.Batch(
                ids=[_point_id(key, row[0]) for row in rows],
                vectors=stored.vectors.astype(float).tolist(),
                payloads=[{"copy": f"{key:x}", **dict(zip(_FIELDS, row[1:], strict=True))} for row in rows],
            )
            with self._call():
                self._client.upsert(self._collection_for(stored.vectors.shape[1]), batch)

    def count(self, key: int) -> int:
        names, own = self._collections(), _filter(key, MessageFilter())
        with self._call():
            return sum(self._client.count(name, own).count for name in names)

    def _delete(self, points: models.Filter | models.PointIdsList) -> None:
        for name in self._collections():
            with self._call():
                self._client.delete(name, points)

    def _collections(self) -> list[str]:
        with self._call():
            names = [each.name for each in self._client.get_collections().collections]
        return [
            name for name in names if name.startswith(self._prefix) and name[len(self._prefix) :].isdigit()
        ]

    def _collection_for(self, dimensions: int) -> str:
        name = f"{self._prefix}{dimensions}"
        if not self._client.collection_exists(name):
            self._client.create_collection(
                name,
                models.VectorParams(size=dimensions, distance=models.Distance.COSINE),
                hnsw_config=models.HnswConfigDiff(m=0, payload_m=16),  # no search spans two tenants
            )
            if self._is_server:
                tenant = models.KeywordIndexParams(type=models.KeywordIndexType.KEYWORD, is_tenant=True)
                self._client.create_payload_index(name, "copy", tenant)
                for field in _FIELDS:
                    self._client.create_payload_index(name, field, models.PayloadSchemaType.INTEGER)
        return name

    @contextmanager
    def _call(self) -> Iterator[None]:
        with self._turn, failing_as("Qdrant", "QDRANT_URL and QDRANT_API_KEY", *_ERRORS):
            yield


def _point_id(key: int, passage: int) -> str:
    return str(uuid.UUID(int=key << 64 | passage))


def _filter(key: int, only: MessageFilter) -> models.Filter:
    must: list[models.Condition] = [
        models.FieldCondition(key="copy", match=models.MatchValue(value=f"{key:x}"))
    ]
    for field, among in (("channel", only.channels), ("author", only.authors)):
        if among is not None:
            must.append(_one_of(field, among))
    if period := only.period():
        within = models.FieldCondition(key="at", range=models.Range(gte=period[0], lte=period[1]))
        dated = models.Filter(must=[within], must_not=[_one_of("at", [UNDATED])])  # a range compares floats
        must.append(models.Filter(should=[within, _one_of("at", [UNDATED])]) if only.keep_undated else dated)
    hidden = _one_of("channel", only.hidden_channels) if only.hidden_channels else None
    return models.Filter(must=must, must_not=hidden)


def _one_of(field: str, values: Iterable[int]) -> models.FieldCondition:
    return models.FieldCondition(key=field, match=models.MatchAny(any=list(values)))
