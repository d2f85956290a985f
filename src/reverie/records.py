"""What `Memory` returns. Times are in UTC, and `None` where the source gave none."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any


@dataclass(frozen=True, slots=True)
class StoredMessage:
    id: int
    source_id: str
    text: str
    author: str | None
    channel: str
    at: datetime | None
    episode_id: int
    url: str | None
    origin: str


@dataclass(frozen=True, slots=True)
class Hit(StoredMessage):
    """`quote` is the passage that matched. `superseded` says that a fact stated here no longer holds."""

    score: float
    quote: str
    superseded: bool = False


@dataclass(frozen=True, slots=True)
class Citation:
    """`quote` is a verbatim slice of the stored message."""

    source_id: str
    episode_id: int
    quote: str
    author: str | None
    at: datetime | None
    url: str | None
    channel: str
    message_id: int
    superseded: bool = False

    @classmethod
    def of(cls, message: StoredMessage, quote: str, *, superseded: bool = False) -> "Citation":
        return cls(
            message.source_id,
            message.episode_id,
            quote,
            message.author,
            message.at,
            message.url,
            message.channel,
            message.id,
            superseded,
        )


class AnswerOrigin(StrEnum):
    EPISODIC = "episodic"
    SEMANTIC_FALLBACK = "semantic_fallback"
    MISS = "miss"


@dataclass(frozen=True, slots=True)
class Answer:
    """`context` is the talk around the first citation. `memory_until` is the newest message's time."""

    answer: str | None
    answer_origin: AnswerOrigin
    citations: list[Citation] = field(default_factory=list)
    created_episode_id: int | None = None
    score_details: dict[str, Any] = field(default_factory=dict)
    context: list[StoredMessage] = field(default_factory=list)
    memory_until: datetime | None = None


@dataclass(frozen=True, slots=True)
class Episode:
    """A thread, or a run of messages close in time. `milliseconds` is what `provider` took to observe it.

    Keywords find it at once. It is `embedded` once it has its vectors, and `slept` once its facts are drawn.
    """

    id: int
    channel: str
    started_at: datetime | None
    ended_at: datetime | None
    intent: str
    salience: float
    summary: str
    participants: list[str]
    mentions: list[str]
    tags: list[str]
    provider: str
    milliseconds: float
    previous_id: int | None
    next_id: int | None
    messages: list[StoredMessage]
    memory_kind: str = "conversation"
    source: str | None = None
    slept: bool = True
    embedded: bool = True


@dataclass(slots=True)
class ImportReport:
    """`stored` + `unchanged` + the sum of `skipped` is `read`. A preview's `stored` is what was selected."""

    format: str
    read: int = 0
    stored: int = 0
    unchanged: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    edited: int = 0
    deleted: int = 0
    embedded: int = 0
    channels: dict[str, int] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    other_files: int = 0  # in the folder or archive, but not part of the export
    notice: str | None = None
    preview: bool = False

    def add(self, other: "ImportReport") -> None:
        for count in ("read", "stored", "unchanged", "edited", "deleted", "other_files"):
            setattr(self, count, getattr(self, count) + getattr(other, count))
        self.skipped = dict((Counter(self.skipped) + Counter(other.skipped)).most_common())
        self.channels = dict((Counter(self.channels) + Counter(other.channels)).most_common())
        self.problems += other.problems


@dataclass(frozen=True, slots=True)
class ExportReport:
    """`path` is None for a stream. `size` is in bytes, before any compression."""

    format: str
    path: str | None
    size: int
    restores_whole: bool


@dataclass(frozen=True, slots=True)
class Status:
    store: str
    group: str
    time_zone: str
    messages: int
    episodes: int
    channels: int
    people: int
    first_message_at: datetime | None
    last_message_at: datetime | None
    embedding_model: str | None
    pending_vectors: int
    pending_sleep: int


@dataclass(frozen=True, slots=True)
class Extent:
    """The times of the oldest and the newest dated message."""

    first: datetime | None
    last: datetime | None


class Stage(StrEnum):
    READING = "reading"
    EMBEDDING = "embedding"
    SLEEPING = "sleeping"


@dataclass(frozen=True, slots=True)
class Progress:
    """Once a stage after `READING` reports, everything read can be found by keyword."""

    stage: Stage
    done: int
    fraction: float


OnProgress = Callable[[Progress], None]


def quietly(_: Progress) -> None:
    """For callers who want no word of progress."""


@dataclass(frozen=True, slots=True)
class Fact:
    """One period of one relation. `current` is whether it holds at the date that was asked about."""

    id: int
    subject: str
    predicate: str
    object: str
    valid_at: datetime | None
    invalid_at: datetime | None
    evidence: list[Citation]
    current: bool
    reason: str | None
    learnt_at: datetime | None
    ended_by: list[Citation]
    notes: list[str]


@dataclass(frozen=True, slots=True)
class Entity:
    """`enrichment` comes from outside, with its provider and date. It is not a fact."""

    id: int
    name: str
    type: str
    aliases: list[str]
    properties: dict[str, Any]
    enrichment: dict[str, Any] | None


@dataclass(frozen=True, slots=True)
class Reflection:
    """A pattern across episodes."""

    kind: str
    text: str
    evidence: list[Citation]


@dataclass(frozen=True, slots=True)
class Brief:
    topic: str
    entities: list[str]
    owners: list[Fact]
    open_tasks: list[Fact]
    deadlines: list[Fact]
    blockers: list[Fact]
    dependencies: list[Fact]
    decisions: list[Fact]
    reflections: list[Reflection]
    statements: list[Citation]


@dataclass(frozen=True, slots=True)
class FactChange:
    """`kind` is "started" or "ended"."""

    kind: str
    at: datetime
    fact: Fact


@dataclass(frozen=True, slots=True)
class Ageing:
    """What one pass changed in agents' experience. All but `pruned_edges` count nodes."""

    promoted: int = 0
    demoted: int = 0
    dormant: int = 0
    pruned_edges: int = 0
    purged: int = 0


@dataclass(frozen=True, slots=True)
class SleepRun:
    """A run that found nothing to do is not recorded, and has no `id`. One that was cut off has no end."""

    id: int | None
    started_at: datetime | None
    finished_at: datetime | None
    episodes: int
    entities_added: list[str]
    facts_added: list[Fact]
    facts_closed: list[Fact]
    facts_reopened: list[Fact]
    failures: list[str]
    experience: Ageing | None = None  # only from the call that ran it


@dataclass(frozen=True, slots=True)
class Correction:
    """`kind` is "reject", "edit", "annotate", "merge", "split" or "confirm", and `about` its target."""

    id: int
    kind: str
    about: str
    note: str | None
    author: str | None
    at: datetime | None
    undone_at: datetime | None


@dataclass(frozen=True, slots=True)
class Margin:
    """What memory holds beside an episode: the facts that it started or ended, and notes by message id."""

    facts: list[Fact]
    notes: dict[int, list[str]]


@dataclass(frozen=True, slots=True)
class Unconfirmed:
    """An agent's message that waits for a person. `would_end` is empty if it only reopens a finished task."""

    message_id: int
    evidence: list[Citation]
    would_end: list[Fact]


@dataclass(frozen=True, slots=True)
class ForgetReport:
    """`facts` counts those that cite the messages, and `experience` the nodes that go with them.

    `notice` is set if a scale-out engine could not be reached, and so still holds some of it.
    """

    messages: int
    episodes: int
    facts: int
    dry_run: bool
    experience: int = 0
    notice: str | None = None


@dataclass(frozen=True, slots=True)
class AuditEntry:
    """`item_id` is the correction, skill, message, node or chat, and `count` how many items went.

    Without an `actor`, it was done by someone who opened the whole store.
    """

    at: datetime | None
    action: str
    actor: str | None
    item_id: int | None
    count: int
