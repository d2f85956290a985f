"""mem0 on Qdrant's local mode, with its lemmas and BM25, storing messages as they are."""

from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch
from uuid import uuid4

from fastembed import SparseTextEmbedding
from mem0 import Memory
from mem0.utils.factory import EmbedderFactory, LlmFactory
from mem0.utils.lemmatization import lemmatize_for_bm25
from spacy.lang.en.stop_words import STOP_WORDS

from benchmarks.peers.adapters import HITS, Message, spoken
from benchmarks.peers.adapters.encoder import WIDTH, Encoder

_USER = {"user_id": "team"}


class Adapter:
    def __init__(self, store: Path) -> None:
        self._encoder = Encoder()
        embedder = SimpleNamespace(
            embed=lambda text, memory_action=None: self._encoder.one(text),
            embed_batch=lambda texts, memory_action=None: self._encoder.many(texts),
        )
        qdrant = {"path": str(store / "qdrant"), "on_disk": True, "embedding_model_dims": WIDTH}
        config = {
            "vector_store": {"provider": "qdrant", "config": qdrant},
            "history_db_path": str(store / "history.db"),
        }
        with (
            patch.object(EmbedderFactory, "create", return_value=embedder),
            patch.object(LlmFactory, "create", return_value=None),
        ):
            self._memory = Memory.from_config(config)
        # The "model" that it would download is a list of stop words.
        self._memory.vector_store._bm25_encoder = SparseTextEmbedding(
            "Qdrant/bm25", specific_model_path=str(store), stopwords=STOP_WORDS
        )

    def add(self, messages: list[Message]) -> None:
        """One by one, which is also what it does with a list."""
        for message in messages:
            self._memory.add(spoken(message), metadata={"key": message["id"]}, infer=False, **_USER)

    def load(self, messages: list[Message]) -> None:
        texts = [spoken(message) for message in messages]
        payloads = [
            {"key": message["id"], "data": text, "text_lemmatized": lemmatize_for_bm25(text), **_USER}
            for message, text in zip(messages, texts, strict=True)
        ]
        self._memory.vector_store.insert(self._encoder.shared(texts), payloads, [str(uuid4()) for _ in texts])

    def search(self, question: str) -> list[str]:
        """Its default of twenty hits gathers more candidates than asking for ten would."""
        found = self._memory.search(question, filters=_USER)
        return [hit["metadata"]["key"] for hit in found["results"][:HITS]]

    def close(self) -> None:
        self._memory.vector_store.client.close()
