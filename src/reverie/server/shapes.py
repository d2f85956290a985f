"""What routes have in common: bounded arguments, request bodies and pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from fastapi import Depends, Query
from pydantic import BaseModel, ConfigDict, Field

Item = TypeVar("Item")

_STORABLE = r"^[^\x00]*$"
_SAFE_INTEGER = 2**53 - 1  # JavaScript's

Id = Annotated[int, Field(ge=-_SAFE_INTEGER, le=_SAFE_INTEGER)]
Name = Annotated[str, Field(min_length=1, max_length=500, pattern=_STORABLE)]
Line = Annotated[str, Field(max_length=4_000, pattern=_STORABLE)]
Text = Annotated[str, Field(max_length=500_000)]
Names = Annotated[list[Name], Field(max_length=100)]
Ids = Annotated[list[Id], Field(max_length=200)]
When = Annotated[
    str, Field(max_length=40, pattern=_STORABLE, description="As in 2026-03-14 or 2026-03-14T09:30:00Z.")
]


class Body(BaseModel):
    """A misspelt field is refused, since ignoring it could widen what is forgotten or shown."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


@dataclass(frozen=True, slots=True)
class Problem:
    """One sentence: what is wrong, and the remedy."""

    detail: str


@dataclass(frozen=True)
class Page(Generic[Item]):
    """`next_offset` is null on the last page. `total` is null where counting would cost more."""

    items: list[Item]
    next_offset: int | None
    total: int | None


@dataclass(frozen=True, slots=True)
class _Paging:
    limit: int
    offset: int

    def of(self, everything: Sequence[Item]) -> Page[Item]:
        return self._page(everything[self.offset :], len(everything))

    def fetch(self, some: Callable[[int, int], Sequence[Item]]) -> Page[Item]:
        """`some` takes a limit and an offset."""
        return self._page(some(self.limit + 1, self.offset), None)

    def _page(self, rest: Sequence[Item], total: int | None) -> Page[Item]:
        next_offset = self.offset + self.limit if len(rest) > self.limit else None
        return Page(list(rest[: self.limit]), next_offset, total)


async def _paging(
    limit: Annotated[int, Query(ge=1, le=500)] = 50, offset: Annotated[int, Query(ge=0, le=10**9)] = 0
) -> _Paging:
    return _Paging(limit, offset)


Paging = Annotated[_Paging, Depends(_paging)]
