"""How alike two terms are in meaning, from a small table of English stems. It needs no model at run time."""

from collections.abc import Collection
from functools import cache
from itertools import repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WORD_VECTORS = Path(__file__).with_name("word_vectors.npz")


def likeness(these: Collection[str], those: Collection[str]) -> NDArray[np.float32]:
    """Cosines, with a row for each of `these`. Zero where the table lacks either term."""
    return _vectors(these) @ _vectors(those).T


def is_english(term: str) -> bool:
    return term in _table()[0]


def _vectors(terms: Collection[str]) -> NDArray[np.float32]:
    rows, table = _table()
    found = np.fromiter(map(rows.get, terms, repeat(-1)), np.intp, len(terms))
    return table[found] * np.float32(1 / 127)


@cache
def _table() -> tuple[dict[str, int], NDArray[np.int8]]:
    with np.load(WORD_VECTORS) as saved:
        stems, vectors = saved["stems"].tobytes().decode().split(), saved["vectors"]
    return {stem: row for row, stem in enumerate(stems)}, np.pad(vectors, ((0, 1), (0, 0)))
