"""Spreading activation: the best matches pass some of their relevance to their neighbours."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from reverie.store.experience import edges
from reverie.store.experience.edges import StoredEdge
from reverie.store.experience.partition import Partition

_SOURCES = 3
_MOST_EDGES = 30  # each way from a source
_CONDUCTANCE = 0.6
_BACKWARDS = 0.8
_FAN = 0.25
_SHARP = 2
# Being next in a session, or in the same one, says less than a link that someone made.
_WEAKER_KINDS = {"followed_by": 0.5, "part_of": 0.5}


class Activation(NamedTuple):
    """`strength`, from 0 to 1, is the share of the gap to the source's `relevance` that it closes."""

    source_id: int
    relevance: float
    strength: float

    def lift(self, own: float) -> float:
        return own + max(self.relevance - own, 0) * self.strength


def spread(tx: Partition, relevance: Mapping[int, float], *, failures: bool) -> dict[int, list[Activation]]:
    """What reaches each neighbour. An edge that failure has made negative conducts only to `failures`."""
    reached: dict[int, list[Activation]] = {}
    for source_id in sorted(relevance, key=lambda id_: (-relevance[id_], -id_))[:_SOURCES]:
        around = edges.at(tx, source_id, _MOST_EDGES)
        fan = Counter((edge.kind, edge.source_id == source_id) for edge in around)
        for edge in around:
            outwards = edge.source_id == source_id
            strength = _conductance(edge, failures) / fan[edge.kind, outwards] ** _FAN
            strength *= (1 if outwards else _BACKWARDS) * relevance[source_id] ** _SHARP
            if strength:
                arrival = Activation(source_id, relevance[source_id], min(strength, 0.95))
                reached.setdefault(edge.other(source_id), []).append(arrival)
    return reached


def _conductance(edge: StoredEdge, failures: bool) -> float:
    weight = abs(edge.weight) if failures else max(edge.weight, 0)
    conductance: float = _CONDUCTANCE * _WEAKER_KINDS.get(edge.kind, 1) * weight**0.25
    return conductance
