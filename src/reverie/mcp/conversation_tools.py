"""Tools for what people said, the facts drawn from it, and approved skills. Docstrings go to the model."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from reverie.awake.notes import DEFAULT_CHANNEL
from reverie.errors import InputError
from reverie.incoming import Origin
from reverie.mcp.toolbox import Caller, Effect, Id, Limit, Offset, tool
from reverie.recall.context import DEFAULT_BUDGET
from reverie.serialise import jsonable

AsOf = Annotated[str | None, Field(description="An ISO date to take as the present.")]


@tool(Effect.READS)
def recall(caller: Caller, query: str, as_of: AsOf = None) -> object:
    """Answer a question from the team's conversations, with quotes. A null answer means: not known."""
    return caller.memory.recall(query, as_of)


@tool(Effect.READS)
def get_episode(caller: Caller, episode_id: Id, limit: Limit = 30, offset: Offset = 0) -> object:
    """Read the conversation behind a citation, a page of messages at a time."""
    episode = caller.memory.episode(episode_id)
    page = replace(episode, messages=episode.messages[offset : offset + limit])
    return {**jsonable(page), "total": len(episode.messages)}


@tool(Effect.READS)
def facts(
    caller: Caller,
    about: str | None = None,
    predicate: str | None = None,
    as_of: AsOf = None,
    history: bool = False,
    limit: Limit = 20,
    offset: Offset = 0,
) -> object:
    """List current facts (owns, assigned_to, due, blocks, depends_on, decided), or with history, all."""
    found = caller.memory.facts(as_of, history, about=about, predicate=predicate)
    return {"facts": found[offset : offset + limit], "total": len(found)}


@tool(Effect.READS)
def brief(caller: Caller, topic: str, as_of: AsOf = None) -> object:
    """Get a topic's owners, open tasks, deadlines, blockers, dependencies and recent decisions."""
    return caller.memory.brief(topic, as_of)


@tool(Effect.READS)
def context(
    caller: Caller,
    query: str,
    budget: Annotated[int, Field(ge=0, le=4_000, description="In tokens.")] = DEFAULT_BUDGET,
    as_of: AsOf = None,
) -> object:
    """Get the facts, quotes and approved skills that bear on a task, as one cited block."""
    packed = caller.memory.context(query, budget, as_of=as_of)
    return {"text": packed.text, "tokens": packed.tokens}


@tool(Effect.ADDS)
def remember(caller: Caller, text: str, channel: str = DEFAULT_CHANNEL) -> object:
    """Store a note under your name. If it would end a person's fact, it waits for a person to confirm."""
    stored = caller.memory.remember(
        text, author=caller.name, channel=channel, origin=Origin.AGENT, extract=True
    )
    waits = any(each.message_id == stored.id for each in caller.memory.graph.unconfirmed())
    return {**jsonable(stored), "awaits_confirmation": waits}


@tool(Effect.READS)
def list_skill_specs(caller: Caller) -> object:
    """List the procedures that a person has approved."""
    specs = caller.memory.skills.specs()
    return {"skills": [{"name": s.name, "version": s.version, "description": s.description} for s in specs]}


@tool(Effect.READS)
def get_skill_spec(caller: Caller, name: str) -> object:
    """Get an approved procedure's steps and guardrails."""
    return caller.memory.skills.spec(name)


@tool(Effect.DESTROYS)
def forget(
    caller: Caller, source_id: str | None = None, channel: str | None = None, node_id: Id | None = None
) -> object:
    """Erase for good one message (source_id, and channel if ambiguous) or one node of experience."""
    if source_id is not None and node_id is None:
        return caller.memory.forget(source_id=source_id, channel=channel)
    if node_id is not None and source_id is None:
        return {"experience": caller.agent.remove(node_id)}
    raise InputError("Say what to forget: give either source_id or node_id.")


TOOLS = (recall, get_episode, facts, brief, context, remember, list_skill_specs, get_skill_spec, forget)
