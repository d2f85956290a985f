"""What a source hands to the importer. Nothing here is redacted yet."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any


class Origin(StrEnum):
    """Who produced a message's words. `RECALLED` text came out of memory, so it is never evidence."""

    PERSON = "person"
    ASSISTANT = "assistant"
    AGENT = "agent"
    RECALLED = "recalled"


@dataclass(frozen=True, slots=True)
class Person:
    """An author or member. `key` is the identity within the source; names change and repeat."""

    key: str
    name: str
    aliases: tuple[str, ...] = ()
    bot: bool = False
    deactivated: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Channel:
    """A place where people talk. `source` names the workspace, never a file.

    A channel that is a file, keyed by its path, has in `files_seen` the keys of those known to exist too.
    """

    source: str
    key: str
    name: str
    private: bool = False
    members: tuple[Person, ...] = ()
    files_seen: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Relation:
    """A relation that a message is known to start or end, so that it need not be extracted.

    `quote` is the words of the message that say so, by default all of them. `at` is when it takes effect,
    by default when it was said. The types default to the predicate's.
    """

    subject: str
    predicate: str
    object: str
    subject_type: str | None = None
    object_type: str | None = None
    ends: bool = False
    reason: str | None = None
    quote: str | None = None
    at: datetime | None = None


@dataclass(slots=True)
class Message:
    """What one author said at one time.

    `thread` is a key that a conversation's messages share, or the `source_id` of its root.
    Times carry a zone, unless the source gave none: those are read in the group's time zone.
    `fingerprint` is the same in every copy of the message, for a source that may file it under other keys.
    """

    channel: Channel
    text: str
    source_id: str | None = None
    author: Person | None = None
    at: datetime | None = None
    thread: str | None = None
    origin: Origin = Origin.PERSON
    edited_at: datetime | None = None
    url: str | None = None
    reactions: int = 0
    files: int = 0
    relations: tuple[Relation, ...] = ()
    fingerprint: str | None = None


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A tool that an agent ran, with what came of it. `channel` is the agent's session.

    `request` is the latest thing that the agent had been asked, and `at` is when the call was made.
    """

    channel: Channel
    source_id: str
    tool: str
    arguments: dict[str, Any]
    result: str
    failed: bool = False
    at: datetime | None = None
    request: str | None = None


@dataclass(frozen=True, slots=True)
class Deletion:
    """The source says that a message was deleted there."""

    channel: Channel
    source_id: str


@dataclass(frozen=True, slots=True)
class Skipped:
    """A record that is not a message, or is a damaged one.

    `problem` is set for damage: one sentence that names the file or line, and quotes no message text.
    """

    reason: str
    problem: str | None = None


Record = Message | ToolCall | Deletion | Skipped
