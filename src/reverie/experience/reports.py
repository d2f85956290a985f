"""Reads experience back: chains of reasoning, neighbourhoods, sessions and totals."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from reverie import moments
from reverie.experience import cleaning, linking, writing
from reverie.experience.records import (
    Edge,
    ExperienceStats,
    Neighbourhood,
    Node,
    ReasoningChain,
    ToolRun,
    ToolStep,
    TypeSchema,
)
from reverie.graph import entities
from reverie.ontology import Ontology
from reverie.records import Entity
from reverie.store import directory
from reverie.store import nodes as entity_nodes
from reverie.store.experience import edges, nodes
from reverie.store.experience.edges import Origin
from reverie.store.experience.nodes import Step
from reverie.store.experience.partition import Partition

_DEEPEST = 5
_FURTHEST_PAGE = 1_000_000_000


def reasoning_chains(tx: Partition, node_id: int) -> list[ReasoningChain]:
    start = writing.existing(tx, node_id)
    near = {start.id, *(edge.target_id for edge in edges.out_of(tx, [start.id], "learned_from"))}
    near |= {edge.source_id for edge in edges.into(tx, near, "resulted_in")}
    near |= set(nodes.ids_where(tx, "session_id", near))
    return [_chain(tx, node) for node in _shown(tx, near) if tx.ontology.is_a(node.type, "decision")]


def _chain(tx: Partition, decision: Node) -> ReasoningChain:
    context = [edge.target_id for edge in edges.out_of(tx, [decision.id], "depends_on")]
    outcomes = _shown(tx, (edge.target_id for edge in edges.out_of(tx, [decision.id], "resulted_in")))
    taught = edges.into(tx, [decision.id, *(outcome.id for outcome in outcomes)], "learned_from")
    lessons = _shown(tx, (edge.source_id for edge in taught))
    return ReasoningChain(decision, _shown(tx, context), entities_among(tx, context), outcomes, lessons)


def neighbourhood(tx: Partition, start: int | str, depth: int, limit: int) -> Neighbourhood:
    cleaning.count("depth", depth, most=_DEEPEST)
    cleaning.count("limit", limit)
    ring = [linking.end_of(tx, start).id]
    reached = list(ring)
    for _ in range(depth):
        ends = [(-abs(edge.weight), edge.other(id_)) for id_ in ring for edge in edges.at(tx, id_, limit + 1)]
        new = list(dict.fromkeys(id_ for _, id_ in sorted(ends) if id_ not in reached))
        seen = {*nodes.standings(tx, new), *(entity.id for entity in entities_among(tx, new))}
        ring = [id_ for id_ in new if id_ in seen]
        reached += ring
        if len(reached) > limit:
            break
    kept = reached[:limit]
    found = nodes.by_id(tx, kept)
    return Neighbourhood(
        [Node.of(found[id_]) for id_ in kept if id_ in found],
        entities_among(tx, kept),
        [Edge.of(edge) for edge in edges.between(tx, kept)],
        truncated=len(reached) > limit,
    )


def entities_among(tx: Partition, ids: Iterable[int]) -> list[Entity]:
    found = entity_nodes.by_id(tx.home, (id_ for id_ in ids if id_ in tx.home.group.ids))
    return entities.shown(tx.home, found)


def sessions(tx: Partition, limit: int, offset: int) -> list[Node]:
    page = cleaning.count("limit", limit), cleaning.count("offset", offset, 0, _FURTHEST_PAGE)
    return [Node.of(session) for session in nodes.newest_sessions(tx, *page)]


def timeline(tx: Partition, session_id: int) -> list[Node]:
    return [Node.of(step) for step in nodes.steps(tx, [writing.existing(tx, session_id, "session").id])]


def tool_runs(tx: Partition, limit: int) -> list[ToolRun]:
    finished = nodes.newest_sessions(tx, cleaning.count("limit", limit), 0, finished=True)
    steps = defaultdict(list)
    for step in nodes.outlines(tx, [session.id for session in finished]):
        steps[step.session_id].append(step)
    private = {channel.id for channel in directory.all_channels(tx.home) if channel.private}
    produced = {edge.target_id for edge in edges.out_of(tx, [each.id for each in finished], "produced")}
    calls, outcomes = (set(tx.ontology.with_subtypes(name)) for name in ("tool_call", "outcome"))
    return [
        ToolRun(
            Node.of(session),
            [_call(step) for step in steps[session.id] if step.type in calls],
            _verdict([step for step in steps[session.id] if step.type in outcomes], produced),
            session.channel_id in private,
        )
        for session in finished
    ]


def _call(step: Step) -> ToolStep:
    given, at = step.properties, moments.to_datetime(step.created_at)
    return ToolStep(step.id, given["tool_name"], given.get("arguments"), given.get("success"), at)


def _verdict(outcomes: list[Step], produced: Collection[int]) -> bool | None:
    """The session's own latest outcome. Without one, every outcome within it must be a success."""
    deciding = [outcome for outcome in outcomes if outcome.id in produced][-1:] or outcomes
    return all(outcome.properties["success"] for outcome in deciding) if deciding else None


def stats(tx: Partition) -> ExperienceStats:
    by_type, by_level, dormant = Counter[str](), Counter[str](), 0
    for type_name, level, is_dormant, count in nodes.counts(tx):
        by_type[type_name] += count
        by_level[f"L{level}"] += count
        dormant += count * is_dormant
    by_origin = edges.counts(tx)
    return ExperienceStats(
        nodes=by_type.total(),
        edges=sum(by_origin.values()),
        learned_edges=by_origin.get(Origin.LEARNED, 0),
        dormant=dormant,
        pending_vectors=tx.group.passage_count - tx.group.vector_count,
        by_type=dict(by_type.most_common()),
        by_level=dict(sorted(by_level.items())),
    )


def schema(ontology: Ontology, type_name: str | None) -> list[TypeSchema]:
    def allows(allowed: Iterable[str], name: str) -> bool:
        return any(ontology.is_a(name, kind) for kind in allowed)

    wanted = ontology.types if type_name is None else ontology.with_subtypes(type_name)
    return [
        TypeSchema(
            kind.name,
            kind.parent,
            kind.description,
            ontology.infer_properties(kind.name),
            [child.name for child in ontology.types.values() if child.parent == kind.name],
            [rule.name for rule in ontology.predicates.values() if allows(rule.domain, kind.name)],
            [rule.name for rule in ontology.predicates.values() if allows(rule.range, kind.name)],
        )
        for kind in ontology.types.values()
        if kind.name in wanted
    ]


def _shown(tx: Partition, ids: Iterable[int]) -> list[Node]:
    return [Node.of(node) for _, node in sorted(nodes.by_id(tx, ids).items())]
