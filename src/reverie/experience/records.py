"""What `memory.agent` returns. Times are in UTC."""

from dataclasses import dataclass, fields
from datetime import datetime
from enum import StrEnum
from typing import Any

from reverie import moments
from reverie.ontology import PropertyDef
from reverie.records import Entity
from reverie.store.experience.edges import StoredEdge
from reverie.store.experience.nodes import StoredNode


class Intent(StrEnum):
    """Why an agent searches."""

    SIMILAR_DECISIONS = "similar_decisions"
    PAST_FAILURES = "past_failures"
    RELATED_RULES = "related_rules"
    REASONING_CHAIN = "reasoning_chain"
    CONTEXT_EXPLORE = "context_explore"
    GENERAL = "general"


@dataclass(frozen=True, slots=True)
class Node:
    """A piece of experience. `level` is "L0" to "L3". `editor` is who last updated it."""

    id: int
    type: str
    title: str
    content: str
    tags: list[str]
    aliases: list[str]
    properties: dict[str, Any]
    author: str
    editor: str | None
    session_id: int | None
    created_at: datetime | None
    updated_at: datetime | None
    level: str
    dormant: bool
    vitality: float
    accesses: int
    successes: int
    failures: int

    @classmethod
    def of(cls, stored: StoredNode) -> "Node":
        shown = {field.name: getattr(stored, field.name) for field in fields(cls)}
        shown.update(
            created_at=moments.to_datetime(stored.created_at),
            updated_at=moments.to_datetime(stored.updated_at),
            level=f"L{stored.level}",
        )
        return cls(**shown)


@dataclass(frozen=True, slots=True)
class Edge:
    """A link, and never a fact. `origin` is "stated", "mention" or "learned".

    `updates` counts the outcomes that have moved its weight, and `outcome_id` is the last of them.
    """

    source_id: int
    kind: str
    target_id: int
    weight: float
    origin: str
    author: str
    updates: int
    outcome_id: int | None
    updated_at: datetime | None

    @classmethod
    def of(cls, stored: StoredEdge) -> "Edge":
        return cls(**{**stored._asdict(), "updated_at": moments.to_datetime(stored.updated_at)})


@dataclass(frozen=True, slots=True)
class Resonance:
    """The five axes of a score, each from 0 to 1; or the weights that an intent gives them."""

    relevance: float
    importance: float
    recency: float
    vitality: float
    context: float


@dataclass(frozen=True, slots=True)
class ExperienceHit:
    """`via` is the node whose activation spread to this one, if any did."""

    node: Node
    score: float
    resonance: Resonance
    via: int | None
    superseded: bool


@dataclass(frozen=True, slots=True)
class ExperienceSearch:
    """`stages` lists what ran, of "keyword", "vector", "synonym", "rewrite" and "spread"."""

    intent: Intent
    weights: Resonance
    hits: list[ExperienceHit]
    stages: list[str]
    notice: str | None


@dataclass(frozen=True, slots=True)
class ReasoningChain:
    """A decision, what it rested on, what came of it, and what was learnt."""

    decision: Node
    context: list[Node]
    entities: list[Entity]
    outcomes: list[Node]
    lessons: list[Node]


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    """Nearest first. `truncated` says that the limit left some out."""

    nodes: list[Node]
    entities: list[Entity]
    edges: list[Edge]
    truncated: bool


@dataclass(frozen=True, slots=True)
class ToolStep:
    id: int
    tool_name: str
    arguments: Any
    success: bool | None
    at: datetime | None


@dataclass(frozen=True, slots=True)
class ToolRun:
    """A finished session's tool calls in order. `success` is its last outcome's, or None without one."""

    session: Node
    steps: list[ToolStep]
    success: bool | None
    private: bool  # its channel is


@dataclass(frozen=True, slots=True)
class ExperienceStats:
    nodes: int
    edges: int
    learned_edges: int
    dormant: int
    pending_vectors: int
    by_type: dict[str, int]
    by_level: dict[str, int]


@dataclass(frozen=True, slots=True)
class TypeSchema:
    """`properties` includes the inherited. `edges_out` and `edges_in` are the kinds that it may have."""

    name: str
    parent: str | None
    description: str
    properties: list[PropertyDef]
    subtypes: list[str]
    edges_out: list[str]
    edges_in: list[str]
