"""Tables that belong to the store. Their rows stay when a group that they name is forgotten."""

from sqlalchemy import BigInteger, Column, Index, Table, Text, UniqueConstraint

from reverie.store.schema.columns import id_column, key, metadata, required

tokens = Table(
    "tokens",
    metadata,
    key("digest", Text),
    required("group_name", Text),
    required("name", Text),
    required("role", Text),
    Column("person", Text),
    required("created_at", BigInteger),
    Column("revoked_at", BigInteger),
    UniqueConstraint("group_name", "name"),
)

audit = Table(
    "audit",
    metadata,
    id_column(autoincrement=True),
    required("group_name", Text),
    required("at", BigInteger),
    required("action", Text),
    Column("actor", Text),
    Column("item_id", BigInteger),
    required("count", BigInteger),
    Index("audit_by_group", "group_name", "id"),
)

workers = Table("workers", metadata, key("name", Text), required("seen_at", BigInteger))
