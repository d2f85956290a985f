"""A part of the graph that is small enough to read, as it stood on a date."""

from collections import Counter
from dataclasses import dataclass

from reverie.errors import LimitError
from reverie.graph import entities
from reverie.graph.nearby import begun, entities_of, periods_near
from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.records import Entity, Fact
from reverie.store import assertions, nodes, topics

MOST_NODES = 500

_HOPS = 2
_EDGES_A_NODE = 4


@dataclass(frozen=True, slots=True)
class Edge:
    """Between the ids of two entities. `target` is None where the object is a value, such as a date."""

    source: int
    target: int | None
    fact: Fact


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    """`expandable` holds the ids of the nodes that have facts which are not shown."""

    nodes: list[Entity]
    edges: list[Edge]
    centre: int | None
    expandable: list[int]


def neighbourhood(
    view: GraphView, around: str | int | None, present: int, limit: int, *, history: bool
) -> Neighbourhood:
    if not 2 <= limit <= MOST_NODES:
        raise LimitError(f"The limit is {limit}: ask for 2 to {MOST_NODES} nodes.")
    centre = None if around is None else entities.named_or_numbered(view.tx, around)
    picture = _Picture(view, present, limit, history)
    if centre:
        picture.grow_from(centre.key)
    else:
        picture.open_on_the_latest()
    found = nodes.by_key(view.tx, picture.keys)
    periods, expandable = picture.edges()
    edges = [
        Edge(
            found[period.subject.key].id,
            found[period.object.key].id if period.object.key in found else None,
            fact,
        )
        for period, fact in zip(periods, view.facts(periods, present), strict=True)
    ]
    shown = entities.shown(view.tx, [found[key] for key in picture.keys])
    return Neighbourhood(shown, edges, centre.id if centre else None, [found[key].id for key in expandable])


class _Picture:
    def __init__(self, view: GraphView, present: int, limit: int, history: bool) -> None:
        self._view = view
        self._present = present
        self._limit = limit
        self._history = history
        self._known: dict[int, Period] = {}
        self._read: set[str] = set()
        self.keys: dict[str, None] = {}

    def grow_from(self, key: str) -> None:
        self.keys[key] = None
        for _ in range(_HOPS):
            for period in self._read_on():
                self._admit(period)

    def open_on_the_latest(self) -> None:
        """The latest facts, those that hang together first."""
        tx = self._view.tx
        claims = assertions.by_id(tx, topics.latest_assertions(tx, self._present, 2 * self._limit))
        self._read = self._view.topics(claims)
        periods = self._wanted(begun(self._view.about(self._read), self._present))
        self._known = {period.claims[0].id: period for period in periods}
        latest = periods[: 2 * self._limit]
        degree = Counter(key for period in latest for key in entities_of(period))
        for period in sorted(latest, key=lambda period: max(degree[key] for key in entities_of(period)) < 2):
            self._admit(period)

    def edges(self) -> tuple[list[Period], list[str]]:
        """The periods among the nodes, and the nodes that have others."""
        self._read_on()
        inside = [period for period in self._known.values() if self.keys.keys() >= set(entities_of(period))]
        shown = self._wanted(inside)[: _EDGES_A_NODE * self._limit]
        left_out = {key for period in set(self._known.values()) - set(shown) for key in entities_of(period)}
        return shown, [key for key in self.keys if key in left_out]

    def _read_on(self) -> list[Period]:
        """The periods of the nodes that were not read yet."""
        unread = self.keys.keys() - self._read
        if not unread:
            return []
        self._read |= unread
        most = 2 * self._limit // len(unread) + _EDGES_A_NODE
        periods = self._wanted(periods_near(self._view, unread, self._present, most))
        self._known |= {period.claims[0].id: period for period in periods}
        return periods

    def _wanted(self, periods: list[Period]) -> list[Period]:
        """Those that hold come first, the latest of them first."""
        kept = (period for period in periods if self._history or period.holds_at(self._present))
        return sorted(
            kept, key=lambda each: (not each.holds_at(self._present), -each.start, each.claims[0].id)
        )

    def _admit(self, period: Period) -> None:
        sides = dict.fromkeys(entities_of(period))
        if len(self.keys) + len(sides.keys() - self.keys.keys()) <= self._limit:
            self.keys |= sides
