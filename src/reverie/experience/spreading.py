"""Spreading activation: the best matches pass some of their relevance to their neighbours."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from reverie.experience.matching import Matcher
from reverie.store.experience import edges
from reverie.store.experience.edges import StoredEdge
from reverie.store.experience.partition import Partition

_SOURCES = 3
_MOST_EDGES = 30  # each way from a source
_CONDUCTANCE = 0.6
_STRONGEST = 0.95  # so that no neighbour passes its source
_FAINTEST = 0.15
_BACKWARDS = 0.8
_SHARPNESS = 2  # a doubtful match passes on much less than the best one
_DAMPING = 0.25  # the power of a weight, and of the number of like edges that share the flow
# Being next in a session, or in the same one, says less than a link that someone made.
_WEAKER_KINDS = {"followed_by": 0.5, "part_of": 0.5}


class Activation(NamedTuple):
    relevance: float
    via: int | None = None


class _Flow(NamedTuple):
    """`strength` is the share of the gap in relevance between the two that it closes."""

    source_id: int
    target_id: int
    strength: float


def spread(
    tx: Partition, matcher: Matcher, matched: Mapping[int, Activation], hops: int, *, failures: bool
) -> dict[int, Activation]:
    """An edge that failure has made negative conducts only in a search for `failures`."""
    active, best = dict(matched), matcher.best
    sources = {id_: activation.relevance for id_, activation in matched.items()}
    for hop in range(hops):
        flows = list(_flows(tx, sources, failures, _SHARPNESS if hop == 0 else 0))
        matcher.score({flow.target_id for flow in flows} - matcher.matches.keys())
        raised = {}
        for source_id, target_id, strength in flows:
            if target_id in matcher.matches:
                own = matcher.matches[target_id] / best
                lifted = own + (sources[source_id] - own) * strength
                if lifted > max(active.get(target_id, Activation(own)).relevance, _FAINTEST):
                    raised[target_id] = lifted
                    active[target_id] = Activation(lifted, source_id)
        sources = raised
    return active


def _flows(tx: Partition, relevance: Mapping[int, float], failures: bool, sharpness: int) -> Iterator[_Flow]:
    for source_id in sorted(relevance, key=lambda id_: (-relevance[id_], -id_))[:_SOURCES]:
        around = edges.at(tx, source_id, _MOST_EDGES)
        fan = Counter((edge.kind, edge.source_id == source_id) for edge in around)
        for edge in around:
            outwards = edge.source_id == source_id
            share = relevance[source_id] ** sharpness * (1 if outwards else _BACKWARDS)
            if strength := min(share * _conductance(edge, fan[edge.kind, outwards], failures), _STRONGEST):
                yield _Flow(source_id, edge.other(source_id), strength)


def _conductance(edge: StoredEdge, like_edges: int, failures: bool) -> float:
    weight = abs(edge.weight) if failures else max(edge.weight, 0)
    conductance: float = _CONDUCTANCE * _WEAKER_KINDS.get(edge.kind, 1) * (weight / like_edges) ** _DAMPING
    return conductance
