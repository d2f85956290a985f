"""Groups, and what was said in them."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from reverie.store.movable_text import MovableText
from reverie.store.schema.columns import id_column, key, metadata, required

groups = Table(
    "groups",
    metadata,
    id_column(),
    required("name", Text),
    required("secret", LargeBinary),  # keys the hashes in placeholders and in marks of the forgotten
    required("time_zone", Text),
    Column("encoder", Text),  # the model that made the vectors
    Column("dimensions", Integer),
    required("last_id", BigInteger),
    required("last_change", BigInteger),
    required("passage_count", BigInteger),
    required("term_count", BigInteger),
    required("vector_count", BigInteger),
    required("vector_revision", BigInteger),
    required("people_revision", BigInteger),
    UniqueConstraint("name"),
)

people = Table(
    "people",
    metadata,
    id_column(),
    required("group_id", BigInteger),
    required("source", Text),
    required("key", Text),
    required("name", Text),
    required("aliases", JSON),
    required("public", Boolean),  # has written outside private channels
    UniqueConstraint("group_id", "source", "key"),
    Index("people_by_key", "group_id", "key"),
)

# Finds people by their names. `language.names` says what the headings are.
person_names = Table(
    "person_names",
    metadata,
    key("group_id", BigInteger),
    key("heading", Text),
    key("person_id", BigInteger),
    Index("person_names_by_person", "person_id"),
    sqlite_with_rowid=False,
)

channels = Table(
    "channels",
    metadata,
    id_column(),
    required("group_id", BigInteger),
    required("source", Text),
    required("key", Text),
    required("name", Text),
    required("private", Boolean),
    Column("synced_at", BigInteger),  # when a live source last read it to its end
    UniqueConstraint("group_id", "source", "key"),
)

members = Table("members", metadata, key("channel_id", BigInteger), key("person_id", BigInteger))

messages = Table(
    "messages",
    metadata,
    id_column(),
    required("channel_id", BigInteger),
    required("source_id", Text),
    Column("author_id", BigInteger),
    required("at", BigInteger),
    required("thread", Text),  # empty outside threads
    required("origin", Text),
    required("edited_at", BigInteger),
    required("reactions", Integer),
    required("files", Integer),
    Column("episode_id", BigInteger),
    Column("position", Integer),
    Column("anchor", BigInteger),  # an episode id taken over from a forgotten message
    Column("url", Text),
    Column("claims", JSON(none_as_null=True)),  # relations that the source or the author stated outright
    required("text", MovableText),
    UniqueConstraint("source_id", "channel_id"),
    Index("messages_in_order", "channel_id", "thread", "at", "id"),
    Index("messages_by_episode", "episode_id", "position"),
)

# How many messages each person has in each channel, so that nothing has to count them. 0 is nobody.
authorship = Table(
    "authorship",
    metadata,
    key("group_id", BigInteger),
    key("author_id", BigInteger),
    key("channel_id", BigInteger),
    required("messages", BigInteger),
    sqlite_with_rowid=False,
)

# What edited messages said before.
revisions = Table(
    "revisions", metadata, id_column(), required("message_id", BigInteger), required("text", MovableText)
)
Index("revisions_by_message", revisions.c.message_id)

# Keyed hashes by which a message is known when a source files it anew.
fingerprints = Table(
    "fingerprints",
    metadata,
    key("message_id", BigInteger),
    key("mark", LargeBinary),
    Index("fingerprints_by_mark", "mark"),
    sqlite_with_rowid=False,
)

# Keyed hashes of what must not be imported again.
forgotten = Table("forgotten", metadata, key("group_id", BigInteger), key("mark", LargeBinary))

episodes = Table(
    "episodes",
    metadata,
    id_column(),
    required("channel_id", BigInteger),
    required("started_at", BigInteger),
    required("ended_at", BigInteger),
    required("intent", Text),
    required("salience", Float),
    required("summary", Text),
    required("mentions", JSON),
    required("tags", JSON),
    required("provider", Text),
    required("milliseconds", Float),
    Index("episodes_in_order", "channel_id", "started_at", "id"),
    Index("episodes_by_end", "channel_id", "ended_at"),
)
