"""The tables, the same on SQLite and PostgreSQL. A change here needs a migration.

Each group numbers its rows from one counter, inside a range of its own (see `transaction.Group`).
Times are `moments`.
"""

from reverie.store.schema.chat import chat_entries, chat_threads, chats
from reverie.store.schema.columns import metadata
from reverie.store.schema.conversations import (
    authorship,
    channels,
    episodes,
    fingerprints,
    forgotten,
    groups,
    members,
    messages,
    people,
    person_names,
    revisions,
)
from reverie.store.schema.graph import (
    assertions,
    corrections,
    definitions,
    evidence,
    mentions,
    name_words,
    nodes,
    retrievals,
    runs,
    statements,
    verdict_sources,
    verdicts,
)
from reverie.store.schema.learning import edges, experience, node_names, recalls, skills
from reverie.store.schema.operations import audit, tokens, workers
from reverie.store.schema.search import PASSAGE_BITS, changes, passages, vector_blocks, vocabulary

__all__ = [
    "PASSAGE_BITS",
    "assertions",
    "audit",
    "authorship",
    "changes",
    "channels",
    "chat_entries",
    "chat_threads",
    "chats",
    "corrections",
    "definitions",
    "edges",
    "episodes",
    "evidence",
    "experience",
    "fingerprints",
    "forgotten",
    "groups",
    "members",
    "mentions",
    "messages",
    "metadata",
    "name_words",
    "node_names",
    "nodes",
    "passages",
    "people",
    "person_names",
    "recalls",
    "retrievals",
    "revisions",
    "runs",
    "skills",
    "statements",
    "tokens",
    "vector_blocks",
    "verdict_sources",
    "verdicts",
    "vocabulary",
    "workers",
]
