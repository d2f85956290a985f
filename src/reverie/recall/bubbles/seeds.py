"""The episodes that bubbles grow from, and the links among them and their entities."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from reverie.graph.nearby import things_of
from reverie.graph.periods import Period
from reverie.models.encoder import unit
from reverie.recall.relevance import as_hits
from reverie.records import Hit
from reverie.store import messages, topics
from reverie.store.transaction import Transaction

MOST_SEEDS = 48

_CANDIDATES = 400
_OPENING = 3
_ALIKE = 0.5
_ALIKE_DESPITE_FACTS = 0.7  # sentences that differ only in the thing that they name are already quite alike


class Seed(NamedTuple):
    score: float
    hits: list[Hit]


def from_hits(hits: Sequence[Hit]) -> dict[int, Seed]:
    """By episode, best first."""
    seeds: dict[int, Seed] = {}
    for hit in hits:
        seeds.setdefault(hit.episode_id, Seed(hit.score, [])).hits.append(hit)
    return dict(list(seeds.items())[:MOST_SEEDS])


def without_a_query(tx: Transaction) -> dict[int, Seed]:
    """The episodes that are most salient, recent and rich in facts, each by its opening."""
    recent = sorted(topics.recent_episodes(tx, _CANDIDATES), key=lambda episode: episode.ended_at)
    scores = {
        episode.id: (episode.salience + episode.has_facts / 2 + place / len(recent) / 2) / 2
        for place, episode in enumerate(recent)
    }
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:MOST_SEEDS]
    ids = topics.openings(tx, best, _OPENING)
    openings = defaultdict(list)
    for hit in as_hits(messages.by_id(tx, ids), ids):
        openings[hit.episode_id].append(hit)
    return {id_: Seed(round(scores[id_], 4), openings[id_]) for id_ in best if openings[id_]}


def links(
    tx: Transaction, seeds: Mapping[int, Seed], stated: Mapping[int, Sequence[Period]]
) -> Iterator[tuple[Hashable, Hashable]]:
    """People are left out: they work on many things, so two episodes that share one need share no topic."""
    about_things = set()
    for episode_id, periods in stated.items():
        for period in periods:
            things = things_of(period)
            yield from ((episode_id, key) for key in things)
            if things[1:]:
                yield things[0], things[1]
            if things:
                about_things.add(episode_id)
    for one, other, cosine in _nearest(tx, seeds):
        if cosine >= (_ALIKE_DESPITE_FACTS if {one, other} <= about_things else _ALIKE):
            yield one, other


def _nearest(tx: Transaction, seeds: Mapping[int, Seed]) -> Iterator[tuple[int, int, float]]:
    """Each episode, the one nearest to it in meaning, and their cosine."""
    vectors = topics.vectors_of(tx, [hit.id for seed in seeds.values() for hit in seed.hits])
    sums = {
        episode_id: np.sum(weighted, axis=0)
        for episode_id, seed in seeds.items()
        if (
            weighted := [
                vectors[hit.id][0] * min(len(hit.text), 200) for hit in seed.hits if hit.id in vectors
            ]
        )
    }
    if len(ids := list(sums)) > 1:
        matrix = unit(np.stack(list(sums.values())))
        cosines = matrix @ matrix.T - 2 * np.eye(len(ids))
        for row, near in enumerate(cosines.argmax(1)):
            yield ids[row], ids[near], float(cosines[row, near])
