"""The index, and the change log that keeps it and all else that is derived up to date."""

from sqlalchemy import BigInteger, Column, Index, Integer, LargeBinary, Table, Text

from reverie.store.schema.columns import id_column, key, metadata, required

# A passage's id is its message's or node's id, shifted, plus its number. Hits then need no join.
PASSAGE_BITS = 12

passages = Table(
    "passages",
    metadata,
    id_column(),
    required("start", Integer),
    required("stop", Integer),
    required("traits", Integer),
    required("terms", Text),  # each with a space on both sides
    Column("vector", LargeBinary),
)

# In how many of a group's passages each term occurs.
vocabulary = Table(
    "vocabulary",
    metadata,
    key("group_id", BigInteger),
    key("term", Text),
    required("passages", BigInteger),
    sqlite_with_rowid=False,
)

# The signs of the vectors, packed so that a process can load a million in a few reads.
vector_blocks = Table(
    "vector_blocks", metadata, id_column(), required("revision", BigInteger), required("records", LargeBinary)
)

# The change log: what each consumer has yet to catch up with.
changes = Table(
    "changes",
    metadata,
    key("group_id", BigInteger),
    key("consumer", Text),
    key("item_id", BigInteger),
    required("sequence", BigInteger),
    required("priority", BigInteger),
    Index("changes_by_priority", "group_id", "consumer", "priority"),
    sqlite_with_rowid=False,
)
