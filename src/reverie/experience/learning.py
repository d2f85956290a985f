"""Hebbian learning: what succeeds together is bound more tightly, and what fails together more loosely."""

from collections.abc import Collection, Iterable
from itertools import combinations

from reverie import moments
from reverie.experience import cleaning, writing
from reverie.experience.linking import HEAVIEST, LIGHTEST
from reverie.store.experience import edges, nodes
from reverie.store.experience.edges import Origin, StoredEdge
from reverie.store.experience.nodes import StoredNode
from reverie.store.experience.partition import Partition

MOST_TOGETHER = 50

_REWARD, _PENALTY = 0.1, -0.15
_HALF_RATE_AFTER = 10  # updates


def reinforce(tx: Partition, author: str, node_ids: Collection[int], *, success: bool) -> list[StoredEdge]:
    cleaning.count("number of nodes", len(node_ids), most=MOST_TOGETHER)
    ids, now = {writing.existing(tx, id_).id for id_ in node_ids}, moments.now()
    nodes.use(tx, ids, now, accessed=True, success=success)
    return _adjust(tx, ids, success, cleaning.label(tx, "agent's name", author), now, None)


def learn_from(tx: Partition, outcome: StoredNode, cause: StoredNode) -> None:
    """Shares an outcome among all that led to it: a decision and its context, or a session and its steps."""
    success: bool = outcome.properties["success"]
    steps = [step for step in nodes.steps(tx, [cause.id]) if _awaits_verdict(step)]
    decisions = [node.id for node in (cause, *steps) if tx.ontology.is_a(node.type, "decision")]
    context = nodes.standings(tx, (edge.target_id for edge in edges.out_of(tx, decisions, "depends_on")))
    used = {cause.id, *(step.id for step in steps), *context}
    nodes.use(tx, used, outcome.created_at, accessed=True, success=success)
    together = list(dict.fromkeys([cause.id, *decisions, *context]))[:MOST_TOGETHER]
    _adjust(tx, together, success, outcome.author, outcome.created_at, outcome.id)


def _awaits_verdict(step: StoredNode) -> bool:
    """A call that failed stays a failure in a session that succeeded, and so does a decision."""
    return not (step.successes or step.failures)


def _adjust(
    tx: Partition, ids: Iterable[int], success: bool, author: str, at: int, outcome_id: int | None
) -> list[StoredEdge]:
    ordered = sorted(ids)
    # An edge from a mention is remade whenever its text changes, so it cannot hold what was learnt.
    known = [edge for edge in edges.between(tx, ordered) if edge.origin != Origin.MENTION]
    joined = {frozenset((edge.source_id, edge.target_id)) for edge in known}
    new = [
        StoredEdge(one, "related", other, 0, Origin.LEARNED, author, at)
        for one, other in combinations(ordered, 2)
        if frozenset((one, other)) not in joined
    ]
    moved = [
        edge._replace(
            weight=_moved(edge, success), updates=edge.updates + 1, updated_at=at, outcome_id=outcome_id
        )
        for edge in (*known, *new)
    ]
    edges.save(tx, moved)
    return moved


def _moved(edge: StoredEdge, success: bool) -> float:
    step = (_REWARD if success else _PENALTY) / (1 + edge.updates / _HALF_RATE_AFTER)
    return round(min(max(edge.weight + step, LIGHTEST), HEAVIEST), 6)
