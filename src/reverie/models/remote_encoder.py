"""An encoder behind an OpenAI-compatible endpoint."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, FiniteFloat

from reverie.errors import ModelError
from reverie.models.encoder import Vectors
from reverie.models.endpoint import Endpoint
from reverie.settings import Settings

_INPUTS_AT_ONCE = 32  # the most that every known server takes
_LARGEST_COMPONENT = 1e12  # a vector's length must not overflow


class _Embedding(BaseModel):
    index: int
    embedding: list[FiniteFloat]


class _Reply(BaseModel):
    data: list[_Embedding]


class RemoteEncoder:
    def __init__(self, base_url: str, settings: Settings) -> None:
        self._endpoint = Endpoint(
            "EMBEDDING", base_url, settings.embedding_api_key, settings.embedding_timeout
        )
        self._dimensions = settings.embedding_dimensions
        self._request: dict[str, object] = {"model": settings.embedding_model, "encoding_format": "float"}
        if self._dimensions:  # some servers refuse the field for models that cannot shorten their vectors
            self._request["dimensions"] = self._dimensions

    def encode(self, texts: Sequence[str]) -> Vectors:
        starts = range(0, len(texts), _INPUTS_AT_ONCE)
        rows = [row for start in starts for row in self._post(texts[start : start + _INPUTS_AT_ONCE])]
        widths = set(map(len, rows))
        if 0 in widths or len(widths) > 1:
            raise ModelError("The embedding server gave empty or uneven vectors: check EMBEDDING_MODEL.")
        if self._dimensions and widths != {self._dimensions}:
            raise ModelError(
                f"The embedding server gave {widths.pop()} dimensions, not {self._dimensions}: "
                "unset EMBEDDING_DIMENSIONS."
            )
        vectors = np.array(rows)
        if rows and not 0 < np.abs(vectors).max() < _LARGEST_COMPONENT:
            raise ModelError("The embedding server gave vectors of zeros or of huge numbers: see its log.")
        return vectors.astype(np.float32)

    def _post(self, texts: Sequence[str]) -> list[list[float]]:
        inputs = [text.strip() or "." for text in texts]  # servers refuse an empty input
        reply = self._endpoint.post("/embeddings", {**self._request, "input": inputs}, _Reply)
        by_index = {item.index: item.embedding for item in reply.data}
        if by_index.keys() != set(range(len(inputs))):
            raise ModelError("The embedding server did not give one vector for each text: see its log.")
        return [by_index[index] for index in range(len(inputs))]
