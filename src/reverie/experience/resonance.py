"""Scores a node on five axes. The four that say nothing of the query count only for a relevant node."""

import math

from reverie.experience.records import Resonance
from reverie.moments import DAY
from reverie.store.experience.nodes import Standing

IRRELEVANT = 0.5  # relevance is a share of the best match's

_FULLY_RELEVANT = 0.9
_RECENCY_PER_DAY = 0.05


def axes(
    node: Standing, relevance: float, tags: frozenset[str], present: int, *, failures: bool
) -> Resonance:
    """Importance is 0.5 with no outcome. In a search for `failures`, failing is what makes a node important."""
    outcomes = node.successes + node.failures
    balance = (node.successes - node.failures) / (outcomes + 0.25)
    own_tags = {tag.casefold() for tag in node.tags}
    return Resonance(
        relevance=round(relevance, 4),
        importance=round((1 - balance if failures else 1 + balance) / 2, 4),
        recency=round(math.exp(-_RECENCY_PER_DAY * max(present - node.updated_at, 0) / DAY), 4),
        vitality=node.vitality,
        context=round(len(tags & own_tags) / len(tags | own_tags), 4) if tags else 0,
    )


def score(of: Resonance, weights: Resonance) -> float:
    """The weighted sum, in which the other axes fade out as relevance falls to `IRRELEVANT`."""
    others = (
        weights.importance * of.importance
        + weights.recency * of.recency
        + weights.vitality * of.vitality
        + weights.context * of.context
    )
    say = min(max((of.relevance - IRRELEVANT) / (_FULLY_RELEVANT - IRRELEVANT), 0), 1)
    return round(weights.relevance * of.relevance + say * others, 4)
