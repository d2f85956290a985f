"""What the tables are built from."""

from typing import Any

from sqlalchemy import BigInteger, Column, Integer, MetaData

metadata = MetaData(naming_convention={"uq": "%(table_name)s_key"})


def id_column(*, autoincrement: bool = False) -> Column[int]:
    # SQLite uses a key as the row id only if its type is spelt INTEGER.
    kind = BigInteger().with_variant(Integer, "sqlite")
    return Column("id", kind, primary_key=True, autoincrement=autoincrement)


def required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)
