"""Assertions: writing them for sleep, and reading them with their entities for the graph."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import BindParameter, ColumnElement, Select, bindparam, delete, insert, select, update

from reverie.assertions import Span
from reverie.incoming import Origin
from reverie.store import changes
from reverie.store.schema import assertions, evidence, mentions, messages, nodes, statements
from reverie.store.transaction import AnyRow, Transaction, chunks


class Side(NamedTuple):
    """An entity, or a literal such as a date, whose key starts with an equals sign."""

    key: str
    name: str


class Claim(NamedTuple):
    """An assertion whose mentions have been resolved."""

    id: int
    predicate: str
    subject: Side | None
    object: Side | None
    ends: bool
    at: int
    said_at: int
    learnt_at: int
    reason: str | None
    spans: tuple[Span, ...]
    signature: str
    stated: bool


_subject, _object = mentions.alias("subject"), mentions.alias("object")
_subject_node, _object_node = nodes.alias("subject_node"), nodes.alias("object_node")
_CLAIMS = (
    select(
        *(assertions.c[name] for name in ("id", "predicate", "value")),
        _subject.c.key,
        _subject.c.entity,
        _subject_node.c.name,
        _object.c.key,
        _object.c.entity,
        _object_node.c.name,
        *(assertions.c[name] for name in Claim._fields[4:]),
    )
    .outerjoin_from(
        assertions, _subject, (_subject.c.assertion_id == assertions.c.id) & (_subject.c.side == "subject")
    )
    .outerjoin(_object, (_object.c.assertion_id == assertions.c.id) & (_object.c.side == "object"))
    .outerjoin(
        _subject_node,
        (_subject_node.c.group_id == _subject.c.group_id) & (_subject_node.c.key == _subject.c.entity),
    )
    .outerjoin(
        _object_node,
        (_object_node.c.group_id == _object.c.group_id) & (_object_node.c.key == _object.c.entity),
    )
    .where(~assertions.c.retracted)
)
_AMONG: BindParameter[Any] = bindparam("among", expanding=True)
_NAMING = select(mentions.c.assertion_id).where(
    mentions.c.group_id == bindparam("group"), mentions.c.entity.in_(_AMONG)
)
_ABOUT = _CLAIMS.where(assertions.c.id.in_(_NAMING))
_CITING = _CLAIMS.where(
    assertions.c.id.in_(select(evidence.c.assertion_id).where(evidence.c.message_id.in_(_AMONG)))
)
_BY_ID = _CLAIMS.where(assertions.c.id.in_(_AMONG))
_IN_EPISODES = _CLAIMS.where(assertions.c.episode_id.in_(_AMONG))
_BY_AGENTS = select(messages.c.id).where(messages.c.origin == Origin.AGENT.value)
_BY_AGENTS_AMONG = _BY_AGENTS.where(messages.c.id.in_(_AMONG))


def about(tx: Transaction, entities: Iterable[str]) -> list[Claim]:
    return _among(tx, _ABOUT, entities)


def citing(tx: Transaction, message_ids: Iterable[int]) -> list[Claim]:
    return _among(tx, _CITING, message_ids)


def by_id(tx: Transaction, ids: Iterable[int]) -> list[Claim]:
    return _among(tx, _BY_ID, (id_ for id_ in ids if id_ in tx.group.ids))


def in_episodes(tx: Transaction, episode_ids: Iterable[int]) -> list[Claim]:
    return _among(tx, _IN_EPISODES, episode_ids)


def said_by_agents(tx: Transaction, message_ids: Iterable[int] | None = None) -> set[int]:
    """Which of these messages, or else of all that are evidence, an agent wrote."""
    if message_ids is None:
        cited = select(evidence.c.message_id).where(tx.owns(evidence.c.message_id))
        return set(tx.values(_BY_AGENTS.where(messages.c.id.in_(cited))))
    return {id_ for some in chunks(message_ids) for id_ in tx.values(_BY_AGENTS_AMONG, among=some)}


def everything(tx: Transaction) -> list[Claim]:
    return _claims(tx, _CLAIMS.where(tx.owns(assertions.c.id)))


def between(tx: Transaction, first: int, last: int) -> list[Claim]:
    return _claims(tx, _CLAIMS.where(tx.owns(assertions.c.id + 0), assertions.c.at.between(first, last)))


def _among(tx: Transaction, query: Select[*tuple[Any, ...]], wanted: Iterable[Any]) -> list[Claim]:
    found = (claim for some in chunks(wanted) for claim in _claims(tx, query, group=tx.group.id, among=some))
    return list({claim.id: claim for claim in found}.values())


def _claims(tx: Transaction, query: Select[*tuple[Any, ...]], **parameters: Any) -> list[Claim]:
    visible = tx.visible(query, assertions.c.channel_id)
    return [claim for row in tx.rows(visible, **parameters) if (claim := _claim(row))]


def _claim(row: AnyRow) -> Claim | None:
    id_, predicate, value, subject_key, subject, subject_name, object_key, object_, object_name, *rest = row
    if (subject_key and not subject) or (object_key and not object_):
        return None  # sleep is resolving it in this very transaction
    ends, at, said_at, learnt_at, reason, spans, signature, stated = rest
    return Claim(
        id_,
        predicate,
        subject and Side(subject, subject_name),
        Side(f"={value}", value) if value else object_ and Side(object_, object_name),
        ends,
        at,
        said_at,
        learnt_at,
        reason,
        tuple(Span(*span) for span in spans),
        signature,
        stated,
    )


def rows_of_episodes(tx: Transaction, episode_ids: Iterable[int]) -> list[AnyRow]:
    query = select(assertions)
    return [
        row for some in chunks(episode_ids) for row in tx.rows(query.where(assertions.c.episode_id.in_(some)))
    ]


def outdated_episodes(tx: Transaction, channel_ids: Collection[int]) -> list[int]:
    """Those that have assertions and have changed since."""
    changed = assertions.c.episode_id.in_(changes.items(tx, changes.Consumer.SLEEP))
    return tx.values(
        select(assertions.c.episode_id).distinct().where(changed, assertions.c.channel_id.in_(channel_ids))
    )


def add(tx: Transaction, rows: Sequence[Mapping[str, Any]]) -> None:
    tx.run_each(insert(assertions), rows)
    cited = {(span[0], row["id"]) for row in rows for span in row["spans"]}
    tx.run_each(insert(evidence), [{"message_id": message, "assertion_id": id_} for message, id_ in cited])


def amend(tx: Transaction, assertion_id: int, **values: Any) -> None:
    tx.run(update(assertions).where(assertions.c.id == assertion_id).values(values))


def remove(tx: Transaction, rows: Sequence[AnyRow]) -> None:
    cited = [{"message": span[0], "gone": row.id} for row in rows for span in row.spans]
    is_pair: ColumnElement[bool] = evidence.c.message_id == bindparam("message")
    tx.run_each(delete(evidence).where(is_pair, evidence.c.assertion_id == bindparam("gone")), cited)
    for ids in chunks(row.id for row in rows):
        tx.run(delete(mentions).where(mentions.c.assertion_id.in_(ids)))
        tx.run(delete(assertions).where(assertions.c.id.in_(ids)))


def retract(tx: Transaction, message_id: int) -> None:
    """Hides what a message asserted before an edit, since its quotes no longer hold."""
    citing_it = select(evidence.c.assertion_id).where(evidence.c.message_id == message_id)
    tx.run(update(assertions).where(assertions.c.id.in_(citing_it)).values(retracted=True))
    tx.run(delete(statements).where(statements.c.message_id == message_id))
