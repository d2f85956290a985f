"""Scores each message with its conversation: a reply's topic is usually in its neighbours."""

from dataclasses import dataclass

import numpy as np

from reverie.recall.gather import Candidates, Floats, Ints
from reverie.recall.query import Query
from reverie.store.transaction import Group


@dataclass(frozen=True)
class Ranked:
    """An entry for each message. `passage` is its best one, as an index into the candidates."""

    passage: Ints
    score: Floats
    answerability: Floats


def rank(group: Group, query: Query, found: Candidates) -> Ranked:
    weights = np.array([term.weight for term in query.terms], np.float32)
    norm = 0.25 + 0.75 * found.length / (group.term_count / group.passage_count or 1)
    saturated = found.counts * 2.2 / (found.counts + 1.2 * norm[:, None])
    keyword = saturated @ weights / max(weights.sum(), 1e-6)
    cosine = found.vectors @ query.vector if query.vector is not None else np.zeros_like(keyword)
    score = keyword + cosine
    order = np.lexsort((-score, found.message))
    best = order[np.unique(found.message[order], return_index=True)[1]]
    return Ranked(best, score[best], np.minimum(score[best], 1))
