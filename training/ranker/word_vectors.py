"""Distils a small vector for each common English stem from the default encoder (Apache-2.0).

python -m training.ranker.word_vectors
"""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

from reverie.language.likeness import WORD_VECTORS
from reverie.language.terms import STOP_TERMS, stem
from reverie.models.encoder import unit
from reverie.models.local_encoder import LocalEncoder
from reverie.settings import DEFAULT_ENCODER

DIMENSIONS = 128


def main() -> None:
    tokens = json.loads(Path(hf_hub_download(DEFAULT_ENCODER, "tokenizer.json")).read_bytes())["model"][
        "vocab"
    ]
    forms = defaultdict(list)
    for word in sorted(tokens):
        if word.isascii() and word.isalpha() and len(word) > 1 and stem(word) not in STOP_TERMS:
            forms[stem(word)].append(word)
    encoded = unit(
        LocalEncoder.load(DEFAULT_ENCODER).encode([word for each in forms.values() for word in each])
    )
    starts = np.cumsum([0, *map(len, forms.values())])[:-1]
    vectors = unit(np.add.reduceat(encoded, starts))
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -DIMENSIONS:]
    quantised = np.rint(unit(vectors @ axes) * 127).astype(np.int8)
    np.savez(WORD_VECTORS, stems=np.frombuffer(" ".join(forms).encode(), np.uint8), vectors=quantised)
    print(f"{len(forms):,} stems, {WORD_VECTORS.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
