"""Follows facts from an entity over several hops, in SQL or in Neo4j."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple

from reverie.assertions import FINISHED
from reverie.errors import InputError, LimitError
from reverie.graph.names import is_literal
from reverie.graph.view import GraphView
from reverie.records import Fact
from reverie.settings import NOBODY
from reverie.store import assertions, changes, directory
from reverie.store.changes import Consumer
from reverie.store.scale import following
from reverie.store.scale.engines import Engines
from reverie.store.scale.protocols import Link, Traversal
from reverie.store.transaction import Transaction

MOST_HOPS = 8
MOST_STEPS = 1_000

Direction = Literal["out", "in", "both"]


@dataclass(frozen=True, slots=True)
class Step:
    """`hops` is 1 for a fact about the entity at the start."""

    hops: int
    fact: Fact


class Walk(NamedTuple):
    """Going "out" leads from the subject of a fact to its object."""

    start: str
    hops: int
    direction: Direction
    predicates: Collection[str]
    at: int
    limit: int


@dataclass(frozen=True)
class EmbeddedTraversal:
    view: GraphView

    def links(self, entities: Collection[str], at: int) -> list[Link]:
        return [
            Link(period.claims[0].id, period.subject.key, period.predicate, period.object.key)
            for period in self.view.about(entities)
            if period.holds_at(at) and period.predicate != FINISHED
        ]


def traverse(view: GraphView, engines: Engines, walk: Walk) -> list[Step]:
    """Nearest first. Whichever engine finds the facts, they are read from SQL."""
    _check(view, walk)
    found = None
    if key := _current_copy(view.tx, engines):
        with engines.optional(Consumer.NEO4J):
            found = reach(engines.neo4j.graph(view.tx.group.name, key), walk)
    hops = reach(EmbeddedTraversal(view), walk) if found is None else found
    periods = [each for each in view.around(assertions.by_id(view.tx, hops)) if each.claims[0].id in hops]
    steps = [Step(hops[fact.id], fact) for fact in view.facts(periods, walk.at)]
    return sorted(steps, key=lambda step: (step.hops, step.fact.id))


def reach(graph: Traversal, walk: Walk) -> dict[int, int]:
    """Each fact's distance. Going a hop at a time reads a fact once, however many paths lead through it."""
    found: dict[int, int] = {}
    seen, frontier = {walk.start}, {walk.start}
    for hop in range(1, walk.hops + 1):
        reached = set()
        for link in sorted(graph.links(frontier, walk.at)):
            leaves = walk.direction != "in" and link.subject in frontier
            arrives = walk.direction != "out" and link.object in frontier
            if (leaves or arrives) and (not walk.predicates or link.predicate in walk.predicates):
                found.setdefault(link.id, hop)
                reached.add(link.object if leaves else link.subject)
                if len(found) == walk.limit:
                    return found
        frontier = {key for key in reached - seen if not is_literal(key)}  # a date joins nothing
        if not frontier:
            break
        seen |= frontier
    return found


def _current_copy(tx: Transaction, engines: Engines) -> int | None:
    """A private channel can end a public fact, so the copy serves only a reader who sees none."""
    serves = (
        engines.has_graph_of(tx.group.name)
        and engines.is_worth_trying(Consumer.NEO4J)
        and tx.hidden_channels == directory.channels_hidden_from(tx, NOBODY)
        and not changes.count(tx, Consumer.NEO4J)
    )
    return following.keys(tx).get(Consumer.NEO4J) if serves else None


def _check(view: GraphView, walk: Walk) -> None:
    if not (1 <= walk.hops <= MOST_HOPS and 1 <= walk.limit <= MOST_STEPS):
        raise LimitError(
            f"The walk is out of bounds: ask for 1 to {MOST_HOPS} hops and {MOST_STEPS:,} facts at most."
        )
    if walk.direction not in ("out", "in", "both"):
        raise InputError(f"{walk.direction!r} is not a direction: use out, in or both.")
    for predicate in walk.predicates:
        view.ontology.require_predicate(predicate)
