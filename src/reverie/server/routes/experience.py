"""What agents did, decided and learnt."""

from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends
from fastapi.responses import PlainTextResponse
from pydantic import Field

from reverie.access import Role
from reverie.experience import (
    Agent,
    Edge,
    ExperienceSearch,
    ExperienceStats,
    Intent,
    Neighbourhood,
    Node,
    ReasoningChain,
)
from reverie.server.services import Reading, Reviewing, Who, Writing
from reverie.server.shapes import Body, Id, Ids, Line, Name, Names, Page, Paging, Text, When

router = APIRouter(prefix="/experience", tags=["experience"])

_Tags = Annotated[Names, Field(default_factory=list)]
_Nodes = Annotated[Ids, Field(default_factory=list)]


async def _agent(memory: Writing, caller: Who) -> Agent:
    return memory.agent.named(caller.agent_name) if caller.agent_name else memory.agent


_Recorder = Annotated[Agent, Depends(_agent)]


class ExperienceQuery(Body):
    """Without an `intent`, the query's words choose one. With `learn`, relevant hits count as used."""

    query: Line
    limit: int = Field(10, ge=1, le=100)
    intent: Intent | None = None
    types: _Tags
    tags: _Tags
    session: Id | None = None
    learn: bool = True


class NewNode(Body):
    title: Line
    content: Text = ""
    type: Name = "concept"
    tags: _Tags
    aliases: _Tags
    properties: dict[str, Any] | None = None
    session: Id | None = None
    channel: Name | None = None
    at: When | None = None


class NodeChange(Body):
    title: Line | None = None
    content: Text | None = None
    tags: Names | None = None
    aliases: Names | None = None
    properties: dict[str, Any] | None = None


class NewLink(Body):
    """Either end is a node's id, or an entity's id or name."""

    source: Id | Name
    target: Id | Name
    kind: Name = "related"
    weight: float = 1


class Reinforcement(Body):
    nodes: Ids
    success: bool = True


class NewSession(Body):
    agent_id: Name | None = None
    description: Line = ""
    tags: _Tags
    channel: Name | None = None
    at: When | None = None


class SessionEnd(Body):
    success: bool | None = None
    summary: Text = ""


class NewAction(Body):
    tool_name: Name
    arguments: Any = None
    result: Any = ""
    success: bool = True
    duration_ms: float | None = None
    at: When | None = None


class NewDecision(Body):
    """`context` is the nodes and entities that it rests on."""

    session: Id | None = None
    title: Line
    rationale: Text
    alternatives: list[Line] = Field(default_factory=list, max_length=100)
    context: list[Id | Name] = Field(default_factory=list, max_length=100)
    tags: _Tags
    at: When | None = None


class NewOutcome(Body):
    """`of` is a decision or a session."""

    of: Id
    title: Line
    content: Text = ""
    success: bool
    impact: Line | None = None
    at: When | None = None


class NewLesson(Body):
    title: Line
    content: Text = ""
    learned_from: _Nodes
    tags: _Tags
    at: When | None = None


@dataclass(frozen=True, slots=True)
class Removal:
    nodes: int


@router.post("/search")
def search_experience(memory: Reading, body: ExperienceQuery) -> ExperienceSearch:
    return memory.agent.search(**body.model_dump())


@router.get("/stats")
def get_experience_stats(memory: Reading) -> ExperienceStats:
    """Counts by type and by level."""
    return memory.agent.stats()


@router.get("/export", response_class=PlainTextResponse)
def export_experience(memory: Reading, format: Literal["markdown", "json"] = "markdown") -> str:  # noqa: A002
    return memory.agent.export(format)


@router.get("/sessions")
def list_sessions(memory: Reading, paging: Paging) -> Page[Node]:
    """Newest first."""
    return paging.fetch(memory.agent.sessions)


@router.get("/sessions/{session_id}/steps")
def list_session_steps(memory: Reading, paging: Paging, session_id: Id) -> Page[Node]:
    return paging.of(memory.agent.timeline(session_id))


@router.get("/nodes/{node_id}")
def get_node(memory: Reading, node_id: Id) -> Node:
    return memory.agent.get(node_id)


@router.get("/nodes/{node_id}/chains")
def list_reasoning_chains(memory: Reading, paging: Paging, node_id: Id) -> Page[ReasoningChain]:
    """A chain for a decision, or for each decision behind an outcome, a lesson or a session."""
    return paging.of(memory.agent.reasoning_chain(node_id))


@router.get("/nodes/{node_id}/neighbourhood")
def explore_node(memory: Reading, node_id: Id, depth: int = 2, limit: int = 50) -> Neighbourhood:
    return memory.agent.explore(node_id, depth, limit)


@router.post("/nodes", status_code=HTTPStatus.CREATED)
def add_node(agent: _Recorder, body: NewNode) -> Node:
    return agent.add(**body.model_dump())


@router.patch("/nodes/{node_id}")
def update_node(agent: _Recorder, caller: Who, node_id: Id, body: NodeChange) -> Node:
    """What is not given is kept."""
    if agent.get(node_id).author != agent.name:
        caller.require(Role.REVIEW)  # the old text is gone for good
    return agent.update(node_id, **body.model_dump())


@router.delete("/nodes/{node_id}")
def remove_node(memory: Reviewing, node_id: Id) -> Removal:
    """Erases a node for good, and a session's steps with it."""
    return Removal(memory.agent.remove(node_id))


@router.post("/links", status_code=HTTPStatus.CREATED)
def link_nodes(agent: _Recorder, body: NewLink) -> Edge:
    return agent.link(**body.model_dump())


@router.post("/reinforce")
def reinforce_nodes(agent: _Recorder, body: Reinforcement) -> list[Edge]:
    """These nodes were used together, with this result. Returns the edges whose weights moved."""
    return agent.reinforce(body.nodes, body.success)


@router.post("/sessions", status_code=HTTPStatus.CREATED)
def start_session(agent: _Recorder, body: NewSession) -> Node:
    return agent.start_session(**body.model_dump())


@router.post("/sessions/{session_id}/end")
def end_session(agent: _Recorder, session_id: Id, body: SessionEnd) -> Node:
    return agent.end_session(session_id, body.success, body.summary)


@router.post("/sessions/{session_id}/actions", status_code=HTTPStatus.CREATED)
def log_action(agent: _Recorder, session_id: Id, body: NewAction) -> Node:
    """Records a tool call."""
    return agent.log_action(session_id, **dict(body))


@router.post("/decisions", status_code=HTTPStatus.CREATED)
def record_decision(agent: _Recorder, body: NewDecision) -> Node:
    return agent.record_decision(**body.model_dump())


@router.post("/outcomes", status_code=HTTPStatus.CREATED)
def record_outcome(agent: _Recorder, body: NewOutcome) -> Node:
    return agent.record_outcome(**body.model_dump())


@router.post("/lessons", status_code=HTTPStatus.CREATED)
def record_lesson(agent: _Recorder, body: NewLesson) -> Node:
    return agent.record_lesson(**body.model_dump())
