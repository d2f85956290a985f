"""What Reverie needs from an embedding model, and which one the settings choose."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from reverie.settings import DEFAULT_ENCODER, Settings

Vectors = NDArray[np.float32]

_LAST_LATIN = "\u024f"


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Vectors:
        """A row for each text, of any length. Raises `ModelError`."""


def load_encoder(settings: Settings) -> Encoder:
    # Each is slow to import, and only one is needed.
    if settings.embedding_base_url:
        from reverie.models.remote_encoder import RemoteEncoder

        return RemoteEncoder(settings.embedding_base_url, settings)
    from reverie.models.local_encoder import LocalEncoder

    return LocalEncoder.load(settings.embedding_model)


def encoder_name(settings: Settings) -> str:
    """Stored beside the vectors: those of two names are never compared."""
    if not settings.embedding_base_url:
        return settings.embedding_model
    width = f", {settings.embedding_dimensions} dimensions" if settings.embedding_dimensions else ""
    return f"{settings.embedding_model} (served{width})"


def can_read(name: str | None, text: str) -> bool:
    """The default model knows English. To it, all that is written in another script is much alike."""
    letters = [char for char in text if char.isalpha()]
    return name != DEFAULT_ENCODER or 2 * sum(char <= _LAST_LATIN for char in letters) >= len(letters)


def unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Vectors = np.divide(vectors, np.maximum(lengths, 1e-9), dtype=np.float32)
    return scaled
