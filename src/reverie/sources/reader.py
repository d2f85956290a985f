"""What a source provides, and how it reports what it cannot read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Protocol, Self, runtime_checkable

from reverie.errors import InputError
from reverie.incoming import Record, Skipped

if TYPE_CHECKING:
    from reverie.sources.files import File

EMPTY = Skipped("empty")
SYSTEM_EVENT = Skipped("system event")
REPEATED = Skipped("repeated")


@dataclass(frozen=True, slots=True)
class Options:
    """What the user said about an export, for the formats that do not say it themselves."""

    date: datetime | None = None
    workspace_url: str | None = None


@dataclass(frozen=True, slots=True)
class Reader:
    """`records` gives the same records, in the same order, each time it is called.

    `workspace` is the `Channel.source` of them all, where two of its kind should not share a group unasked.
    """

    format: str
    records: Callable[[], Iterable[Record]]
    workspace: str | None = None

    @classmethod
    def of_each(cls, name: str, files: Sequence["File"], read: Callable[["File"], Iterable[Record]]) -> Self:
        """A reader of files that stand alone."""
        return cls(name, lambda: each_file(files, read))


@runtime_checkable
class Source(Protocol):
    """A format. A module with these two functions is one."""

    def claims(self, file: "File", head: bytes) -> bool:
        """Whether a file is in this format, by its first bytes. It is asked of many files, so it is quick."""

    def reader(self, files: Sequence["File"], options: Options) -> Reader | None:
        """Reads the files that were claimed. None if, taken together, they are not an export after all."""


class DamageError(InputError):
    """One file or record is unreadable. The message continues a sentence that starts with its name."""

    def sentence(self, where: str) -> str:
        return f"{where} {self}."

    def skipped(self, where: str) -> Skipped:
        return Skipped("damaged", self.sentence(where))


def each_file(files: Iterable["File"], read: Callable[["File"], Iterable[Record]]) -> Iterator[Record]:
    """Damage ends only the file that has it."""
    for file in files:
        try:
            yield from read(file)
        except DamageError as damage:
            yield damage.skipped(file.label)
