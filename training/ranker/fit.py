"""Fits the weights of ranking and of answerability, on all sets together.

python -m training.ranker.fit DATA_FOLDER [--stores FOLDER]
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from benchmarks.recall import arguments
from reverie.recall.search.answerability import may_be_the_other, person_grounds, topic_grounds
from reverie.recall.search.rank import Scores, best_related, rank
from reverie.recall.search.signals import signals
from reverie.recall.search.weights import WEIGHTS, WEIGHTS_FILE, Signals, weighed
from training.ranker.examples import Example, examples
from training.ranker.losses import logistic_loss, minimise, softmax_loss

Weights = dict[str, dict[str, float]]

IMPORTANCE = {
    "locomo": 1,
    "longmemeval": 0.25,
    "qmsum": 0.45,
    "korean": 0.25,
    "own_words": 0.15,
    "team_history": 0.2,
    "own_histories": 0.3,
    "workplace": 0.4,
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
_REFUSED_AS_THE_WRONG_PERSON = 0.05  # of LoCoMo's answerable questions


def fit(training: Sequence[Example]) -> Weights:
    ranking = fit_ranking(training)
    with patch.dict(WEIGHTS, ranking=ranking):
        answered = list(_answered(training))
    return {"ranking": ranking, "topic": _fit_topic(answered), "person": _fit_person(answered)}


def fit_ranking(training: Sequence[Example], without: str = "nothing") -> dict[str, float]:
    """The family of signals named by `without` gets no weight."""
    used = [example for example in training if example.trial == "asked" and example.is_evidence.any()]
    names = list(signals(used[0].seen))
    tables = [example.table for example in used]
    loss = softmax_loss(
        np.concatenate(tables) * np.array([f"{without}:" not in name for name in names]),
        np.cumsum([0, *map(len, tables)])[:-1],
        np.concatenate(
            [example.is_evidence / example.is_evidence.sum() for example in used], dtype=np.float32
        ),
        _importance(used),
    )
    # The loss is convex, so starting from the last fit changes only the time taken.
    start = np.array([WEIGHTS["ranking"].get(name, 0.0) for name in names])
    return _named(names, minimise(loss, start, penalty=2e-4))


class _Answered(NamedTuple):
    example: Example
    scores: Scores
    best: int
    is_clear: bool  # answered well, or unanswerable: the other questions teach nothing


def _answered(training: Sequence[Example]) -> Iterator[_Answered]:
    for example in training:
        scores = rank(example.seen)
        if len(best := best_related(example.seen, scores, True, 3)):
            is_clear = not example.question.evidence or example.is_evidence[best].any()
            yield _Answered(example, scores, best[0], is_clear)


def _fit_topic(answered: list[_Answered]) -> dict[str, float]:
    """LoCoMo's unanswerable questions are on the topic, so they are left to `_fit_person`."""
    used = [
        each
        for each in answered
        if each.is_clear and (each.example.question.evidence or not _is_locomo(each))
    ]
    return _fit_gate(used, [topic_grounds(each.example.seen, np.array([each.best])) for each in used])


def _fit_person(answered: list[_Answered]) -> dict[str, float]:
    """The constant is moved so that even odds fall where the allowed share of refusals is reached."""
    asked = list(filter(_is_locomo, answered))
    doubted = [each for each in asked if may_be_the_other(each.example.seen, each.example.texts[each.best])]
    used = [each for each in doubted if each.is_clear]
    weights = _fit_gate(used, [person_grounds(each.example.seen, each.scores) for each in used])
    odds = sorted(
        weighed(person_grounds(each.example.seen, each.scores), weights)[0]
        for each in doubted
        if _may_be_refused(each)
    )
    allowed = int(_REFUSED_AS_THE_WRONG_PERSON * sum(map(_may_be_refused, asked)))
    return weights | {"constant": round(weights["constant"] - float(odds[allowed]), 3)}


def _fit_gate(used: list[_Answered], grounds: list[Signals]) -> dict[str, float]:
    table = np.array([np.concatenate(list(found.values())) for found in grounds], np.float64)
    truth = np.array([bool(each.example.question.evidence) for each in used])
    loss = logistic_loss(table, truth, _importance([each.example for each in used]))
    return _named(list(grounds[0]), minimise(loss, np.zeros(table.shape[1]), penalty=1e-4))


def _is_locomo(answered: _Answered) -> bool:
    return (answered.example.corpus, answered.example.trial) == ("locomo", "asked")


def _may_be_refused(answered: _Answered) -> bool:
    return answered.example.is_as_shipped and bool(answered.example.question.evidence)


def _importance(used: Sequence[Example]) -> np.ndarray:
    """Each set counts as `IMPORTANCE` says, however many questions it has."""
    kinds = [(example.corpus, (example.trial, bool(example.question.evidence))) for example in used]
    shares = [1 if example.is_as_shipped else _WITHOUT_VECTORS for example in used]
    totals = Counter()
    for kind, share in zip(kinds, shares, strict=True):
        totals[kind] += share
    return np.array(
        [
            IMPORTANCE[kind[0]] * _TRIALS[kind[1]] * share / max(totals[kind], _FEW)
            for kind, share in zip(kinds, shares, strict=True)
        ]
    )


def _named(names: list[str], weights: np.ndarray) -> dict[str, float]:
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def all_examples(data: Path, stores: Path | None) -> list[Example]:
    return [example for corpus in IMPORTANCE for example in examples(corpus, data, stores)]


if __name__ == "__main__":
    given = arguments(__doc__)
    WEIGHTS_FILE.write_text(json.dumps(fit(all_examples(given.data, given.stores)), indent=2) + "\n")
