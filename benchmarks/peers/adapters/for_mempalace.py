"""mempalace on Chroma, with keyword and vector candidates together."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from chromadb.utils.embedding_functions import ONNXMiniLM_L6_V2
from mempalace import palace, searcher

from benchmarks.peers.adapters import HITS, Message, spoken
from benchmarks.peers.adapters.encoder import Encoder

_LARGEST_BATCH = 5_000  # Chroma's limit is a little above it


class Adapter:
    def __init__(self, store: Path) -> None:
        self._store, self._encoder = str(store), Encoder()
        # Chroma's own wrapper pads every text to 256 tokens, which makes it several times slower.
        ONNXMiniLM_L6_V2._download_model_if_not_exists = lambda _: None
        ONNXMiniLM_L6_V2._forward = lambda _, texts, batch_size=32: np.array(self._encoder.many(texts))

    def add(self, messages: list[Message], vectors: list[list[float]] | None = None) -> None:
        """In one batch, as its miner files the parts of a document."""
        from mempalace.miner import _build_drawer_metadata

        drawers = {message["id"]: spoken(message) for message in messages}
        about = [
            _build_drawer_metadata("team", "chat", key, 0, "benchmark", text, None)
            for key, text in drawers.items()
        ]
        self._drawers.upsert(
            documents=list(drawers.values()), ids=list(drawers), metadatas=about, embeddings=vectors
        )

    def load(self, messages: list[Message]) -> None:
        vectors = self._encoder.shared([spoken(message) for message in messages])
        for start in range(0, len(messages), _LARGEST_BATCH):
            self.add(messages[start:][:_LARGEST_BATCH], vectors[start:][:_LARGEST_BATCH])

    def search(self, question: str) -> list[str]:
        found = searcher.search_memories(
            question, self._store, n_results=HITS, candidate_strategy="union", lang="en"
        )
        return [hit["source_path"] for hit in found["results"]]

    def close(self) -> None:
        """It has nothing to close."""

    @cached_property
    def _drawers(self) -> Any:
        return palace.get_collection(self._store)
