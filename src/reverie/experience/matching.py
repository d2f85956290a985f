"""How well nodes match a query, in any of its wordings, by the measures that messages are matched by."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from reverie import moments
from reverie.awake.embedding import Embedder
from reverie.errors import ModelError
from reverie.models.encoder import Vectors, can_read
from reverie.recall.search.evidence import shares
from reverie.recall.search.gather import Floats, cosines, seeds
from reverie.recall.search.matching import match
from reverie.recall.search.query import Query, read_query
from reverie.store.experience import index, nodes
from reverie.store.experience.index import NodeFilter
from reverie.store.experience.nodes import Standing
from reverie.store.experience.partition import Partition
from reverie.store.scale.protocols import VectorCandidates
from reverie.store.schema import PASSAGE_BITS
from reverie.store.transaction import AnyRow

_SEEDS = 30  # from each index
_TRUST_IN_REWORDING = 0.9


class Matcher:
    """Serves one search. `matches` run from 0 to about 1, and hold only what the reader may see."""

    def __init__(self, tx: Partition, embedder: Embedder, signs: VectorCandidates) -> None:
        self._tx, self._embedder, self._signs = tx, embedder, signs
        self._wordings: list[Query] = []
        self.matches: dict[int, float] = {}
        self.standings: dict[int, Standing] = {}
        self.notice: str | None = None

    @property
    def best(self) -> float:
        return max(self.matches.values(), default=0)

    @property
    def has_vectors(self) -> bool:
        return any(query.vector is not None for query in self._wordings)

    def look_for(self, texts: Sequence[str], among_types: Iterable[frozenset[str]], limit: int) -> None:
        """Gathers from each set of types apart, so that a common type cannot crowd out a rare one."""
        tx, count, found = self._tx, max(_SEEDS, limit), []
        filters = [NodeFilter(hidden_channels=tx.hidden_channels, types=types) for types in among_types]
        for text in texts:
            query = self._read(text)
            self._wordings.append(query)
            found += [seeds(tx, self._signs, query, only, count) for only in filters]
        self.score({*self.matches, *(np.concatenate(found) >> PASSAGE_BITS).tolist()})

    def score(self, node_ids: Collection[int]) -> None:
        """A node's match is that of its best passage under the best wording."""
        seen = nodes.standings(self._tx, node_ids)
        self.standings |= seen
        if rows := index.to_score(self._tx, seen):
            for number, query in enumerate(self._wordings):
                scores = self._scores(query, rows) * (_TRUST_IN_REWORDING if number else 1)
                for (node_id, *_), score in zip(rows, scores.tolist(), strict=True):
                    self.matches[node_id] = max(score, self.matches.get(node_id, 0))

    def _scores(self, query: Query, rows: Sequence[AnyRow]) -> Floats:
        """A passage whose vector is pending is judged by its words alone."""
        _, terms, vectors = zip(*rows, strict=True)
        found = match(query, terms)
        rarity = shares(np.array([term.weight for term in query.terms], np.float32))
        by_term = (found.keyword_strength(self._tx.group) + found.closest) / 2
        by_words, cosine = by_term @ rarity, cosines(vectors, query.vector)
        return np.where(np.isnan(cosine), by_words, (by_words + cosine) / 2)

    def _read(self, text: str) -> Query:
        query = read_query(self._tx, text, moments.now())
        if can_read(self._tx.group.encoder, text):
            return replace(query, vector=self._vector(text))
        # Particles make many pairs of characters that no node has, and no vector makes up for them.
        return replace(query, terms=[term for term in query.terms if term.passages] or query.terms)

    def _vector(self, text: str) -> Vectors | None:
        try:
            return self._embedder.encode(self._tx.group, [text])[0] if self._tx.group.vector_count else None
        except ModelError as error:
            self.notice = self._embedder.notice_of(error)
            return None
