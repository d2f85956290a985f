"""Mentions, the index of their words, and the entity that each is taken to mean."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import BindParameter, Select, bindparam, case, delete, func, insert, select, update

from reverie.assertions import ALIAS
from reverie.store.schema import assertions, channels, mentions, name_words
from reverie.store.transaction import Transaction, chunks


class Occurrence(NamedTuple):
    """A mention with what is needed of its assertion. `private_channel` is None in public."""

    assertion_id: int
    side: str
    text: str
    type: str
    person_id: int | None
    key: str
    entity: str | None
    predicate: str
    ends: bool
    said_at: int
    speakers: list[int]
    private_channel: int | None


class Usage(NamedTuple):
    """How often an entity is mentioned as one type, in private or in public."""

    entity: str
    type: str
    private: bool
    times: int


class Spelling(NamedTuple):
    key: str
    words: tuple[str, ...]


_AMONG: BindParameter[Any] = bindparam("among", expanding=True)
_IN_GROUP = mentions.c.group_id == bindparam("group")
_OCCURRENCES = (
    select(
        *(mentions.c[name] for name in Occurrence._fields[:7]),
        *(assertions.c[name] for name in Occurrence._fields[7:11]),
        case((channels.c.private, channels.c.id)),
    )
    .join_from(mentions, assertions, assertions.c.id == mentions.c.assertion_id)
    .join(channels, channels.c.id == assertions.c.channel_id)
)
_OCCURRENCES_BY = {
    "key": _OCCURRENCES.where(_IN_GROUP, mentions.c.key.in_(_AMONG)),
    "entity": _OCCURRENCES.where(_IN_GROUP, mentions.c.entity.in_(_AMONG)),
    "assertion_id": _OCCURRENCES.where(mentions.c.assertion_id.in_(_AMONG)),
}
# Adding nothing keeps SQLite from walking all mentions in order of entity to find a few keys.
_WORDINGS = select(mentions.c.entity + "", mentions.c.text).distinct().where(_IN_GROUP)
_WORDINGS_BY = {column: _WORDINGS.where(mentions.c[column].in_(_AMONG)) for column in ("key", "entity")}
_SPELLINGS = (
    select(name_words.c.key, name_words.c.words).distinct().where(name_words.c.group_id == bindparam("group"))
)
_USES_OF_NAME = (
    select(mentions.c.side)
    .join(assertions, assertions.c.id == mentions.c.assertion_id)
    .where(_IN_GROUP, mentions.c.key == name_words.c.key)
)
_ENDINGS_OF_NAME = _USES_OF_NAME.where(assertions.c.ends)
_other = mentions.alias("other")
_IN_ALIASES = (
    select(_other.c.key)
    .join_from(mentions, assertions, assertions.c.id == mentions.c.assertion_id)
    .join(_other, _other.c.assertion_id == assertions.c.id)
    .where(_IN_GROUP, mentions.c.key.in_(_AMONG), assertions.c.predicate == ALIAS)
)
_KIND_OF_USE = (mentions.c.entity, mentions.c.type, channels.c.private)
_USAGE = _OCCURRENCES_BY["entity"].with_only_columns(*_KIND_OF_USE, func.count()).group_by(*_KIND_OF_USE)
_UNINDEX = delete(name_words).where(
    name_words.c.group_id == bindparam("group"),
    name_words.c.key == bindparam("name"),
    ~_USES_OF_NAME.exists(),
)


def occurrences(tx: Transaction, column: str, among: Iterable[str | int]) -> list[Occurrence]:
    """By "key", "entity" or "assertion_id"."""
    query = _OCCURRENCES_BY[column]
    visible = tx.visible(query, assertions.c.channel_id)
    return [
        Occurrence(*row) for some in chunks(among) for row in tx.rows(visible, group=tx.group.id, among=some)
    ]


def keys_in(tx: Transaction, channel_ids: Collection[int]) -> set[str]:
    said = select(mentions.c.key).distinct().join(assertions, assertions.c.id == mentions.c.assertion_id)
    return set(tx.values(said.where(_IN_GROUP, assertions.c.channel_id.in_(channel_ids)), group=tx.group.id))


def entities_meant(tx: Transaction, keys: Iterable[str], column: str = "key") -> set[str]:
    return {entity for entity, _ in _wordings(tx, column, keys) if entity}


def wordings(tx: Transaction, entities: Iterable[str]) -> set[tuple[str, str]]:
    """Each entity with each text that has meant it."""
    return _wordings(tx, "entity", entities)


def _wordings(tx: Transaction, column: str, among: Iterable[str]) -> set[tuple[str, str]]:
    """A busy person has thousands of mentions, and few of these."""
    query = _WORDINGS_BY[column]
    if tx.hidden_channels:
        said = query.join(assertions, assertions.c.id == mentions.c.assertion_id)
        query = said.where(tx.may_see(assertions.c.channel_id))
    found = (row for some in chunks(among) for row in tx.rows(query, group=tx.group.id, among=some))
    return {(entity, text) for entity, text in found}


def spellings(
    tx: Transaction, column: str, among: Iterable[str], *, family: str | None = None, ended: bool = False
) -> set[Spelling]:
    """By "word" or "key", of the names that the reader may see. With `ended`, of those in an ending."""
    query = _spellings_by(column, family)
    if tx.hidden_channels or ended:
        uses = _ENDINGS_OF_NAME if ended else _USES_OF_NAME
        query = query.where(tx.visible(uses, assertions.c.channel_id).exists())
    return {
        Spelling(key, tuple(words.split(" ")))
        for some in chunks(among)
        for key, words in tx.rows(query, group=tx.group.id, among=some)
    }


@cache
def _spellings_by(column: str, family: str | None) -> Select[str, str]:
    query = _SPELLINGS.where(name_words.c[column].in_(_AMONG))
    return query.where(name_words.c.key.startswith(f"{family}:")) if family else query


def in_aliases_with(tx: Transaction, keys: Iterable[str]) -> set[str]:
    """Both sides of each alias that names one of these."""
    return {key for some in chunks(keys) for key in tx.values(_IN_ALIASES, group=tx.group.id, among=some)}


def usage(tx: Transaction, entities: Iterable[str]) -> list[Usage]:
    """Whoever the reader is."""
    return [
        Usage(*row) for some in chunks(entities) for row in tx.rows(_USAGE, group=tx.group.id, among=some)
    ]


def add(tx: Transaction, rows: Sequence[Mapping[str, Any]]) -> None:
    tx.run_each(insert(mentions), [{**row, "group_id": tx.group.id} for row in rows])


def index(tx: Transaction, new: Iterable[Spelling]) -> None:
    rows = [
        {"group_id": tx.group.id, "word": word, "key": key, "words": " ".join(words)}
        for key, words in set(new)
        for word in set(words)
    ]
    tx.upsert(name_words, rows)


def unindex(tx: Transaction, keys: Iterable[str]) -> None:
    """Those of these names that are no longer mentioned."""
    tx.run_each(_UNINDEX, [{"group": tx.group.id, "name": key} for key in keys])


def point(tx: Transaction, entities: Mapping[tuple[int, str], str]) -> None:
    one = (mentions.c.assertion_id == bindparam("assertion")) & (mentions.c.side == bindparam("which"))
    rows = [{"assertion": id_, "which": side, "entity": entity} for (id_, side), entity in entities.items()]
    tx.run_each(update(mentions).where(one), rows)
