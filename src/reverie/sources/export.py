"""Opens an export, whatever its format and packaging."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from os import PathLike
from pathlib import Path

from reverie.errors import InputError
from reverie.incoming import Record
from reverie.sources.files import Files, open_files
from reverie.sources.reader import DamageError, Reader


class Export:
    """An open export. `format` is "slack" or "jsonl"; `workspace` is None where the format has none."""

    def __init__(self, files: Files, reader: Reader) -> None:
        self.format = reader.format
        self.workspace = reader.workspace
        self._files = files
        self._reader = reader
        self._size = sum(file.size for file in reader.message_files)
        self._finished = False
        files.bytes_read = 0

    @property
    def progress(self) -> float:
        """How far the latest call of `records` has read, from 0 to 1."""
        return 1.0 if self._finished else min(1.0, self._files.bytes_read / max(1, self._size))

    def records(self) -> Iterator[Record]:
        """Every record from the start, in the same order on each call."""
        self._files.bytes_read, self._finished = 0, False
        yield from self._reader.records()
        self._finished = True


@contextmanager
def open_export(path: str | PathLike[str], workspace_url: str | None = None) -> Iterator[Export]:
    """Open a file, gzip file, folder or zip archive. `workspace_url` is the base of Slack permalinks."""
    with open_files(Path(path)) as files:
        yield Export(files, _reader_of(files, workspace_url))


def _reader_of(files: Files, workspace_url: str | None) -> Reader:
    from reverie.sources import jsonl, slack  # late, as they load pydantic

    if not any(file.size for file in files.all):
        raise InputError(f"{files.path} is empty: check that the export is complete.")
    # Each returns None for content that is not its own. The least particular comes last.
    formats: tuple[Callable[[Files], Reader | None], ...] = (
        partial(slack.recognise, workspace_url=workspace_url),
        jsonl.recognise,
    )
    try:
        for recognise in formats:
            if reader := recognise(files):
                return reader
    except DamageError as damage:
        raise InputError(damage.sentence(str(files.path))) from damage
    raise InputError(
        f"{files.path} is not in a known format: give a whole Slack export (the zip or its folder), "
        "or one file of JSON Lines in UTF-8, with an object on each line."
    )
