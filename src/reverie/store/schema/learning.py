"""What agents recorded, and the skills drawn from it and from recalls."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Float, Index, Integer, Table, Text

from reverie.store.movable_text import MovableText
from reverie.store.schema.columns import id_column, key, metadata, required

# The rest of each node that an agent recorded.
experience = Table(
    "experience",
    metadata,
    id_column(),
    required("channel_id", BigInteger),  # 0 outside channels
    Column("session_id", BigInteger),
    required("imported", Boolean),
    required("created_at", BigInteger),
    required("updated_at", BigInteger),
    required("used_at", BigInteger),
    required("level", Integer),
    required("dormant", Boolean),
    required("vitality", Float),
    required("accesses", BigInteger),
    required("successes", BigInteger),
    required("failures", BigInteger),
    required("author", Text),
    Column("editor", Text),
    required("tags", JSON),
    required("aliases", JSON),
    required("content", MovableText),
    Index("experience_by_session", "session_id", "id"),
)

edges = Table(
    "edges",
    metadata,
    key("source_id", BigInteger),
    key("kind", Text),
    key("target_id", BigInteger),
    required("weight", Float),
    required("origin", Text),
    required("author", Text),
    required("updated_at", BigInteger),
    required("updates", BigInteger),
    Column("outcome_id", BigInteger),
    Index("edges_by_target", "target_id", "kind"),
    Index("edges_by_origin", "origin"),
    sqlite_with_rowid=False,
)

# The titles and aliases of experience, as stems. `head` is the first two.
node_names = Table(
    "node_names",
    metadata,
    key("group_id", BigInteger),
    key("head", Text),
    key("node_id", BigInteger),
    key("phrase", Text),
    Index("node_names_by_node", "node_id"),
    sqlite_with_rowid=False,
)

# A sample of the answered recalls. `question` is emptied whenever anything is forgotten.
recalls = Table(
    "recalls",
    metadata,
    id_column(),
    required("family", Text),
    required("aspects", JSON),
    Column("question", Text),
    Column("reader", Text),
    required("at", BigInteger),
    required("message_ids", JSON),
    required("channel_ids", JSON),
)

# A version of a skill. `evidence` is the ids and times of recalls or sessions.
skills = Table(
    "skills",
    metadata,
    id_column(),
    required("name", Text),
    required("version", Integer),
    required("body", JSON),
    required("evidence", JSON),
    required("source_ids", JSON),  # the messages and nodes that it goes with
    required("channel_ids", JSON),
    required("created_at", BigInteger),
    required("status", Text),
    Column("reviewer", Text),
    Column("reviewed_at", BigInteger),
)
