"""Tools for what agents did and learnt. Docstrings go to the model."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from reverie.experience import Intent
from reverie.mcp.toolbox import LONGEST_RESULT, Caller, Effect, Id, Limit, Offset, tool
from reverie.ontology import PropertyDef, TypeDef

# Models often put an id in quotes, so a number is tried first.
End = Annotated[Id | str, Field(union_mode="left_to_right", description="A node's id, or an entity's name.")]

_EXPORT_PAGE = LONGEST_RESULT // 3  # leaves room for JSON's escapes


@tool(Effect.READS)
def knowledge_search(caller: Caller, query: str, limit: Limit = 10, types: Sequence[str] = ()) -> object:
    """Search the lessons, rules, decisions and other experience that agents recorded."""
    return caller.agent.search(query, limit, types=types)


@tool(Effect.ADDS)
def knowledge_add(
    caller: Caller,
    title: str,
    content: str = "",
    type: str = "concept",  # noqa: A002  # the ontology's word
    tags: Sequence[str] = (),
    aliases: Sequence[str] = (),
    properties: dict[str, Any] | None = None,
    session_id: Id | None = None,
) -> object:
    """Add a node: a concept, lesson, rule, artifact, observation, reasoning or any other type."""
    return caller.agent.add(
        title, content, type=type, tags=tags, aliases=aliases, properties=properties, session=session_id
    )


@tool(Effect.ADDS)
def knowledge_link(
    caller: Caller, source_id: End, target_id: End, kind: str = "related", weight: float = 1
) -> object:
    """Link two nodes, as related, caused, learned_from, depends_on, contradicts, supersedes or the like."""
    return caller.agent.link(source_id, target_id, kind, weight)


@tool(Effect.ADDS)
def knowledge_reinforce(caller: Caller, node_ids: list[Id], success: bool = True) -> object:
    """Report that these nodes were used together, and whether that worked."""
    return {"edges": caller.agent.reinforce(node_ids, success)}


@tool(Effect.READS)
def knowledge_stats(caller: Caller) -> object:
    """Count the nodes and edges of experience."""
    return caller.agent.stats()


@tool(Effect.READS)
def knowledge_export(
    caller: Caller,
    format: Literal["markdown", "json"] = "markdown",  # noqa: A002
    offset: Offset = 0,
) -> object:
    """Export all experience as text. Call again with next_offset until it is null."""
    text, end = caller.agent.export(format), offset + _EXPORT_PAGE
    return {"text": text[offset:end], "next_offset": end if end < len(text) else None}


@tool(Effect.ADDS)
def knowledge_consolidate(caller: Caller) -> object:
    """Age experience up to now: promote, demote and prune weak learned links. No node is deleted."""
    return caller.agent.consolidate()


@tool(Effect.ADDS)
def agent_start_session(
    caller: Caller, description: str, agent_id: str | None = None, tags: Sequence[str] = ()
) -> object:
    """Start recording a task. The result's id is the session_id. End it with agent_record_outcome."""
    return caller.agent.start_session(agent_id, description, tags=tags)


@tool(Effect.ADDS)
def agent_log_action(
    caller: Caller,
    session_id: Id,
    tool_name: str,
    arguments: dict[str, Any] | None = None,
    result: str | dict[str, Any] | list[Any] = "",
    success: bool = True,
    duration_ms: float | None = None,
) -> object:
    """Record a tool call as the session's next step."""
    return caller.agent.log_action(
        session_id, tool_name, arguments, result, success=success, duration_ms=duration_ms
    )


@tool(Effect.ADDS)
def agent_record_decision(
    caller: Caller,
    title: str,
    rationale: str,
    session_id: Id | None = None,
    alternatives: Sequence[str] = (),
    context_node_ids: Sequence[End] = (),
) -> object:
    """Record a decision, why it was made, and the nodes that it rests on."""
    return caller.agent.record_decision(
        session_id, title, rationale, alternatives=alternatives, context=context_node_ids
    )


@tool(Effect.ADDS)
def agent_record_outcome(
    caller: Caller,
    of: Annotated[Id, Field(description="The id of a decision, or of a session, which this ends.")],
    title: str,
    success: bool,
    content: str = "",
) -> object:
    """Record how a decision or a whole session turned out. What it used ranks higher or lower for it."""
    agent = caller.agent
    outcome = agent.record_outcome(of, title, content, success=success)
    if outcome.session_id == of and agent.get(of).properties.get("status") == "active":
        agent.end_session(of)
    return outcome


@tool(Effect.READS)
def agent_find_similar(
    caller: Caller, query: str, intent: Intent | None = None, session_id: Id | None = None, limit: Limit = 10
) -> object:
    """Before acting, find similar decisions, past failures or rules. The query can imply the intent."""
    return caller.agent.search(query, limit, intent=intent, session=session_id)


@tool(Effect.READS)
def agent_get_reasoning_chain(caller: Caller, node_id: Id) -> object:
    """Follow a decision, outcome, lesson or session from reasons to results."""
    return {"chains": caller.agent.reasoning_chain(node_id)}


@tool(Effect.READS)
def agent_explore_context(
    caller: Caller, node_id: End, depth: Annotated[int, Field(ge=1, le=4)] = 2, limit: Limit = 20
) -> object:
    """Get the nodes and edges around a node or an entity."""
    return caller.agent.explore(node_id, depth, limit)


@tool(Effect.DESTROYS)
def ontology_define_type(
    caller: Caller,
    name: str,
    parent: str = "entity",
    description: str = "",
    properties: Sequence[PropertyDef] = (),
) -> object:
    """Add a node type, or replace one that is not built in."""
    caller.memory.graph.define(TypeDef(name, parent, description, properties))
    return next(each for each in caller.agent.schema(name) if each.name == name)


@tool(Effect.READS)
def ontology_query_schema(caller: Caller, type_name: str | None = None) -> object:
    """Describe every node type, or one and its subtypes, with their properties and allowed links."""
    return {"types": caller.agent.schema(type_name)}


TOOLS = (
    knowledge_search,
    knowledge_add,
    knowledge_link,
    knowledge_reinforce,
    knowledge_stats,
    knowledge_export,
    knowledge_consolidate,
    agent_start_session,
    agent_log_action,
    agent_record_decision,
    agent_record_outcome,
    agent_find_similar,
    agent_get_reasoning_chain,
    agent_explore_context,
    ontology_define_type,
    ontology_query_schema,
)
