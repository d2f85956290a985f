"""The peers' encoder: Reverie's model in the fp32 form that mempalace ships, without padding.

Like Reverie's, it gives a text one thread, and spreads a batch over the cores.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

WIDTH = 384


class Encoder:
    def __init__(self) -> None:
        model = Path(os.environ["PEERS_MODEL"])
        self._tokenizer = Tokenizer.from_file(str(model / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(256)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model / "onnx/model.onnx", options)

    def one(self, text: str) -> list[float]:
        ids = np.array([self._tokenizer.encode(text).ids])
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        pooled = self._session.run(None, given)[0][0].mean(axis=0)
        return (pooled / np.linalg.norm(pooled)).tolist()

    def many(self, texts: Sequence[str]) -> list[list[float]]:
        if len(texts) == 1:
            return [self.one(texts[0])]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(self.one, texts))

    def shared(self, texts: Sequence[str]) -> list[list[float]]:
        """The same vectors, made once for all the peers."""
        from hashlib import sha256

        file = Path(os.environ["PEERS_VECTORS"], sha256(repr(texts).encode()).hexdigest() + ".npy")
        if not file.exists():
            file.parent.mkdir(exist_ok=True)
            np.save(file, np.array(self.many(texts), np.float32))
        return np.load(file).tolist()
