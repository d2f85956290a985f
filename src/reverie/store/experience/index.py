"""Nodes' passages in the index, and which of them a search may return."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, bindparam, select

from reverie.store.filters import MessageFilter
from reverie.store.passages import of_message
from reverie.store.schema import experience, nodes, passages
from reverie.store.transaction import AnyRow, Transaction, chunks


def type_code(type_name: str) -> int:
    """Stands beside a node's vector where a message's author does."""
    return crc32(type_name.encode())


@dataclass(frozen=True)
class NodeFilter(MessageFilter):
    types: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.types or self.hidden_channels)

    def admits(self, owner_id: ColumnElement[int]) -> ColumnElement[bool]:
        query = select(nodes.c.id).where(nodes.c.id == owner_id)
        if self.types:
            query = query.where(nodes.c.type.in_(self.types))
        if self.hidden_channels:
            open_to_reader = experience.c.channel_id.not_in(self.hidden_channels)
            query = query.join(experience, experience.c.id == nodes.c.id).where(open_to_reader)
        return query.exists()

    def by_columns(self) -> MessageFilter:
        codes = frozenset(map(type_code, self.types)) or None
        return MessageFilter(authors=codes, hidden_channels=self.hidden_channels)

    def mask(
        self, channel: NDArray[np.int64], author: NDArray[np.int64], at: NDArray[np.int64]
    ) -> NDArray[np.bool_]:
        return self.by_columns().mask(channel, author, at)


_OF_NODES = (
    select(experience.c.id)
    .join_from(experience, passages, of_message(experience.c.id))
    .where(experience.c.id.in_(bindparam("among", expanding=True)))
)
_TO_SCORE = _OF_NODES.add_columns(passages.c.terms, passages.c.vector)
_TO_EMBED = _OF_NODES.add_columns(passages.c.id, passages.c.start, passages.c.stop).where(
    passages.c.vector.is_(None)
)


def to_score(tx: Transaction, node_ids: Collection[int]) -> Sequence[AnyRow]:
    """Each passage's node, terms and vector."""
    return [row for some in chunks(node_ids) for row in tx.rows(_TO_SCORE, among=some)]


def to_embed(tx: Transaction, node_ids: Collection[int]) -> Sequence[AnyRow]:
    """The node, id, start and stop of each passage that has no vector."""
    return tx.rows(_TO_EMBED, among=list(node_ids))
