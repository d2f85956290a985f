"""Ranks nodes on five axes. The four that say nothing of the query count only for a relevant node."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from reverie.experience.records import ExperienceHit, Node, Resonance
from reverie.experience.spreading import Activation
from reverie.moments import DAY
from reverie.store.experience import edges, nodes
from reverie.store.experience.nodes import Standing
from reverie.store.experience.partition import Partition

IRRELEVANT = 0.5  # relevance is a share of the best match's

_FULLY_RELEVANT = 0.6
_UNFAVOURED = 0.85
_RECENCY_PER_DAY = 0.05
_DOUBT = 0.25  # in outcomes: one success is good, and several are better


@dataclass(frozen=True)
class Ranking:
    """In a search for `failures`, it is failing that makes a node important."""

    weights: Resonance
    favoured_types: frozenset[str]
    tags: frozenset[str]
    present: int
    failures: bool

    def best(
        self, tx: Partition, found: list[tuple[Standing, Activation]], limit: int
    ) -> list[ExperienceHit]:
        """The relevant come first, and of those the dormant and the superseded last."""
        relevance = self._relevance(found)
        axes = {node.id: self._axes(node, relevance[node.id]) for node, _ in found}
        scores = {id_: self._score(each) for id_, each in axes.items()}
        superseded = _superseded(tx, axes)
        retired = superseded | {node.id for node, _ in found if node.dormant}
        via = {node.id: activation.via for node, activation in found}
        order = sorted(axes, key=lambda n: (axes[n].relevance <= IRRELEVANT, n in retired, -scores[n], -n))
        stored = nodes.by_id(tx, order[:limit])
        return [
            ExperienceHit(Node.of(stored[id_]), scores[id_], axes[id_], via[id_], id_ in superseded)
            for id_ in order[:limit]
        ]

    def _relevance(self, found: list[tuple[Standing, Activation]]) -> Mapping[int, float]:
        """If a node of a type that the intent favours is relevant, the other types step behind it."""
        favoured = {node.id: each.relevance for node, each in found if node.type in self.favoured_types}
        leader = max(favoured.values(), default=0)
        share = _UNFAVOURED * max(leader, IRRELEVANT / _UNFAVOURED)
        values = {node.id: favoured.get(node.id, each.relevance * share) for node, each in found}
        top = max(values.values(), default=1)
        return {id_: value / top for id_, value in values.items()}

    def _axes(self, node: Standing, relevance: float) -> Resonance:
        balance = (node.successes - node.failures) / (node.successes + node.failures + _DOUBT)
        own_tags = {tag.casefold() for tag in node.tags}
        return Resonance(
            relevance=round(relevance, 4),
            importance=round((1 - balance if self.failures else 1 + balance) / 2, 4),
            recency=round(math.exp(-_RECENCY_PER_DAY * max(self.present - node.updated_at, 0) / DAY), 4),
            vitality=node.vitality,
            context=round(len(self.tags & own_tags) / (len(self.tags | own_tags) or 1), 4),
        )

    def _score(self, of: Resonance) -> float:
        """The weighted sum, in which the other axes fade out as relevance falls to `IRRELEVANT`."""
        others = (
            self.weights.importance * of.importance
            + self.weights.recency * of.recency
            + self.weights.vitality * of.vitality
            + self.weights.context * of.context
        )
        say = min(max((of.relevance - IRRELEVANT) / (_FULLY_RELEVANT - IRRELEVANT), 0), 1)
        return round(self.weights.relevance * of.relevance + say * others, 4)


def _superseded(tx: Partition, node_ids: Collection[int]) -> set[int]:
    replacing = edges.into(tx, node_ids, "supersedes")
    visible = nodes.standings(tx, (edge.source_id for edge in replacing))
    return {edge.target_id for edge in replacing if edge.source_id in visible}
