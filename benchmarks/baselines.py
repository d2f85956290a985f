"""What most memories do: rank each message alone, by BM25, by cosine, or by the sum of the two.

They get Reverie's own terms, passages and encoder, so that only the ranking differs.
"""

from collections import Counter

import numpy as np

from benchmarks.corpora import Case
from reverie.language.passages import passages
from reverie.language.terms import STOP_TERMS, terms
from reverie.models.encoder import unit
from reverie.models.local_encoder import LocalEncoder
from reverie.settings import DEFAULT_ENCODER

_SATURATION, _LENGTH_EFFECT = 1.2, 0.75


class Baselines:
    def __init__(self, case: Case) -> None:
        cut = [
            (line, line["text"][slice(*place)]) for line in case.messages for place in passages(line["text"])
        ]
        self._owners = [line["id"] for line, _ in cut]
        self._counts = [Counter(terms(f"{line.get('author', '')} {text}")) for line, text in cut]
        lengths = np.array([counts.total() for counts in self._counts])
        self._damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths / lengths.mean())
        self._encoder = LocalEncoder.load(DEFAULT_ENCODER)
        self._vectors = unit(self._encoder.encode([text for _, text in cut]))

    def rankings(self, question: str) -> dict[str, list[str]]:
        """Message ids, best first."""
        bm25, cosine = self._bm25(question), self._vectors @ self._encoder.encode([question])[0]
        scores = {"BM25": bm25, "Cosine": cosine, "Hybrid": _scaled(bm25) + _scaled(cosine)}
        return {
            name: list(dict.fromkeys(self._owners[row] for row in np.argsort(-score, kind="stable")))
            for name, score in scores.items()
        }

    def _bm25(self, question: str) -> np.ndarray:
        score = np.zeros(len(self._counts))
        for term in set(terms(question)) - STOP_TERMS:
            counts = np.array([held[term] for held in self._counts])
            holders = np.count_nonzero(counts)
            score += (
                np.log1p((len(counts) - holders + 0.5) / (holders + 0.5)) * counts / (counts + self._damping)
            )
        return score


def _scaled(scores: np.ndarray) -> np.ndarray:
    return (scores - scores.min()) / max(np.ptp(scores), 1e-9)
