"""synaptic-memory on SQLite, with its HNSW index and its default search."""

import asyncio
from pathlib import Path
from types import SimpleNamespace

from synaptic import Node, SynapticGraph
from synaptic.backends.sqlite_graph import SqliteGraphBackend

from benchmarks.peers.adapters import HITS, Message, spoken
from benchmarks.peers.adapters.encoder import Encoder


class Adapter:
    def __init__(self, store: Path) -> None:
        self._encoder, self._loop = Encoder(), asyncio.Runner()
        embedder = SimpleNamespace(embed=self._embed)
        self._graph = SynapticGraph(SqliteGraphBackend(str(store / "graph.db")), embedder=embedder)
        self._loop.run(self._graph.connect())

    def add(self, messages: list[Message], vectors: list[list[float]] | None = None) -> None:
        texts = [spoken(message) for message in messages]
        nodes = [
            Node(id=message["id"], content=text, embedding=vector)
            for message, text, vector in zip(
                messages, texts, vectors or self._encoder.many(texts), strict=True
            )
        ]
        self._loop.run(self._graph.backend.save_nodes_batch(nodes))

    def load(self, messages: list[Message]) -> None:
        self.add(messages, self._encoder.shared([spoken(message) for message in messages]))

    def search(self, question: str) -> list[str]:
        found = self._loop.run(self._graph.search(question, limit=HITS))
        return [hit.node.id for hit in found.nodes]

    def close(self) -> None:
        self._loop.run(self._graph.close())
        self._loop.close()

    async def _embed(self, text: str) -> list[float]:
        return self._encoder.one(text)
