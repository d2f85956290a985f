"""What sleep finds in messages, and what people and models said about it."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Index, Integer, Table, Text, UniqueConstraint

from reverie.store.schema.columns import id_column, key, metadata, required

# "These words start, or end, this relation". Its sides are rows of `mentions`, or a literal `value`.
assertions = Table(
    "assertions",
    metadata,
    id_column(),
    required("episode_id", BigInteger),
    required("channel_id", BigInteger),
    required("signature", Text),  # the same whenever the same message yields the same relation
    required("predicate", Text),
    Column("value", Text),
    required("ends", Boolean),
    required("at", BigInteger),
    required("said_at", BigInteger),
    required("learnt_at", BigInteger),
    Column("reason", Text),
    required("spans", JSON),
    required("speakers", JSON),  # of the episode: they tell two people of one name apart
    required("stated", Boolean),  # outright, by a source or an author, rather than extracted
    required("retracted", Boolean),  # by an edit that sleep has not seen yet
    Index("assertions_by_episode", "episode_id"),
    Index("assertions_by_time", "at"),
)

evidence = Table(
    "evidence",
    metadata,
    key("message_id", BigInteger),
    key("assertion_id", BigInteger),
    sqlite_with_rowid=False,
)

# `key` is the name's normal form, and `entity` the key of the node that it is taken to mean.
mentions = Table(
    "mentions",
    metadata,
    key("assertion_id", BigInteger),
    key("side", Text),
    required("group_id", BigInteger),
    required("text", Text),
    required("type", Text),
    Column("person_id", BigInteger),
    required("key", Text),
    Column("entity", Text),
    Index("mentions_by_key", "group_id", "key"),
    Index("mentions_by_entity", "group_id", "entity"),
    sqlite_with_rowid=False,
)

# Finds the names that share a word. `words` is all of one spelling's.
name_words = Table(
    "name_words",
    metadata,
    key("group_id", BigInteger),
    key("word", Text),
    key("key", Text),
    key("words", Text),
    Index("name_words_by_key", "group_id", "key"),
    sqlite_with_rowid=False,
)

nodes = Table(
    "nodes",
    metadata,
    id_column(),
    required("group_id", BigInteger),
    required("key", Text),
    required("type", Text),
    required("name", Text),
    Column("properties", JSON(none_as_null=True)),  # set once someone describes it, which also fixes its type
    Column("enrichment", JSON(none_as_null=True)),
    UniqueConstraint("group_id", "key"),
    Index("nodes_by_type", "group_id", "type"),
)

statements = Table(
    "statements",
    metadata,
    key("message_id", BigInteger),
    key("start", Integer),
    required("stop", Integer),
    required("episode_id", BigInteger),
    Index("statements_by_episode", "episode_id"),
    sqlite_with_rowid=False,
)

# What people said about the graph. These are inputs: they hold through any rebuild.
corrections = Table(
    "corrections",
    metadata,
    id_column(),
    required("kind", Text),
    Column("author", Text),
    required("at", BigInteger),
    Column("undone_at", BigInteger),
    Column("note", Text),
    required("targets", JSON),  # signatures of assertions, or keys of names
    required("message_ids", JSON),  # the evidence of what was corrected
    Column("replacement_id", BigInteger),  # the message that states an edited fact
)

# What a language model said. These are inputs too, and go with the messages that they rest on.
verdicts = Table(
    "verdicts",
    metadata,
    id_column(),
    required("kind", Text),
    required("digest", Text),  # a keyed hash of what was judged
    required("message_id", BigInteger),
    required("rests_on", JSON),
    required("body", JSON),
    Index("verdicts_by_digest", "digest"),
    Index("verdicts_by_message", "message_id"),
)

verdict_sources = Table(
    "verdict_sources",
    metadata,
    key("message_id", BigInteger),
    key("verdict_id", BigInteger),
    Index("verdict_sources_by_verdict", "verdict_id"),
    sqlite_with_rowid=False,
)

# Types and predicates that the group defined.
definitions = Table(
    "definitions",
    metadata,
    key("group_id", BigInteger),
    key("kind", Text),
    key("name", Text),
    required("body", JSON),
)

# A run's diff holds ids and no text, so that it shows a reader only what they may still see.
runs = Table(
    "runs",
    metadata,
    id_column(),
    required("started_at", BigInteger),
    Column("finished_at", BigInteger),
    required("episodes", BigInteger),
    required("failures", JSON),
    required("diff", JSON),
)

# A question that the graph answered, as it was resolved, and a digest of that answer.
retrievals = Table(
    "retrievals",
    metadata,
    id_column(),
    required("group_id", BigInteger),
    required("digest", Text),
    required("entity", Text),
    required("question", JSON),
    required("created_at", BigInteger),
    UniqueConstraint("group_id", "digest"),
    Index("retrievals_by_entity", "group_id", "entity"),
)
