"""Runs mempalace for `benchmarks.speed`, in an environment of its own: a JSON request and reply a line.

It gets the same encoder as Reverie, in the fp32 form that it ships with, on one thread. Its wrapper pads
every text to 256 tokens, which would make it several times slower, so that is turned off.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import onnxruntime
from chromadb.utils.embedding_functions import ONNXMiniLM_L6_V2
from huggingface_hub import hf_hub_download
from mempalace import miner, palace, searcher
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
_BULK = 2_000


def use_model_from_hub() -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)

    def embed(text: str) -> np.ndarray:
        ids = np.array([tokenizer.encode(text).ids])
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        pooled = session.run(None, given)[0][0].mean(axis=0)
        return pooled / np.linalg.norm(pooled)

    ONNXMiniLM_L6_V2._download_model_if_not_exists = lambda _: None
    ONNXMiniLM_L6_V2._forward = lambda _, texts, batch_size=32: np.array([embed(text) for text in texts])


class Peer:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._drawers = palace.get_collection(folder)
        self._added = 0

    def add(self, texts: list[str]) -> int:
        for text in texts:
            miner.add_drawer(self._drawers, "team", "chat", text, f"message-{self._added}", 0, "benchmark")
            self._added += 1
        return self._drawers.count()

    def load(self, texts: list[str], vectors: str) -> int:
        """Fills the store quickly, with vectors that are already made. Never timed."""
        made = np.load(Path(vectors))
        for start in range(0, len(texts), _BULK):
            some = texts[start : start + _BULK]
            sources = [f"loaded-{start + place}" for place in range(len(some))]
            about = [
                miner._build_drawer_metadata("team", "chat", source, 0, "benchmark", text, None)
                for source, text in zip(sources, some, strict=True)
            ]
            self._drawers.upsert(
                documents=some, ids=sources, metadatas=about, embeddings=made[start : start + _BULK].tolist()
            )
        return self._drawers.count()

    def search(self, query: str) -> int:
        found = searcher.search_memories(
            query, self._folder, n_results=10, candidate_strategy="union", lang="en"
        )
        return len(found["results"])


def main() -> None:
    replies, sys.stdout = sys.stdout, sys.stderr
    use_model_from_hub()
    peer = Peer(sys.argv[1])
    for line in sys.stdin:
        action, *arguments = json.loads(line)
        wall, cpu = time.perf_counter(), time.process_time()
        count = getattr(peer, action)(*arguments)
        print(
            json.dumps([time.perf_counter() - wall, time.process_time() - cpu, count]),
            file=replies,
            flush=True,
        )


if __name__ == "__main__":
    main()
