"""Writes a file whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """An empty file that only its owner can read, which takes the place of `target` once it is written."""
    descriptor, name = tempfile.mkstemp(prefix=".reverie-", suffix=".partial", dir=target.parent)
    os.close(descriptor)
    draft = Path(name)
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
