"""The tables, the same on SQLite and PostgreSQL. A change here needs a migration.

Each group numbers its rows from one counter, inside a range of its own (see `transaction.Group`).
Times are `moments`.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

from reverie.store.movable_text import MovableText

metadata = MetaData(naming_convention={"uq": "%(table_name)s_key"})

# A passage's id is its message's or node's id, shifted, plus its number. Hits then need no join.
PASSAGE_BITS = 12


def _id() -> Column[int]:
    # SQLite uses a key as the row id only if its type is spelt INTEGER.
    return Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False)


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


groups = Table(
    "groups",
    metadata,
    _id(),
    _required("name", Text),
    _required("secret", LargeBinary),  # keys the hashes in placeholders and in marks of the forgotten
    _required("time_zone", Text),
    Column("encoder", Text),  # the model that made the vectors
    Column("dimensions", Integer),
    _required("last_id", BigInteger),
    _required("last_change", BigInteger),
    _required("passage_count", BigInteger),
    _required("term_count", BigInteger),
    _required("vector_count", BigInteger),
    _required("vector_revision", BigInteger),
    _required("people_revision", BigInteger),
    UniqueConstraint("name"),
)

people = Table(
    "people",
    metadata,
    _id(),
    _required("group_id", BigInteger),
    _required("source", Text),
    _required("key", Text),
    _required("name", Text),
    _required("aliases", JSON),
    _required("public", Boolean),  # has written outside private channels
    UniqueConstraint("group_id", "source", "key"),
)

channels = Table(
    "channels",
    metadata,
    _id(),
    _required("group_id", BigInteger),
    _required("source", Text),
    _required("key", Text),
    _required("name", Text),
    _required("private", Boolean),
    Column("synced_at", BigInteger),  # when a live source last read it to its end
    UniqueConstraint("group_id", "source", "key"),
)

members = Table("members", metadata, _key("channel_id", BigInteger), _key("person_id", BigInteger))

messages = Table(
    "messages",
    metadata,
    _id(),
    _required("channel_id", BigInteger),
    _required("source_id", Text),
    Column("author_id", BigInteger),
    _required("at", BigInteger),
    _required("thread", Text),  # empty outside threads
    _required("origin", Text),
    _required("edited_at", BigInteger),
    _required("reactions", Integer),
    _required("files", Integer),
    Column("episode_id", BigInteger),
    Column("position", Integer),
    Column("anchor", BigInteger),  # an episode id taken over from a forgotten message
    Column("url", Text),
    Column("claims", JSON(none_as_null=True)),  # relations that the source or the author stated outright
    _required("text", MovableText),
    UniqueConstraint("source_id", "channel_id"),
    Index("messages_in_order", "channel_id", "thread", "at", "id"),
    Index("messages_by_episode", "episode_id", "position"),
)

# What edited messages said before.
revisions = Table(
    "revisions", metadata, _id(), _required("message_id", BigInteger), _required("text", MovableText)
)
Index("revisions_by_message", revisions.c.message_id)

# Keyed hashes of what must not be imported again.
forgotten = Table("forgotten", metadata, _key("group_id", BigInteger), _key("mark", LargeBinary))

episodes = Table(
    "episodes",
    metadata,
    _id(),
    _required("channel_id", BigInteger),
    _required("started_at", BigInteger),
    _required("ended_at", BigInteger),
    _required("intent", Text),
    _required("salience", Float),
    _required("summary", Text),
    _required("mentions", JSON),
    _required("tags", JSON),
    _required("provider", Text),
    _required("milliseconds", Float),
    Index("episodes_in_order", "channel_id", "started_at", "id"),
    Index("episodes_by_end", "channel_id", "ended_at"),
)

passages = Table(
    "passages",
    metadata,
    _id(),
    _required("start", Integer),
    _required("stop", Integer),
    _required("traits", Integer),
    _required("terms", Text),  # each with a space on both sides
    Column("vector", LargeBinary),
)

# In how many of a group's passages each term occurs.
vocabulary = Table(
    "vocabulary",
    metadata,
    _key("group_id", BigInteger),
    _key("term", Text),
    _required("passages", BigInteger),
    sqlite_with_rowid=False,
)

# The signs of the vectors, packed so that a process can load a million in a few reads.
vector_blocks = Table(
    "vector_blocks", metadata, _id(), _required("revision", BigInteger), _required("records", LargeBinary)
)

# The change log: what each consumer has yet to catch up with.
changes = Table(
    "changes",
    metadata,
    _key("group_id", BigInteger),
    _key("consumer", Text),
    _key("item_id", BigInteger),
    _required("sequence", BigInteger),
    _required("priority", BigInteger),
    Index("changes_by_priority", "group_id", "consumer", "priority"),
    sqlite_with_rowid=False,
)

# "These words start, or end, this relation". Its sides are rows of `mentions`, or a literal `value`.
assertions = Table(
    "assertions",
    metadata,
    _id(),
    _required("episode_id", BigInteger),
    _required("channel_id", BigInteger),
    _required("signature", Text),  # the same whenever the same message yields the same relation
    _required("predicate", Text),
    Column("value", Text),
    _required("ends", Boolean),
    _required("at", BigInteger),
    _required("said_at", BigInteger),
    _required("learnt_at", BigInteger),
    Column("reason", Text),
    _required("spans", JSON),
    _required("speakers", JSON),  # of the episode: they tell two people of one name apart
    _required("stated", Boolean),  # outright, by a source or an author, rather than extracted
    _required("retracted", Boolean),  # by an edit that sleep has not seen yet
    Index("assertions_by_episode", "episode_id"),
    Index("assertions_by_time", "at"),
)

evidence = Table(
    "evidence",
    metadata,
    _key("message_id", BigInteger),
    _key("assertion_id", BigInteger),
    sqlite_with_rowid=False,
)

# `key` is the name's normal form, and `entity` the key of the node that it is taken to mean.
mentions = Table(
    "mentions",
    metadata,
    _key("assertion_id", BigInteger),
    _key("side", Text),
    _required("group_id", BigInteger),
    _required("text", Text),
    _required("type", Text),
    Column("person_id", BigInteger),
    _required("key", Text),
    Column("entity", Text),
    Index("mentions_by_key", "group_id", "key"),
    Index("mentions_by_entity", "group_id", "entity"),
    sqlite_with_rowid=False,
)

# Finds the names that share a word. `words` is all of one spelling's.
name_words = Table(
    "name_words",
    metadata,
    _key("group_id", BigInteger),
    _key("word", Text),
    _key("key", Text),
    _key("words", Text),
    Index("name_words_by_key", "group_id", "key"),
    sqlite_with_rowid=False,
)

nodes = Table(
    "nodes",
    metadata,
    _id(),
    _required("group_id", BigInteger),
    _required("key", Text),
    _required("type", Text),
    _required("name", Text),
    Column("properties", JSON(none_as_null=True)),  # set once someone describes it, which also fixes its type
    Column("enrichment", JSON(none_as_null=True)),
    UniqueConstraint("group_id", "key"),
    Index("nodes_by_type", "group_id", "type"),
)

# The rest of each node that an agent recorded.
experience = Table(
    "experience",
    metadata,
    _id(),
    _required("channel_id", BigInteger),  # 0 outside channels
    Column("session_id", BigInteger),
    _required("imported", Boolean),
    _required("created_at", BigInteger),
    _required("updated_at", BigInteger),
    _required("used_at", BigInteger),
    _required("level", Integer),
    _required("dormant", Boolean),
    _required("vitality", Float),
    _required("accesses", BigInteger),
    _required("successes", BigInteger),
    _required("failures", BigInteger),
    _required("author", Text),
    Column("editor", Text),
    _required("tags", JSON),
    _required("aliases", JSON),
    _required("content", Text),
    Index("experience_by_session", "session_id", "id"),
)

edges = Table(
    "edges",
    metadata,
    _key("source_id", BigInteger),
    _key("kind", Text),
    _key("target_id", BigInteger),
    _required("weight", Float),
    _required("origin", Text),
    _required("author", Text),
    _required("updated_at", BigInteger),
    _required("updates", BigInteger),
    Column("outcome_id", BigInteger),
    Index("edges_by_target", "target_id", "kind"),
    sqlite_with_rowid=False,
)

# The titles and aliases of experience, as stems. `head` is the first two.
node_names = Table(
    "node_names",
    metadata,
    _key("group_id", BigInteger),
    _key("head", Text),
    _key("node_id", BigInteger),
    _key("phrase", Text),
    Index("node_names_by_node", "node_id"),
    sqlite_with_rowid=False,
)

statements = Table(
    "statements",
    metadata,
    _key("message_id", BigInteger),
    _key("start", Integer),
    _required("stop", Integer),
    _required("episode_id", BigInteger),
    Index("statements_by_episode", "episode_id"),
    sqlite_with_rowid=False,
)

# What people said about the graph. These are inputs: they hold through any rebuild.
corrections = Table(
    "corrections",
    metadata,
    _id(),
    _required("kind", Text),
    Column("author", Text),
    _required("at", BigInteger),
    Column("undone_at", BigInteger),
    Column("note", Text),
    _required("targets", JSON),  # signatures of assertions, or keys of names
    _required("message_ids", JSON),  # the evidence of what was corrected
    Column("replacement_id", BigInteger),  # the message that states an edited fact
)

# What a language model said. These are inputs too, and go with the messages that they rest on.
verdicts = Table(
    "verdicts",
    metadata,
    _id(),
    _required("kind", Text),
    _required("digest", Text),  # a keyed hash of what was judged
    _required("message_id", BigInteger),
    _required("rests_on", JSON),
    _required("body", JSON),
    Index("verdicts_by_digest", "digest"),
    Index("verdicts_by_message", "message_id"),
)

verdict_sources = Table(
    "verdict_sources",
    metadata,
    _key("message_id", BigInteger),
    _key("verdict_id", BigInteger),
    Index("verdict_sources_by_verdict", "verdict_id"),
    sqlite_with_rowid=False,
)

# Types and predicates that the group defined.
definitions = Table(
    "definitions",
    metadata,
    _key("group_id", BigInteger),
    _key("kind", Text),
    _key("name", Text),
    _required("body", JSON),
)

# A run's diff holds ids and no text, so that it shows a reader only what they may still see.
runs = Table(
    "runs",
    metadata,
    _id(),
    _required("started_at", BigInteger),
    Column("finished_at", BigInteger),
    _required("episodes", BigInteger),
    _required("failures", JSON),
    _required("diff", JSON),
)

# A question that the graph answered, as it was resolved, and a digest of that answer.
retrievals = Table(
    "retrievals",
    metadata,
    _id(),
    _required("group_id", BigInteger),
    _required("digest", Text),
    _required("entity", Text),
    _required("question", JSON),
    _required("created_at", BigInteger),
    UniqueConstraint("group_id", "digest"),
    Index("retrievals_by_entity", "group_id", "entity"),
)

# A chat has the id of its main thread. `pinned` is the messages that it was started about.
chats = Table(
    "chats",
    metadata,
    _id(),
    Column("reader", Text),
    Column("author", Text),
    _required("archived", Boolean),
    _required("used_at", BigInteger),
    _required("pinned", JSON),
)

chat_threads = Table(
    "chat_threads",
    metadata,
    _id(),
    _required("chat_id", BigInteger),
    _required("kind", Text),
    _required("state", Text),
    _required("title", Text),
    _required("created_at", BigInteger),
    Column("parent_id", BigInteger),
    Column("branched_after", BigInteger),  # the parent's last entry at the time
    Index("chat_threads_by_chat", "chat_id"),
)

chat_entries = Table(
    "chat_entries",
    metadata,
    _id(),
    _required("thread_id", BigInteger),
    _required("role", Text),
    _required("state", Text),
    _required("at", BigInteger),
    _required("text", Text),
    _required("details", JSON),
    _required("sources", JSON),  # the messages that it may repeat
    _required("ingested", Boolean),
    Column("memory_id", BigInteger),  # its copy in `messages`
    Index("chat_entries_by_thread", "thread_id"),
)

# A sample of the answered recalls. `question` is emptied whenever anything is forgotten.
recalls = Table(
    "recalls",
    metadata,
    _id(),
    _required("family", Text),
    _required("aspects", JSON),
    Column("question", Text),
    Column("reader", Text),
    _required("at", BigInteger),
    _required("message_ids", JSON),
    _required("channel_ids", JSON),
)

# A version of a skill. `evidence` is the ids and times of recalls or sessions.
skills = Table(
    "skills",
    metadata,
    _id(),
    _required("name", Text),
    _required("version", Integer),
    _required("body", JSON),
    _required("evidence", JSON),
    _required("source_ids", JSON),  # the messages and nodes that it goes with
    _required("channel_ids", JSON),
    _required("created_at", BigInteger),
    _required("status", Text),
    Column("reviewer", Text),
    Column("reviewed_at", BigInteger),
)

# The next three belong to the store. They name a group, and stay when it is forgotten.
tokens = Table(
    "tokens",
    metadata,
    _key("digest", Text),
    _required("group_name", Text),
    _required("name", Text),
    _required("role", Text),
    Column("person", Text),
    _required("created_at", BigInteger),
    Column("revoked_at", BigInteger),
    UniqueConstraint("group_name", "name"),
)

audit = Table(
    "audit",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=True),
    _required("group_name", Text),
    _required("at", BigInteger),
    _required("action", Text),
    Column("actor", Text),
    Column("item_id", BigInteger),
    _required("count", BigInteger),
    Index("audit_by_group", "group_name", "id"),
)

workers = Table("workers", metadata, _key("name", Text), _required("seen_at", BigInteger))
