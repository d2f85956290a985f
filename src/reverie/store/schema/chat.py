"""Chats with memory, and their threads."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Index, Table, Text

from reverie.store.schema.columns import id_column, metadata, required

# A chat has the id of its main thread. `pinned` is the messages that it was started about.
chats = Table(
    "chats",
    metadata,
    id_column(),
    Column("reader", Text),
    Column("author", Text),
    required("archived", Boolean),
    required("used_at", BigInteger),
    required("pinned", JSON),
)

chat_threads = Table(
    "chat_threads",
    metadata,
    id_column(),
    required("chat_id", BigInteger),
    required("kind", Text),
    required("state", Text),
    required("title", Text),
    required("created_at", BigInteger),
    Column("parent_id", BigInteger),
    Column("branched_after", BigInteger),  # the parent's last entry at the time
    Index("chat_threads_by_chat", "chat_id"),
)

chat_entries = Table(
    "chat_entries",
    metadata,
    id_column(),
    required("thread_id", BigInteger),
    required("role", Text),
    required("state", Text),
    required("at", BigInteger),
    required("text", Text),
    required("details", JSON),
    required("sources", JSON),  # the messages that it may repeat
    required("ingested", Boolean),
    Column("memory_id", BigInteger),  # its copy in `messages`
    Index("chat_entries_by_thread", "thread_id"),
)
