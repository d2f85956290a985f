"""Each database's own full-text index. It only lists the passages that hold a term; scores are ours."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Select,
    Text,
    bindparam,
    cast,
    column,
    func,
    insert,
    literal_column,
    select,
    table,
    text,
)

from reverie.store.filters import MessageFilter
from reverie.store.schema import PASSAGE_BITS, passages
from reverie.store.transaction import Transaction

# FTS5 takes commands as writes to a column named after the table. PostgreSQL's index keeps itself.
_fts = table("keywords", column("rowid", BigInteger), column("terms"), column("keywords"))
# There the group is one more term, so that other groups' passages cost nothing. No real term has a space.
_INDEXED = "array_append(string_to_array(trim(terms), ' '), ' ' || CAST(passages.id >> 44 AS text))"


def add(tx: Transaction, terms_by_passage: Mapping[int, str]) -> None:
    if tx.is_sqlite:
        tx.run_each(insert(_fts), [{"rowid": row, "terms": terms} for row, terms in terms_by_passage.items()])


def remove(tx: Transaction, terms_by_passage: Mapping[int, str]) -> None:
    if tx.is_sqlite:
        rows = [
            {"keywords": "delete", "rowid": row, "terms": terms} for row, terms in terms_by_passage.items()
        ]
        tx.run_each(insert(_fts), rows)


def purge(tx: Transaction) -> None:
    """FTS5 keeps removed terms until its segments merge."""
    if tx.is_sqlite:
        tx.run(insert(_fts).values(keywords="optimize"))


def postings(tx: Transaction, terms: Sequence[str], limit: int, only: MessageFilter) -> NDArray[np.int64]:
    """The passages that hold all of the terms: at most `limit`, the most recently stored."""
    query = _as_one_string(_holders(tx.is_sqlite, only)) if only else _unfiltered(tx.is_sqlite)
    ids = tx.group.ids
    found = tx.value(
        query,
        terms=" ".join(f'"{term}"' for term in terms) if tx.is_sqlite else [*terms, f" {tx.group.id}"],
        first=ids.start << PASSAGE_BITS,
        last=(ids.stop << PASSAGE_BITS) - 1,
        limit=limit,
    )
    return np.fromstring(found or "", np.int64, sep=",")


def _holders(is_sqlite: bool, only: MessageFilter) -> Select[Any]:
    passage: ColumnElement[Any]
    if is_sqlite:
        passage, matches = _fts.c.rowid, text("keywords MATCH :terms")
    else:
        # Adding 0 keeps the planner from reading the whole group in order, in place of the index.
        passage, matches = passages.c.id + literal_column("0"), text(f"{_INDEXED} @> CAST(:terms AS text[])")
    query = select(passage.label("id")).where(matches, passage.between(bindparam("first"), bindparam("last")))
    if only:
        query = query.where(only.admits(passage.bitwise_rshift(literal_column(str(PASSAGE_BITS)))))
    return query.order_by(passage.desc()).limit(bindparam("limit"))


@cache
def _unfiltered(is_sqlite: bool) -> Select[Any]:
    return _as_one_string(_holders(is_sqlite, MessageFilter()))


def _as_one_string(ids: Select[Any]) -> Select[Any]:
    """Thousands of rows cost far more to fetch than one string does to parse."""
    return select(func.aggregate_strings(cast(ids.subquery().c.id, Text), ","))
