"""The search index's rows: each passage's terms, and how common each term is in its group."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from sqlalchemy import ColumnElement, Table, bindparam, delete, func, insert, select

from reverie.store import keywords, movable_text, vectors
from reverie.store.schema import PASSAGE_BITS, messages, passages, vocabulary
from reverie.store.transaction import AnyRow, Transaction, chunks


class Passage(NamedTuple):
    id: int
    start: int
    stop: int
    traits: int
    terms: str


def of_message(message_id: ColumnElement[int]) -> ColumnElement[bool]:
    first = message_id * (1 << PASSAGE_BITS)
    return passages.c.id.between(first, first + ((1 << PASSAGE_BITS) - 1))


def add(tx: Transaction, new: Sequence[Passage]) -> None:
    tx.run_each(insert(passages), [passage._asdict() for passage in new])
    keywords.add(tx, {passage.id: passage.terms for passage in new})
    _count(tx, [passage.terms for passage in new], +1)


def remove(tx: Transaction, owner_ids: Collection[int], owners: Table = messages) -> None:
    for ids in chunks(owner_ids):
        query = select(passages.c.id, passages.c.terms).join(owners, of_message(owners.c.id))
        old = {row.id: row.terms for row in tx.rows(query.where(owners.c.id.in_(ids)))}
        tx.run_each(
            delete(passages).where(passages.c.id == bindparam("gone")), [{"gone": id_} for id_ in old]
        )
        keywords.remove(tx, old)
        vectors.remove(tx, old.keys())
        for unused in chunks(_count(tx, old.values(), -1)):
            in_group = vocabulary.c.group_id == tx.group.id
            tx.run(
                delete(vocabulary).where(in_group, vocabulary.c.term.in_(unused), vocabulary.c.passages == 0)
            )


def _count(tx: Transaction, term_lists: Collection[str], sign: int) -> Iterable[str]:
    holders: Counter[str] = Counter()
    for terms in map(str.split, term_lists):
        holders.update(set(terms))
        tx.group.term_count += sign * len(terms)
    tx.group.passage_count += sign * len(term_lists)
    tx.add_up(
        vocabulary.c.passages,
        [
            {"group_id": tx.group.id, "term": term, "passages": sign * count}
            for term, count in holders.items()
        ],
    )
    return holders


_FREQUENCIES = select(vocabulary.c.term, vocabulary.c.passages).where(
    vocabulary.c.group_id == bindparam("group"), vocabulary.c.term.in_(bindparam("terms", expanding=True))
)


def frequencies(tx: Transaction, terms: Iterable[str]) -> dict[str, int]:
    """In how many passages each term occurs. Unknown terms are left out."""
    return {
        term: count
        for some in chunks(terms)
        for term, count in tx.rows(_FREQUENCIES, group=tx.group.id, terms=some)
    }


_seed = messages.alias("seed")
_near = messages.alias("near")
_NEIGHBOURS = (
    select(_near.c.id)
    .join(
        _seed,
        (_near.c.episode_id == _seed.c.episode_id)
        & _near.c.position.between(
            _seed.c.position - bindparam("reach"), _seed.c.position + bindparam("reach")
        ),
    )
    .where(_seed.c.id.in_(bindparam("seeds", expanding=True)))
)
_WINDOWS = (
    select(
        passages.c.id,
        messages.c.episode_id,
        messages.c.position,
        messages.c.channel_id,
        func.coalesce(messages.c.author_id, 0),
        messages.c.at,
        passages.c.start,
        passages.c.stop,
        passages.c.traits,
        messages.c.thread != "",
        passages.c.terms,
        passages.c.vector,
    )
    .join_from(messages, passages, of_message(messages.c.id))
    .where(messages.c.id.in_(_NEIGHBOURS))
)


def around(tx: Transaction, message_ids: Sequence[int], reach: int) -> Sequence[AnyRow]:
    """The passages of these messages, and of those within `reach` of them in their episodes, in no order."""
    query = tx.visible(_WINDOWS, messages.c.channel_id)
    return tx.rows(query, seeds=message_ids, reach=reach)


def without_vectors(tx: Transaction, episode_ids: Collection[int]) -> list[vectors.Unembedded]:
    query = (
        select(
            passages.c.id,
            messages.c.episode_id,
            messages.c.channel_id,
            func.coalesce(messages.c.author_id, 0),
            messages.c.at,
            movable_text.part_of(messages.c.text, passages.c.start, passages.c.stop),
            passages.c.start,
            passages.c.stop,
        )
        .join_from(messages, passages, of_message(messages.c.id))
        .where(messages.c.episode_id.in_(episode_ids), passages.c.vector.is_(None))
    )
    whole = cache(lambda id_: tx.value(select(messages.c.text).where(messages.c.id == id_)))
    return [
        vectors.Unembedded._make(
            [*about, whole(about[0] >> PASSAGE_BITS)[start:stop] if text is None else text]
        )
        for *about, text, start, stop in tx.rows(query)
    ]
