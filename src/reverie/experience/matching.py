"""How well nodes match one wording of a query, by the keyword and cosine scores that messages get."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from reverie.recall import gather
from reverie.recall.query import Query
from reverie.store.experience import index
from reverie.store.experience.index import NodeFilter
from reverie.store.experience.partition import Partition
from reverie.store.schema import PASSAGE_BITS
from reverie.store.vectors import SignIndex

_SEEDS = 40  # from each index
_KEYWORD_SHARE = 0.5


@dataclass(frozen=True)
class Wording:
    query: Query
    trust: float = 1

    def candidates(self, tx: Partition, signs: SignIndex, only: NodeFilter, limit: int) -> set[int]:
        count = max(_SEEDS, limit)
        found = [gather._by_keyword(tx, self.query, only, count)]
        if self.query.vector is not None:
            found.append(signs.nearest(tx, self.query.vector, count, only))
        return set((np.concatenate(found) >> PASSAGE_BITS).tolist())

    def matches(self, tx: Partition, node_ids: Collection[int]) -> dict[int, float]:
        """Each node's best passage, from 0 to about 1. One whose vector is pending is judged by its words."""
        if not (rows := index.to_score(tx, node_ids)):
            return {}
        owners, terms, stored = zip(*rows, strict=True)
        query = self.query
        counts = np.array([[held.count(f" {t.text} ") for t in query.terms] for held in terms], np.float32)
        length = np.array([held.count(" ") - 1 for held in terms], np.float32)
        weights = np.array([term.weight for term in query.terms], np.float32)
        norm = 0.25 + 0.75 * length / (tx.group.term_count / tx.group.passage_count or 1)
        score = counts * 2.2 / (counts + 1.2 * norm[:, None]) @ weights / max(weights.sum(), 1e-6)
        if query.vector is not None:
            cosine = gather._unpack(stored, len(query.vector)) @ query.vector
            blended = _KEYWORD_SHARE * score + (1 - _KEYWORD_SHARE) * cosine
            score = np.where([vector is None for vector in stored], score, blended)
        best: dict[int, float] = {}
        for owner, value in zip(owners, (score * self.trust).tolist(), strict=True):
            best[owner] = max(value, best.get(owner, 0))
        return best
