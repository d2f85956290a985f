"""Reverie through its public API, with default settings."""

from pathlib import Path

from benchmarks.corpora import write_lines
from benchmarks.peers.adapters import HITS, Message
from reverie import Memory
from reverie.models.encoder import load_encoder

STORE_FILE = "reverie.db"


class Adapter:
    def __init__(self, store: Path) -> None:
        self._memory, self._export = Memory(store / STORE_FILE), store / "messages.jsonl"

    def add(self, messages: list[Message]) -> None:
        self._memory.import_path(write_lines(self._export, messages))

    def add_without_vectors(self, messages: list[Message]) -> None:
        self._memory.import_path(write_lines(self._export, messages), embed=False)

    def encode_only(self, messages: list[Message]) -> None:
        load_encoder(self._memory.settings).encode([message["text"] for message in messages])

    def search(self, question: str) -> list[str]:
        return [hit.source_id for hit in self._memory.search(question, HITS)]

    def close(self) -> None:
        self._memory.close()
