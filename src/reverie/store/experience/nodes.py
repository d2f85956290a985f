"""A piece of experience is a row of `nodes`, with a row of `experience` for its text and its use."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    BindParameter,
    ColumnElement,
    Select,
    bindparam,
    case,
    delete,
    func,
    insert,
    literal,
    select,
    tuple_,
    update,
)

from reverie.moments import DAY
from reverie.store.changes import Consumer
from reverie.store.movable_text import LONG_TEXT_BYTES, as_stored, at_hand
from reverie.store.scale import following
from reverie.store.schema import experience, nodes
from reverie.store.transaction import AnyRow, Transaction, chunks

NO_CHANNEL = 0


class StoredNode(NamedTuple):
    id: int
    key: str
    type: str
    title: str
    properties: dict[str, Any]
    content: str
    tags: list[str]
    aliases: list[str]
    author: str
    editor: str | None
    channel_id: int
    session_id: int | None
    imported: bool
    created_at: int
    updated_at: int
    used_at: int
    level: int = 0
    dormant: bool = False
    vitality: float = 1
    accesses: int = 0
    successes: int = 0
    failures: int = 0


class Standing(NamedTuple):
    """What ranking reads of a node, which leaves out its text."""

    id: int
    type: str
    tags: list[str]
    updated_at: int
    dormant: bool
    vitality: float
    successes: int
    failures: int


class Cohort(NamedTuple):
    """Nodes that age alike: they have the same record, and have been idle for as many days."""

    idle_days: int  # whole ones
    days_begun: int  # the same, rounded up
    imported: bool
    level: int
    dormant: bool
    vitality: float
    accesses: int
    successes: int
    failures: int


class Step(NamedTuple):
    """A node of a session, without its text."""

    id: int
    session_id: int
    type: str
    properties: dict[str, Any]
    created_at: int


def _selecting(names: Sequence[str]) -> Select[Any]:
    columns = {**dict(nodes.c.items()), **dict(experience.c.items()), "title": nodes.c.name}
    return select(*(columns[name] for name in names)).join_from(
        experience, nodes, nodes.c.id == experience.c.id
    )


_AMONG: BindParameter[Any] = bindparam("among", expanding=True)
_NODES = _selecting(StoredNode._fields)
_STANDINGS = _selecting(Standing._fields)
_NODES_BY_ID = _NODES.where(experience.c.id.in_(_AMONG))
_STANDINGS_BY_ID = _STANDINGS.where(experience.c.id.in_(_AMONG))
_STEPS = _selecting(Step._fields).where(experience.c.session_id.in_(_AMONG)).order_by(experience.c.id)
_LAST_STEP = select(func.max(experience.c.id)).where(experience.c.session_id == bindparam("session"))
_ADD_NODE, _ADD_EXPERIENCE = insert(nodes), insert(experience)
_AMEND = update(experience).where(experience.c.id == bindparam("node"))
_USE = _AMEND.values(
    used_at=case((experience.c.used_at > bindparam("at"), experience.c.used_at), else_=bindparam("at")),
    dormant=False,
    vitality=1,
    accesses=experience.c.accesses + bindparam("accessed"),
    successes=experience.c.successes + bindparam("succeeded"),
    failures=experience.c.failures + bindparam("failed"),
)


def visible(tx: Transaction) -> ColumnElement[bool]:
    return tx.owns(experience.c.id) & tx.may_see(experience.c.channel_id)


def by_id(tx: Transaction, ids: Iterable[int]) -> dict[int, StoredNode]:
    return {row[0]: StoredNode(*row) for row in _among(tx, _NODES_BY_ID, ids)}


def openings(tx: Transaction, ids: Iterable[int]) -> dict[int, StoredNode]:
    """Like `by_id`, but content that is in a bucket is cut to its opening. Never save one of these."""
    columns = (as_stored(each) if each is experience.c.content else each for each in _NODES.selected_columns)
    found = (StoredNode(*row) for row in _among(tx, _NODES_BY_ID.with_only_columns(*columns), ids))
    return {node.id: node._replace(content=at_hand(node.content)) for node in found}


def standings(tx: Transaction, ids: Iterable[int]) -> dict[int, Standing]:
    return {row[0]: Standing(*row) for row in _among(tx, _STANDINGS_BY_ID, ids)}


def _among(tx: Transaction, query: Select[Any], ids: Iterable[int]) -> list[AnyRow]:
    query = tx.visible(query, experience.c.channel_id)
    owned = tx.group.ids
    return [row for some in chunks(id_ for id_ in ids if id_ in owned) for row in tx.rows(query, among=some)]


def ids_by_key(tx: Transaction, keys: Iterable[str]) -> dict[str, int]:
    query = select(nodes.c.key, nodes.c.id).where(nodes.c.group_id == tx.group.id, nodes.c.key.in_(_AMONG))
    return {key: id_ for some in chunks(keys) for key, id_ in tx.rows(query, among=some)}


def keyed_from(tx: Transaction, prefix: str) -> list[StoredNode]:
    """Newest first."""
    keyed = (nodes.c.group_id == tx.group.id) & nodes.c.key.startswith(prefix, autoescape=True)
    return [StoredNode(*row) for row in tx.rows(_NODES.where(keyed, visible(tx)).order_by(nodes.c.id.desc()))]


def everything(tx: Transaction) -> list[StoredNode]:
    return [StoredNode(*row) for row in tx.rows(_NODES.where(visible(tx)).order_by(experience.c.id))]


def all_ids(tx: Transaction) -> list[int]:
    return tx.values(select(experience.c.id).where(visible(tx)))


def authors(tx: Transaction) -> list[str]:
    return tx.values(select(experience.c.author).where(visible(tx)).distinct())


def ids_where(tx: Transaction, column: str, among: Collection[Any]) -> list[int]:
    query = select(experience.c.id).where(visible(tx), experience.c[column].in_(_AMONG))
    return [id_ for some in chunks(among) for id_ in tx.values(query, among=some)]


def newest_sessions(tx: Transaction, limit: int, offset: int, *, finished: bool = False) -> list[StoredNode]:
    query = _NODES.where(nodes.c.group_id == tx.group.id, nodes.c.type == "session")
    if finished:
        query = query.where(nodes.c.properties["status"].as_string() != "active")
    query = query.where(tx.may_see(experience.c.channel_id))
    ordered = query.order_by(experience.c.created_at.desc(), experience.c.id.desc())
    return [StoredNode(*row) for row in tx.rows(ordered.limit(limit).offset(offset))]


def steps(tx: Transaction, session_ids: Collection[int]) -> list[StoredNode]:
    query = _NODES.where(experience.c.session_id.in_(session_ids), tx.may_see(experience.c.channel_id))
    return [StoredNode(*row) for row in tx.rows(query.order_by(experience.c.id))]


def outlines(tx: Transaction, session_ids: Collection[int]) -> list[Step]:
    return [Step(*row) for row in _among(tx, _STEPS, session_ids)]


def last_step(tx: Transaction, session_id: int) -> int | None:
    step: int | None = tx.value(_LAST_STEP, session=session_id)
    return step


def cohorts(tx: Transaction, present: int) -> list[Cohort]:
    """Of the nodes that time can change. What was imported only starts to once it is used."""
    return [Cohort(*row) for row in tx.rows(select(*_cohort(present)).distinct().where(_in_play(tx)))]


def members(tx: Transaction, present: int, among: Iterable[Cohort]) -> list[tuple[int, Cohort]]:
    marks = _cohort(present)
    query = select(experience.c.id, *marks).where(_in_play(tx))
    found = (row for some in chunks(among, 500) for row in tx.rows(query.where(tuple_(*marks).in_(some))))
    return [(id_, Cohort(*rest)) for id_, *rest in found]


def _cohort(present: int) -> list[ColumnElement[Any]]:
    idle, day = literal(present, BigInteger) - experience.c.used_at, literal(DAY, BigInteger)
    return [idle // day, (idle + day - 1) // day, *(experience.c[name] for name in Cohort._fields[2:])]


def _in_play(tx: Transaction) -> ColumnElement[bool]:
    fading = ~experience.c.dormant | (experience.c.vitality > 0)
    return visible(tx) & fading & (~experience.c.imported | (experience.c.accesses > 0))


def counts(tx: Transaction) -> Sequence[AnyRow]:
    """How many nodes have each type, level and dormancy."""
    kinds = (nodes.c.type, experience.c.level, experience.c.dormant)
    query = select(*kinds, func.count()).join_from(experience, nodes, nodes.c.id == experience.c.id)
    return tx.rows(query.where(visible(tx)).group_by(*kinds))


def add(tx: Transaction, new: Sequence[StoredNode]) -> None:
    tx.run_each(_ADD_NODE, [{**_as_node(node), "id": node.id, "group_id": tx.group.id} for node in new])
    tx.run_each(_ADD_EXPERIENCE, [_as_experience(node) for node in new])
    following.announce(tx, [Consumer.NEO4J], [node.id for node in new])
    following.announce(tx, [Consumer.BUCKET], [node.id for node in new if _is_long(node)])


def save(tx: Transaction, node: StoredNode) -> None:
    _announce(tx, [node.id])
    following.announce(tx, [Consumer.BUCKET], [node.id] if _is_long(node) else [])
    tx.run(update(nodes).where(nodes.c.id == node.id).values(_as_node(node)))
    tx.run(update(experience).where(experience.c.id == node.id).values(_as_experience(node)))


def _is_long(node: StoredNode) -> bool:
    return len(node.content.encode()) > LONG_TEXT_BYTES


def _announce(tx: Transaction, ids: Collection[int]) -> None:
    """Before they are overwritten or removed."""
    following.announce(tx, [Consumer.NEO4J], ids)
    following.announce_long_texts(tx, experience.c.content, experience.c.id, ids)


def _as_node(node: StoredNode) -> dict[str, Any]:
    return {"key": node.key, "type": node.type, "name": node.title, "properties": node.properties}


def _as_experience(node: StoredNode) -> dict[str, Any]:
    return {name: value for name, value in node._asdict().items() if name in experience.c}


def amend(tx: Transaction, values_by_id: Mapping[int, Mapping[str, Any]]) -> None:
    """Each node must be given the same columns."""
    tx.run_each(_AMEND, [{"node": id_, **values} for id_, values in values_by_id.items()])


def use(
    tx: Transaction, ids: Collection[int], at: int, *, accessed: bool, success: bool | None = None
) -> None:
    """Use wakes a node and restores its vitality."""
    tally = {"accessed": int(accessed), "succeeded": int(success is True), "failed": int(success is False)}
    tx.run_each(_USE, [{"node": id_, "at": at, **tally} for id_ in ids])
    following.announce(tx, [Consumer.NEO4J], () if success is None else ids)


def remove(tx: Transaction, ids: Collection[int]) -> None:
    for some in chunks(ids):
        _announce(tx, some)
        tx.run(delete(experience).where(experience.c.id.in_(some)))
        tx.run(delete(nodes).where(nodes.c.id.in_(some)))
        tx.run(update(experience).where(experience.c.session_id.in_(some)).values(session_id=None))
