"""Sessions, tool calls, decisions and outcomes, as nodes and the edges between them."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from reverie.errors import InputError
from reverie.experience import cleaning, learning, linking, writing
from reverie.experience.writing import Entry
from reverie.moments import When
from reverie.store import directory
from reverie.store.experience import edges, nodes
from reverie.store.experience.nodes import NO_CHANNEL, StoredNode
from reverie.store.experience.partition import Partition


def session(
    agent: str, description: str, tags: Collection[str], channel: str | None, at: When | None
) -> Entry:
    title = None if description.strip() else f"Session of {agent}"
    properties = {"agent_id": agent, "status": "active"}
    return Entry("session", title, description, tags, properties=properties, channel=channel, at=at)


def tool_call(
    session_id: int,
    tool_name: str,
    arguments: Any,
    result: Any,
    success: bool | None,
    duration_ms: float | None,
    at: When | None,
) -> Entry:
    properties = {
        "tool_name": tool_name,
        "arguments": arguments,
        "success": success,
        "duration_ms": duration_ms,
    }
    return Entry("tool_call", tool_name, result, properties=properties, session=session_id, at=at)


def add_linked(
    tx: Partition, author: str, entry: Entry, kind: str, targets: Collection[int | str]
) -> StoredNode:
    """What rests on experience from a private channel is kept in that channel."""
    cleaning.count("number of nodes to link", len(targets), 0, learning.MOST_TOGETHER)
    ends = [linking.end_of(tx, target) for target in targets]
    channel_ids = {end.channel_id for end in ends}
    if entry.session is not None:
        channel_ids.add(writing.existing(tx, entry.session).channel_id)
    node = writing.add(tx, author, entry, _private_among(tx, channel_ids))
    for end in ends:
        linking.link(tx, node.author, node.id, kind, end.id)
    return node


def add_outcome(tx: Partition, author: str, cause_id: int, entry: Entry, *, learn: bool) -> StoredNode:
    cause = writing.existing(tx, cause_id, "decision", "session")
    of_session = tx.ontology.is_a(cause.type, "session")
    entry = replace(entry, session=cause.id if of_session else cause.session_id)
    outcome = writing.add(tx, author, entry, cause.channel_id)
    edges.add(
        tx, [writing.stated(outcome, cause.id, "produced" if of_session else "resulted_in", outcome.id)]
    )
    if learn:
        learning.learn_from(tx, outcome, cause)
    return outcome


def end_session(
    tx: Partition, author: str, session_id: int, success: bool | None, summary: str, *, learn: bool
) -> StoredNode:
    ending = writing.existing(tx, session_id, "session")
    if ending.properties.get("status") == "ended":
        raise InputError(f"The session {session_id} has already ended: start another.")
    nodes.save(tx, ending._replace(properties={**ending.properties, "status": "ended"}))
    if success is not None:
        title = None if summary.strip() else "Succeeded" if success else "Failed"
        outcome = Entry("outcome", title, summary, properties={"success": success})
        add_outcome(tx, author, session_id, outcome, learn=learn)
    elif summary.strip():
        writing.add(tx, author, Entry("observation", None, summary, session=session_id))
    return writing.existing(tx, session_id)


def _private_among(tx: Partition, channel_ids: set[int]) -> int:
    if channel_ids <= {NO_CHANNEL}:
        return NO_CHANNEL
    private = [each for each in directory.all_channels(tx.home) if each.private and each.id in channel_ids]
    if private[1:]:
        listing = " and ".join(channel.name for channel in private)
        raise InputError(f"This would join the private channels {listing}: draw on one of them at a time.")
    return private[0].id if private else NO_CHANNEL
