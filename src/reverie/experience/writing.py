"""The one door for experience: checks, redacts, stores and indexes a node."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from reverie import moments
from reverie.awake import notes
from reverie.errors import InputError, NotFoundError
from reverie.experience import cleaning, indexing, mentions
from reverie.language.text import shortened
from reverie.moments import When
from reverie.store import changes, directory, skills
from reverie.store.experience import edges, erasure, nodes
from reverie.store.experience.edges import Origin, StoredEdge
from reverie.store.experience.nodes import NO_CHANNEL, StoredNode
from reverie.store.experience.partition import Partition

_HEADLINE = 120


@dataclass(frozen=True)
class Entry:
    """A node as a caller gives it. With no `title`, the start of its content serves."""

    type: str
    title: str | None
    content: Any = ""
    tags: Collection[str] = ()
    aliases: Collection[str] = ()
    properties: Mapping[str, Any] = field(default_factory=dict)
    session: int | None = None
    channel: str | None = None
    at: When | None = None


def existing(tx: Partition, node_id: int, *types: str) -> StoredNode:
    """The node, which must be of one of the `types` if any are named."""
    node = nodes.by_id(tx, [node_id]).get(node_id) if type(node_id) is int else None
    if node is None:
        raise _not_found(node_id)
    if types and not any(tx.ontology.is_a(node.type, kind) for kind in types):
        raise InputError(f"Node {node_id} is of type {node.type}: give the id of a {' or '.join(types)}.")
    return node


def add(tx: Partition, author: str, entry: Entry, channel_id: int = NO_CHANNEL) -> StoredNode:
    session = None if entry.session is None else existing(tx, entry.session, "session")
    if session and entry.channel is not None:
        raise InputError("A step is in its session's channel: leave the channel out.")
    if entry.channel is not None:
        channel_id = directory.save_channel(tx.home, notes.channel_called(tx.home, tx.redact(entry.channel)))
    if session:
        author, channel_id = session.author, channel_id or session.channel_id
    node = drafted(tx, author, entry, channel_id)
    store(tx, [node])
    mentions.connect(tx, node)
    if session:
        nodes.use(tx, [session.id], node.used_at, accessed=False)
    return node


def drafted(tx: Partition, author: str, entry: Entry, channel_id: int) -> StoredNode:
    """Redacted and valid. A node that records its own failure starts with it on its record."""
    node_id, at = tx.group.new_id(), cleaning.moment(tx, entry.at)
    content = cleaning.content(tx, entry.content)
    properties = _properties(tx, entry.type, entry.properties)
    verdict = properties.get("success")
    return StoredNode(
        id=node_id,
        key=str(node_id),
        type=entry.type,
        title=shortened(content[: 2 * _HEADLINE], _HEADLINE)
        if entry.title is None
        else cleaning.title(tx, entry.title),
        properties=properties,
        content=content,
        tags=cleaning.labels(tx, "tag", entry.tags),
        aliases=cleaning.labels(tx, "alias", entry.aliases),
        author=cleaning.label(tx, "agent's name", author),
        editor=None,
        channel_id=channel_id,
        session_id=entry.session,
        imported=False,
        created_at=at,
        updated_at=at,
        used_at=at,
        successes=int(verdict is True and entry.type == "outcome"),
        failures=int(verdict is False),
    )


def store(tx: Partition, new: list[StoredNode]) -> None:
    """Each step of a session joins it, after the step before."""
    sessions = {node.session_id for node in new if node.session_id}
    last = {session: nodes.last_step(tx, session) for session in sessions}
    chain = []
    for node in new:
        if node.session_id:
            chain.append(stated(node, node.id, "part_of", node.session_id))
            if previous := last[node.session_id]:
                chain.append(stated(node, previous, "followed_by", node.id))
            last[node.session_id] = node.id
    nodes.add(tx, new)
    edges.add(tx, chain)
    indexing.index(tx, new)


def stated(with_node: StoredNode, source_id: int, kind: str, target_id: int) -> StoredEdge:
    return StoredEdge(source_id, kind, target_id, 1, Origin.STATED, with_node.author, with_node.created_at)


def update(
    tx: Partition, editor: str, node_id: int, changed: Mapping[str, Any], properties: Mapping[str, Any]
) -> StoredNode:
    old, now = existing(tx, node_id), moments.now()
    given = {**old._asdict(), **changed}
    node = old._replace(
        title=cleaning.title(tx, given["title"]),
        content=cleaning.content(tx, given["content"]),
        tags=cleaning.labels(tx, "tag", given["tags"]),
        aliases=cleaning.labels(tx, "alias", given["aliases"]),
        properties=_properties(tx, old.type, {**old.properties, **properties}),
        editor=cleaning.label(tx, "agent's name", editor),
        updated_at=now,
        used_at=now,
        dormant=False,
        vitality=1,
    )
    nodes.save(tx, node)
    indexing.reindex(tx, node)
    mentions.reconnect(tx, node)
    changes.owe_scrub(tx.home)  # the next sleep clears the old text off the disk
    return node


def remove(tx: Partition, node_id: int) -> int:
    if not nodes.standings(tx, [node_id]):  # which needs no text, and so no bucket
        raise _not_found(node_id)
    doomed = [node_id, *nodes.ids_where(tx, "session_id", [node_id])]
    erasure.erase(tx, doomed)
    skills.erase_derived(tx.home, doomed)
    return len(doomed)


def _not_found(node_id: int) -> NotFoundError:
    return NotFoundError(f"There is no node {str(node_id)[:40]}: take an id from a search or a write.")


def _properties(tx: Partition, type_name: str, given: Mapping[str, Any]) -> dict[str, Any]:
    tx.ontology.require_type(type_name)
    present = {name: value for name, value in given.items() if value is not None}
    properties: dict[str, Any] = cleaning.value(tx, "set of properties", present)
    if faults := tx.ontology.validate_node(type_name, properties):
        raise InputError(f"The {type_name} cannot be stored: among its properties, {'; '.join(faults)}.")
    return properties
