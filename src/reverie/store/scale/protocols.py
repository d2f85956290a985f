"""What Reverie asks of each kind of engine. A failure is a `ServiceError`."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from reverie.errors import ServiceError
from reverie.store.filters import MessageFilter
from reverie.store.transaction import Transaction


class VectorCandidates(Protocol):
    def nearest(
        self, tx: Transaction, query: NDArray[np.float32], limit: int, only: MessageFilter
    ) -> NDArray[np.int64]:
        """The group's passages that the filter admits and are likeliest to be close, best first."""


class Points(NamedTuple):
    about: NDArray[np.int64]  # columns: passage, channel, author, time
    vectors: NDArray[np.int8]


class VectorCopy(VectorCandidates, Protocol):
    def replace(self, key: int, pages: Iterable[Points]) -> None: ...

    def update(self, key: int, stored: Points, gone: Sequence[int]) -> None: ...

    def count(self, key: int) -> int: ...


class Link(NamedTuple):
    """A fact, between the keys of two entities."""

    id: int
    subject: str
    predicate: str
    object: str


class Traversal(Protocol):
    def links(self, entities: Collection[str], at: int) -> list[Link]:
        """The facts that involve one of these entities and hold at that moment."""


@contextmanager
def failing_as(engine: str, settings: str, *errors: type[Exception]) -> Iterator[None]:
    """Only the kind of a library's error is passed on: its message may repeat an address or stored text."""
    try:
        yield
    except errors as error:
        raise ServiceError(
            f"{engine} cannot be used ({type(error).__name__}): check that it runs, and {settings}."
        ) from error
