"""Opens an export, whatever its format and packaging."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from reverie.errors import InputError
from reverie.incoming import Record, Skipped
from reverie.moments import When
from reverie.sources.files import Files, open_files
from reverie.sources.reader import Options


class Export:
    """An open export. `other_files` counts its files that no source reads.

    `is_silent` holds until `records` has given something that was not skipped.
    """

    def __init__(self, files: Files, options: Options) -> None:
        from reverie.sources.recognition import recognise  # late, as the sources load pydantic

        if not any(file.size for file in files.all):
            raise InputError(f"{files.path} is empty: check that the export is complete.")
        self._found = recognise(files, options)
        self._files = files
        self._size = sum(file.size for file in self._found.files)
        self._finished = False
        self.format = "+".join(reader.format for reader in self._found.readers)
        self.workspace = next((reader.workspace for reader in self._found.readers if reader.workspace), None)
        self.other_files = len(files.all) - len(self._found.files) - len(self._found.unreadable)
        self.is_silent = True
        files.bytes_read = 0

    @property
    def progress(self) -> float:
        """How far the latest call of `records` has read, from 0 to 1."""
        return 1.0 if self._finished else min(1.0, self._files.bytes_read / max(1, self._size))

    def records(self) -> Iterator[Record]:
        """Every record from the start, in the same order on each call."""
        self._files.bytes_read, self._finished = 0, False
        yield from self._found.unreadable
        for reader in self._found.readers:
            for record in reader.records():
                self.is_silent &= isinstance(record, Skipped)
                yield record
        self._finished = True


@contextmanager
def open_export(
    path: str | PathLike[str], workspace_url: str | None = None, date: When | None = None
) -> Iterator[Export]:
    """Opens a file, folder or zip archive.

    `workspace_url` is the base of Slack permalinks, and `date` is that of a meeting or a note.
    """
    from reverie.sources.times import given_time

    options = Options(None if date is None else given_time(date), workspace_url)
    with open_files(Path(path)) as files:
        yield Export(files, options)
