"""What a format provides, and how it reports what it cannot read."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

from reverie.errors import InputError
from reverie.incoming import Record, Skipped

if TYPE_CHECKING:
    from reverie.sources.files import File

EMPTY = Skipped("empty")


class Reader(Protocol):
    """One export in one format."""

    @property
    def format(self) -> str: ...

    @property
    def workspace(self) -> str | None:
        """The `Channel.source` of every record, if the format has just one."""

    @property
    def message_files(self) -> Sequence["File"]:
        """The files that `records` reads, each once. They measure its progress."""

    def records(self) -> Iterator[Record]: ...


class DamageError(InputError):
    """One file or record is unreadable. The message continues a sentence that starts with its name."""

    def sentence(self, where: str) -> str:
        return f"{where} {self}."

    def skipped(self, where: str) -> Skipped:
        return Skipped("damaged", self.sentence(where))
