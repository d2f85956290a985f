"""Which messages a search may return, as SQL and as a mask over arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, FromClause, and_, select, true

from reverie.moments import UNDATED
from reverie.store.schema import messages


@dataclass(frozen=True)
class MessageFilter:
    channels: frozenset[int] | None = None
    authors: frozenset[int] | None = None
    since: int | None = None
    until: int | None = None
    keep_undated: bool = False
    hidden_channels: frozenset[int] = frozenset()

    def __bool__(self) -> bool:
        return self != MessageFilter(keep_undated=self.keep_undated)

    def admits(self, owner_id: ColumnElement[int]) -> ColumnElement[bool]:
        return select(messages.c.id).where(messages.c.id == owner_id, self.condition()).exists()

    def by_columns(self) -> "MessageFilter":
        """The same filter, in terms of the channel, author and time that are kept beside a vector."""
        return self

    def condition(self, rows: FromClause = messages) -> ColumnElement[bool]:
        tests: list[ColumnElement[bool]] = [true()]
        if self.hidden_channels:
            tests.append(rows.c.channel_id.not_in(self.hidden_channels))
        if self.channels is not None:
            tests.append(rows.c.channel_id.in_(self.channels))
        if self.authors is not None:
            tests.append(rows.c.author_id.in_(self.authors))
        if period := self.period():
            within = rows.c.at.between(*period)
            tests.append(within | (rows.c.at == UNDATED) if self.keep_undated else within)
        return and_(*tests)

    def mask(
        self, channel: NDArray[np.int64], author: NDArray[np.int64], at: NDArray[np.int64]
    ) -> NDArray[np.bool_]:
        keep = np.ones(len(at), np.bool_)
        if self.hidden_channels:
            keep &= ~_among(channel, self.hidden_channels)
        if self.channels is not None:
            keep &= _among(channel, self.channels)
        if self.authors is not None:
            keep &= _among(author, self.authors)
        if period := self.period():
            keep &= ((period[0] <= at) & (at <= period[1])) | ((at == UNDATED) & self.keep_undated)
        return keep

    def period(self) -> tuple[int, int] | None:
        if self.since is None and self.until is None:
            return None
        return (
            -UNDATED if self.since is None else self.since,
            UNDATED - 1 if self.until is None else self.until,
        )


def _among(values: NDArray[np.int64], wanted: frozenset[int]) -> NDArray[np.bool_]:
    """Under "sort", NumPy compares with each of a few in turn, which beats its default table."""
    return np.isin(values, list(wanted), kind="sort" if len(wanted) <= 16 else None)
