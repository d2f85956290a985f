"""Fits the weights of ranking and of answerability, on all sets together.

python -m training.ranker.fit DATA_FOLDER [--stores FOLDER]
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np

from reverie.recall.answerability import grounds
from reverie.recall.rank import best_related, rank
from reverie.recall.signals import signals
from reverie.recall.weights import WEIGHTS, WEIGHTS_FILE
from training.ranker.examples import Example, examples
from training.ranker.losses import logistic_loss, minimise, softmax_loss

Weights = dict[str, dict[str, float]]

IMPORTANCE = {
    "locomo": 1,
    "longmemeval": 0.25,
    "qmsum": 0.3,
    "korean": 0.15,
    "own_words": 0.15,
    "team_history": 0.25,
}
_WITHOUT_VECTORS = 0.2
# By trial, and whether the store holds the answer.
_TRIALS = {
    ("asked", True): 1,
    ("asked", False): 0.6,
    ("excerpt", True): 0.4,
    ("excerpt", False): 0.3,
    ("stranger", False): 0.3,
}
_FEW = 30  # examples of a kind: fewer than this do not count for more each
_REFUSED = 0.085  # of LoCoMo's answerable questions


def fit(training: Sequence[Example]) -> Weights:
    ranking = fit_ranking(training)
    with patch.dict(WEIGHTS, ranking=ranking):
        return {"ranking": ranking, "answerability": _fit_answerability(training)}


def fit_ranking(training: Sequence[Example], keep: Callable[[str], bool] = bool) -> dict[str, float]:
    """Signals whose names are not kept get no weight."""
    used = [example for example in training if example.trial == "asked" and example.is_evidence.any()]
    names = list(signals(used[0].seen))
    tables = [np.array(list(signals(example.seen).values()), np.float32).T for example in used]
    loss = softmax_loss(
        np.concatenate(tables) * np.array([keep(name) for name in names]),
        np.cumsum([0, *map(len, tables)])[:-1],
        np.concatenate(
            [example.is_evidence / example.is_evidence.sum() for example in used], dtype=np.float32
        ),
        _importance(used),
    )
    return _named(names, minimise(loss, np.zeros(len(names)), penalty=2e-4))


def _fit_answerability(training: Sequence[Example]) -> dict[str, float]:
    """Learns from the best hit of questions that were answered well, and of those that have no answer."""
    asked, rows, is_clear = [], [], []
    for example in training:
        scores = rank(example.seen)
        best = best_related(example.seen, scores, True, 3)
        if len(best):
            found = grounds(example.seen, scores, best[:1], [example.texts[best[0]]])
            asked.append(example)
            rows.append(np.concatenate(list(found.values())))
            is_clear.append(not example.question.evidence or example.is_evidence[best].any())
    table, truth = np.array(rows, np.float64), np.array([bool(each.question.evidence) for each in asked])
    clear = [example for example, keep in zip(asked, is_clear, strict=True) if keep]
    loss = logistic_loss(table[is_clear], truth[is_clear], _importance(clear))
    weights = minimise(loss, np.zeros(len(found)), penalty=1e-4)
    # The constant is moved so that even odds fall where the allowed share of refusals is reached.
    yardstick = [(each.corpus, each.trial) == ("locomo", "asked") and _has_vector(each) for each in asked]
    weights[0] -= np.quantile(table[truth & yardstick] @ weights, _REFUSED)
    return _named(list(found), weights)


def _importance(used: Sequence[Example]) -> np.ndarray:
    """Each set counts as `IMPORTANCE` says, however many questions it has."""
    kinds = [(example.corpus, (example.trial, bool(example.question.evidence))) for example in used]
    shares = [1 if _has_vector(example) else _WITHOUT_VECTORS for example in used]
    totals = Counter()
    for kind, share in zip(kinds, shares, strict=True):
        totals[kind] += share
    return np.array(
        [
            IMPORTANCE[kind[0]] * _TRIALS[kind[1]] * share / max(totals[kind], _FEW)
            for kind, share in zip(kinds, shares, strict=True)
        ]
    )


def _has_vector(example: Example) -> bool:
    return example.seen.query.vector is not None


def _named(names: list[str], weights: np.ndarray) -> dict[str, float]:
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="holds a folder for each set")
    parser.add_argument("--stores", type=Path, help="keeps the embedded stores between runs")
    return parser.parse_args()


def all_examples(data: Path, stores: Path | None) -> list[Example]:
    return [example for corpus in IMPORTANCE for example in examples(corpus, data, stores)]


if __name__ == "__main__":
    given = arguments(__doc__)
    WEIGHTS_FILE.write_text(json.dumps(fit(all_examples(given.data, given.stores)), indent=2) + "\n")
