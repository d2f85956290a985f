"""Writes a file whole or not at all, for its owner's eyes only, and never over a store."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reverie.drafts import draft_of
from reverie.errors import InputError

_BESIDE_A_STORE = ("-wal", "-shm", "-journal")
_STORE_MAGIC = b"SQLite format 3\0"


def named(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111  # Path's own raises on ~typo


@contextmanager
def replacing(path: Path, store: Path | None, *, overwrite: bool, is_backup: bool = False) -> Iterator[Path]:
    """Gives an empty file, which takes the place of `path` once it is written."""
    try:
        target = Path(os.path.realpath(path))
        if fault := _objection(target, store, overwrite=overwrite, is_backup=is_backup):
            raise InputError(f"{path} {fault}.")
        with draft_of(target) as draft:
            yield draft
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error.strerror}): choose another path.") from error


def _objection(target: Path, store: Path | None, *, overwrite: bool, is_backup: bool) -> str | None:
    if store and str(target) in (f"{store.resolve()}{ending}" for ending in ("", *_BESIDE_A_STORE)):
        return "is the store itself: choose another path"
    if any(Path(f"{target}{ending}").exists() for ending in _BESIDE_A_STORE):
        return "is a database that is in use, or was not closed: choose another path"
    if not target.exists():
        return None
    if not target.is_file():
        return "is a folder or a device: name a file"
    with target.open("rb") as existing:
        if existing.read(len(_STORE_MAGIC)) == _STORE_MAGIC and not is_backup:
            return "is a database: choose another path"
    return None if overwrite else "already exists: choose another path, or replace it with --overwrite"
