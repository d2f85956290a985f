"""Bounded reads for context and the explorer: each costs the same however large memory is."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import bindparam, func, select

from reverie.moments import UNDATED
from reverie.store.passages import of_message
from reverie.store.schema import assertions, channels, episodes, mentions, messages, passages
from reverie.store.transaction import Transaction

_LIVELIEST_CHANNELS = 12


class Recent(NamedTuple):
    id: int
    salience: float
    ended_at: int
    has_facts: bool


_VECTORS = (
    select(messages.c.id, passages.c.vector)
    .join_from(messages, passages, of_message(messages.c.id))
    .where(messages.c.id.in_(bindparam("ids", expanding=True)), passages.c.vector.is_not(None))
    .order_by(passages.c.id)
)
_OPENINGS = (
    select(messages.c.id)
    .order_by(messages.c.episode_id, messages.c.position)
    .where(
        messages.c.episode_id.in_(bindparam("ids", expanding=True)), messages.c.position < bindparam("count")
    )
)
_HAS_FACTS = select(assertions.c.id).where(assertions.c.episode_id == episodes.c.id).exists()
_RECENT = (
    select(*(episodes.c[name] for name in Recent._fields[:-1]), _HAS_FACTS)
    .where(episodes.c.channel_id == bindparam("channel"))
    .order_by(episodes.c.ended_at.desc())
    .limit(bindparam("limit"))
)
_NAMING = (
    select(mentions.c.assertion_id)
    .join(assertions, assertions.c.id == mentions.c.assertion_id)
    .where(mentions.c.group_id == bindparam("group"), mentions.c.entity == bindparam("entity"))
    # Adding 0 keeps SQLite on the entity's index.
    .where((assertions.c.at + 0 <= bindparam("until")) | (assertions.c.at + 0 == UNDATED))
    .order_by(mentions.c.assertion_id.desc())
    .limit(bindparam("limit"))
)


def vectors_of(tx: Transaction, message_ids: Collection[int]) -> dict[int, list[NDArray[np.float32]]]:
    """Each message's unit vectors, one a passage."""
    found: dict[int, list[NDArray[np.float32]]] = {}
    for message_id, packed in tx.rows(_VECTORS, ids=list(message_ids)):
        vector = np.frombuffer(packed, np.int8).astype(np.float32)
        found.setdefault(message_id, []).append(vector / max(float(np.linalg.norm(vector)), 1))
    return found


def openings(tx: Transaction, episode_ids: Collection[int], count: int) -> list[int]:
    """The ids of each episode's first messages."""
    return tx.values(_OPENINGS, ids=list(episode_ids), count=count)


def recent_episodes(tx: Transaction, limit: int) -> list[Recent]:
    """The latest of the channels that spoke last, about `limit` in all."""
    latest = select(func.max(episodes.c.ended_at)).where(episodes.c.channel_id == channels.c.id)
    visible = select(channels.c.id).where(tx.owns(channels.c.id), tx.may_see(channels.c.id))
    lively = tx.values(visible.order_by(latest.scalar_subquery().desc()).limit(_LIVELIEST_CHANNELS))
    return [
        Recent(*row)
        for channel in lively
        for row in tx.rows(_RECENT, channel=channel, limit=limit // len(lively))
    ]


def assertions_naming(tx: Transaction, entity: str, until: int, limit: int) -> list[int]:
    """The ids of those that were stored last, among the undated and those in effect by `until`."""
    query = tx.visible(_NAMING, assertions.c.channel_id)
    return tx.values(query, group=tx.group.id, entity=entity, until=until, limit=limit)


def latest_assertions(tx: Transaction, until: int, limit: int) -> list[int]:
    """The ids of those that took effect last by `until`, then of undated ones."""
    visible = select(assertions.c.id).where(tx.owns(assertions.c.id + 0), tx.may_see(assertions.c.channel_id))
    dated = tx.values(visible.where(assertions.c.at <= until).order_by(assertions.c.at.desc()).limit(limit))
    return dated + tx.values(visible.where(assertions.c.at == UNDATED).limit(limit - len(dated)))
