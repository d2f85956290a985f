"""What an export does with each table. A test fails on a table of the schema that is not named here."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Table, true

from reverie.store import schema
from reverie.store.changes import Consumer

# A restore makes these again, from people, messages and the vectors that `embeddings` exports.
DERIVED = (schema.passages, schema.vocabulary, schema.vector_blocks, schema.person_names, schema.authorship)

# These belong to one installation. What a group needs of its own row is in an export's first line.
LOCAL = (schema.groups, schema.tokens, schema.audit, schema.workers)

_EVERY_ROW = true()


@dataclass(frozen=True)
class Exported:
    """Columns called `id`, `..._id` or `..._ids` hold ids, and `ids` lists the paths to any others.

    In a path, `*` is each item of a list and `**` is any depth. `keys` names the columns and fields
    that rows are found by, which redaction must leave alone.
    """

    table: Table
    ids: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    only: ColumnElement[bool] = _EVERY_ROW


_PLACES = ("quote", "reason", "starts", "subject.place", "object.place")
_IN_A_REPLY = ("id", "message_id", "episode_id", "other_thread_id")
_UNFINISHED = schema.changes.c.consumer.in_([Consumer.SLEEP, Consumer.CHAT_MODEL, Consumer.NAMES])

# The graph could be derived again, but slowly, under other ids, and by another release's extraction.
EXPORTED = {
    each.table.name: each
    for each in (
        Exported(schema.definitions),
        Exported(schema.people, keys=("source",)),
        Exported(schema.channels, keys=("source",)),
        Exported(schema.members),
        Exported(schema.messages, ids=("anchor",), keys=("source_id", "thread")),
        Exported(schema.revisions),
        Exported(schema.fingerprints),
        Exported(schema.forgotten),
        Exported(schema.episodes),
        Exported(schema.changes, only=_UNFINISHED),
        Exported(schema.assertions, ids=("spans.*.0", "speakers.*"), keys=("signature",)),
        Exported(schema.evidence),
        Exported(schema.mentions, keys=("key", "entity")),
        Exported(schema.name_words, keys=("word", "key", "words")),
        Exported(schema.statements),
        Exported(schema.corrections, keys=("targets",)),
        Exported(
            schema.verdicts, ids=("rests_on.*", *(f"body.{place}.0" for place in _PLACES)), keys=("digest",)
        ),
        Exported(schema.verdict_sources),
        Exported(schema.runs, ids=("diff.**.*",)),
        Exported(schema.retrievals, keys=("digest", "entity", "entities")),
        Exported(schema.nodes, keys=("key",)),
        Exported(schema.experience),
        Exported(schema.edges),
        Exported(schema.node_names, keys=("head", "phrase")),
        Exported(schema.chats, ids=("pinned.*",)),
        Exported(schema.chat_threads, ids=("branched_after",)),
        Exported(
            schema.chat_entries,
            ids=("sources.*", *(f"details.**.{name}" for name in _IN_A_REPLY)),
            keys=("source_id",),
        ),
        Exported(schema.recalls),
        Exported(schema.skills, ids=("evidence.*.0",), keys=("name",)),
    )
}
