"""What a language model said. These are inputs: each holds until a message that it rests on changes."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from hashlib import blake2b
from typing import Any, NamedTuple

from sqlalchemy import case, delete, func, insert, select

from reverie import moments
from reverie.assertions import ALIAS
from reverie.store import changes
from reverie.store.changes import Change, Consumer
from reverie.store.schema import (
    assertions,
    channels,
    episodes,
    mentions,
    messages,
    verdict_sources,
    verdicts,
)
from reverie.store.schema import changes as log
from reverie.store.transaction import Transaction, chunks


class Kind(StrEnum):
    INTENT = "intent"  # an episode's intent and salience
    READ = "read"  # a stretch of an episode was searched for relations
    RELATION = "relation"  # one that was found there
    NAME = "name"  # a name means no entity that was known before it
    ALIAS = "alias"  # or it does
    ANSWER = "answer"  # to a question, from some messages


ASSERTING = (Kind.RELATION, Kind.ALIAS)


class Verdict(NamedTuple):
    """`digest` stands for the input that was judged. The verdict goes with the episode of `message_id`."""

    kind: str
    digest: str
    message_id: int
    rests_on: list[int]
    body: dict[str, Any]


_VERDICTS = select(*(verdicts.c[name] for name in Verdict._fields)).order_by(verdicts.c.id)


def digest(tx: Transaction, *judged: object) -> str:
    return blake2b(json.dumps(judged).encode(), key=tx.group.secret, digest_size=16).hexdigest()


def add(tx: Transaction, new: Sequence[Verdict]) -> None:
    """Takes the place of whatever was said of the same inputs."""
    remove(tx, {verdict.digest for verdict in new})
    rows = [{**verdict._asdict(), "id": tx.group.new_id()} for verdict in new]
    tx.run_each(insert(verdicts), rows)
    sources = [{"message_id": id_, "verdict_id": row["id"]} for row in rows for id_ in set(row["rests_on"])]
    tx.run_each(insert(verdict_sources), sources)
    _extract_again(tx, new)


def remove(tx: Transaction, digests: Iterable[str]) -> None:
    for some in chunks(digests):
        _delete(tx, tx.values(select(verdicts.c.id).where(verdicts.c.digest.in_(some))))


def retract(tx: Transaction, message_ids: Iterable[int]) -> set[int]:
    """Deletes what rests on these messages. Returns the channels whose assertions that changes."""
    resting = select(verdict_sources.c.verdict_id)
    ids = {
        id_
        for some in chunks(message_ids)
        for id_ in tx.values(resting.where(verdict_sources.c.message_id.in_(some)))
    }
    return _delete(tx, ids)


def retract_aliases(tx: Transaction, channel_id: int) -> None:
    """For a channel that has become private: its names may no longer bear on those of others."""
    query = (
        select(verdicts.c.id)
        .distinct()
        .join(verdict_sources, verdict_sources.c.verdict_id == verdicts.c.id)
        .join(messages, messages.c.id == verdict_sources.c.message_id)
    )
    _delete(tx, tx.values(query.where(verdicts.c.kind == Kind.ALIAS, messages.c.channel_id == channel_id)))


def find(tx: Transaction, wanted: str) -> Verdict | None:
    return next((Verdict(*row) for row in tx.rows(_VERDICTS.where(verdicts.c.digest == wanted))), None)


def digests_of(tx: Transaction, kinds: Collection[Kind]) -> set[str]:
    return set(tx.values(select(verdicts.c.digest).where(tx.owns(verdicts.c.id), verdicts.c.kind.in_(kinds))))


def of_episodes(
    tx: Transaction, episode_ids: Collection[int], kinds: Collection[Kind]
) -> defaultdict[int, list[Verdict]]:
    query = _VERDICTS.add_columns(messages.c.episode_id).join(
        messages, messages.c.id == verdicts.c.message_id
    )
    found = defaultdict(list)
    for *verdict, episode_id in tx.rows(
        query.where(messages.c.episode_id.in_(episode_ids), verdicts.c.kind.in_(kinds))
    ):
        found[episode_id].append(Verdict(*verdict))
    return found


def unread_episodes(tx: Transaction) -> list[Change]:
    """The most salient first, and after all of them those that were postponed, in turn."""

    postponed = case((log.c.priority < 0, log.c.priority), else_=0)
    query = (
        changes.items(tx, Consumer.CHAT_MODEL)
        .add_columns(log.c.sequence)
        .outerjoin(episodes, episodes.c.id == log.c.item_id)
        .order_by(postponed.desc(), func.coalesce(episodes.c.salience, 1).desc(), log.c.priority.desc())
    )
    return [Change(*row) for row in tx.rows(query)]


def postpone(tx: Transaction, episode_ids: Iterable[int]) -> None:
    """So that episodes on which a model always fails cannot keep it from the others."""
    changes.record(tx, [Consumer.CHAT_MODEL], dict.fromkeys(episode_ids, -moments.now()))


class FirstUse(NamedTuple):
    key: str
    text: str
    type: str
    spans: list[list[int]]


def public_names(tx: Transaction) -> list[FirstUse]:
    """The first use in public of each name that stands for an entity of its own, in the order learnt."""
    query = (
        select(mentions.c.key, mentions.c.text, mentions.c.type, assertions.c.spans)
        .join_from(mentions, assertions, assertions.c.id == mentions.c.assertion_id)
        .join(channels, channels.c.id == assertions.c.channel_id)
        .where(mentions.c.group_id == tx.group.id, mentions.c.key == mentions.c.entity)
        .where(~channels.c.private, ~assertions.c.retracted, assertions.c.predicate != ALIAS)
        .order_by(assertions.c.learnt_at, assertions.c.said_at, mentions.c.key)
    )
    first: dict[str, FirstUse] = {}
    for row in tx.rows(query):
        first.setdefault(row.key, FirstUse(*row))
    return list(first.values())


def _delete(tx: Transaction, ids: Iterable[int]) -> set[int]:
    gone = []
    for some in chunks(ids):
        gone += [Verdict(*row) for row in tx.rows(_VERDICTS.where(verdicts.c.id.in_(some)))]
        tx.run(delete(verdict_sources).where(verdict_sources.c.verdict_id.in_(some)))
        tx.run(delete(verdicts).where(verdicts.c.id.in_(some)))
    return _extract_again(tx, gone)


def _extract_again(tx: Transaction, changed: Iterable[Verdict]) -> set[int]:
    """Hands sleep the episodes whose assertions these verdicts bear on, and returns their channels."""
    query = select(messages.c.episode_id, messages.c.at, messages.c.channel_id)
    rows = [
        row
        for some in chunks({verdict.message_id for verdict in changed if verdict.kind in ASSERTING})
        for row in tx.rows(query.where(messages.c.id.in_(some)))
    ]
    changes.record(tx, [Consumer.SLEEP], {row.episode_id: row.at for row in rows})
    return {row.channel_id for row in rows}
