"""A sentence encoder in ONNX form, from a folder or the Hugging Face hub, with mean pooling."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, Truncation

from reverie.errors import ModelError
from reverie.models.encoder import Vectors
from reverie.models.runtime import on_every_core, once, open_session

_TOKENIZER_FILES = ("tokenizer.json",)
_WEIGHT_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MAX_TOKENS = 512
_BATCH_TOKENS = 256  # larger batches fall out of the processor's cache


class LocalEncoder:
    def __init__(self, tokenizer: Path, weights: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        self._session = open_session(weights)
        self._inputs = [expected.name for expected in self._session.get_inputs()]

    @staticmethod
    @once
    def load(model: str) -> "LocalEncoder":
        try:
            return LocalEncoder(_model_file(model, _TOKENIZER_FILES), _model_file(model, _WEIGHT_FILES))
        except Exception as error:  # the hub, the tokenizer and the runtime share no narrower base
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise ModelError(
                f"The embedding model {model} cannot be loaded ({cause}): connect once to download it, "
                "or set EMBEDDING_MODEL to a folder that holds tokenizer.json and model.onnx."
            ) from error

    def encode(self, texts: Sequence[str]) -> Vectors:
        encodings = self._tokenizer.encode_batch(
            list(texts), padding=None, truncation=Truncation(_MAX_TOKENS)
        )
        tokens = [encoding.ids for encoding in encodings]
        order = sorted(range(len(tokens)), key=lambda index: -len(tokens[index]))
        pooled = on_every_core(self._pool, list(_batches([tokens[index] for index in order])))
        return np.concatenate(pooled)[np.argsort(order)]

    def _pool(self, batch: list[list[int]]) -> Vectors:
        ids = np.zeros((len(batch), len(batch[0])), np.int64)
        mask = np.zeros_like(ids)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)] = tokens
            mask[row, : len(tokens)] = 1
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        summed: Vectors = np.matmul(mask[:, None].astype(np.float32), states)[:, 0]
        return summed


def is_on_disk(model: str) -> bool:
    return all(_file_on_disk(model, names) for names in (_TOKENIZER_FILES, _WEIGHT_FILES))


def _batches(longest_first: list[list[int]]) -> Iterator[list[list[int]]]:
    start = 0
    while start < len(longest_first):
        size = max(1, _BATCH_TOKENS // len(longest_first[start]))
        yield longest_first[start : start + size]
        start += size


def _model_file(model: str, names: Sequence[str]) -> Path:
    """The first of these files that the model has. The network is used only if none is on disk."""
    if found := _file_on_disk(model, names):
        return found
    if Path(model).expanduser().is_dir():
        raise FileNotFoundError(f"it has no {names[-1]}")
    from huggingface_hub import hf_hub_download

    for name in names[:-1]:
        with suppress(OSError):
            return Path(hf_hub_download(model, name))
    return Path(hf_hub_download(model, names[-1]))


def _file_on_disk(model: str, names: Sequence[str]) -> Path | None:
    folder = Path(model).expanduser()
    places = [folder] if folder.is_dir() else _snapshots(model)
    return next((place / name for place in places for name in names if (place / name).is_file()), None)


def _snapshots(model: str) -> list[Path]:
    """Looks in the hub's cache directly: importing its client would double the time of a command."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub.constants import HF_HUB_CACHE

    return sorted(Path(HF_HUB_CACHE, "models--" + model.replace("/", "--"), "snapshots").glob("*"))
