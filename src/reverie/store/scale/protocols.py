"""What Reverie asks of each kind of engine. A failure is a `ServiceError`."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from reverie.errors import ServiceError
from reverie.store.filters import MessageFilter
from reverie.store.transaction import Transaction

Properties = dict[str, Any]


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


class Facts(NamedTuple):
    """A whole group's. `links` join experience to these entities, and `closed` are its private channels."""

    entities: Mapping[str, Properties]
    facts: Mapping[int, Properties]
    links: Sequence[Properties]
    closed: frozenset[int]


class Experience(NamedTuple):
    """Some nodes with all of their links, and the ids of others that are not to be held."""

    nodes: Sequence[Properties]
    links: Sequence[Properties]
    gone: Sequence[int]


class GraphCopy(Traversal, Protocol):
    """Each `read` runs under the copy's lock, so that the last to write has the newest."""

    def query(self, cypher: str, parameters: Mapping[str, Any]) -> list[Properties]: ...

    def is_filled(self) -> bool: ...

    def replace(self, read: Callable[[], Facts]) -> None: ...

    def update_experience(self, read: Callable[[], Experience]) -> None: ...

    def clear_experience(self) -> None: ...

    def count_experience(self) -> int: ...


@contextmanager
def failing_as(engine: str, settings: str, *errors: type[Exception]) -> Iterator[None]:
    """Only the kind of a library's error is passed on: its message may repeat an address or stored text."""
    try:
        yield
    except errors as error:
        raise ServiceError(
            f"{engine} cannot be used ({type(error).__name__}): check that it runs, and {settings}."
        ) from error
