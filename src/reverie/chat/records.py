"""What `memory.chat` returns and streams."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Literal

from reverie.recall.context import Context
from reverie.records import Citation
from reverie.store.chats import Role, State


class Kind(StrEnum):
    MAIN = "main"
    PARALLEL = "parallel"
    TEMPORARY = "temporary"


class ThreadState(StrEnum):
    OPEN = "open"
    ENDED = "ended"
    MERGED = "merged"


@dataclass(frozen=True, slots=True)
class Thread:
    """It left `parent_id` after the message `branched_after`. `title` is empty until something is said."""

    id: int
    chat_id: int
    kind: Kind
    state: ThreadState
    title: str
    created_at: datetime | None
    parent_id: int | None
    branched_after: int | None


@dataclass(frozen=True, slots=True)
class Chat:
    """`id` is also the main thread's. `threads` is the branch tree, parents first."""

    id: int
    title: str
    author: str | None
    archived: bool
    used_at: datetime | None
    threads: list[Thread]


@dataclass(frozen=True, slots=True)
class Route:
    """Where the router would put a message. `by` is "embeddings" or the chat model's name."""

    kind: Kind
    by: str
    similarity: float | None = None


@dataclass(frozen=True, slots=True)
class ChatMessage:
    """A user's message, a reply, or a marker that names `other_thread_id`.

    `redacted` counts by kind what was taken out of a user's text, and `source_id` names it to `forget`.
    `memory` is what a reply was given. `model` wrote it; without one it is cited recall.
    """

    id: int
    thread_id: int
    role: Role
    state: State
    at: datetime | None
    text: str
    source_id: str | None = None
    redacted: dict[str, int] = field(default_factory=dict)
    route: Route | None = None
    memory: Context | None = None
    citations: list[Citation] = field(default_factory=list)
    model: str | None = None
    notice: str | None = None
    other_thread_id: int | None = None


@dataclass(frozen=True, slots=True)
class Received:
    """The user's message, as it is stored."""

    thread_id: int
    message: ChatMessage
    type: Literal["received"] = "received"


@dataclass(frozen=True, slots=True)
class Started:
    """The reply, with its memory and no text yet."""

    thread_id: int
    message: ChatMessage
    type: Literal["started"] = "started"


@dataclass(frozen=True, slots=True)
class Delta:
    thread_id: int
    message_id: int
    text: str
    type: Literal["delta"] = "delta"


@dataclass(frozen=True, slots=True)
class Finished:
    """The reply as it is stored, whose text replaces the deltas."""

    thread_id: int
    message: ChatMessage
    type: Literal["finished"] = "finished"


@dataclass(frozen=True, slots=True)
class Titled:
    thread_id: int
    title: str
    type: Literal["titled"] = "titled"


@dataclass(frozen=True, slots=True)
class BranchSuggested:
    thread_id: int
    message_id: int
    route: Route
    type: Literal["branch_suggested"] = "branch_suggested"


Event = Received | Started | Delta | Finished | Titled | BranchSuggested
