"""Fits an NgramModel by logistic regression. Needs scikit-learn, which Reverie does not need to run."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression

from reverie.language.ngrams import Encoded, NgramModel, Vocabulary, pair_rows, tokens

_CAPITALISED = re.compile(r"\b[A-Z][a-z][\w']*")


def fit(
    texts: Sequence[str],
    labels: Sequence[str],
    weights: Sequence[float] | None = None,
    *,
    borrowed_from: Sequence[str | None] | None = None,
    min_count: float = 2,
    max_pairs: int = 20_000,
    flexibility: float = 10,
) -> NgramModel:
    """Fits two or more labels. A text counts as often as its weight says, towards `min_count` too.

    `borrowed_from` names the set of each text that is unlike those the model will read (None for the rest).
    Such a set gets a bias of its own, dropped afterwards: it teaches wording, but not how common a label is.
    `flexibility` is the inverse strength of the L2 penalty.
    """
    importance = np.ones(len(texts)) if weights is None else np.asarray(weights, dtype=float)
    vocabulary = _vocabulary(texts, importance, min_count)
    encoded = vocabulary.encode(texts)
    pairs = _common_pairs(encoded, importance, min_count, max_pairs)
    regression = LogisticRegression(C=flexibility, max_iter=500)
    features = _features(encoded, vocabulary, pairs)
    set_columns = _set_columns(borrowed_from or [None] * len(texts))
    regression.fit(hstack([features, set_columns], format="csr"), labels, sample_weight=importance)

    coefficients, bias = regression.coef_.T[: features.shape[1]], regression.intercept_
    if len(regression.classes_) == 2:  # scikit-learn then keeps only the second label's column
        coefficients, bias = np.pad(coefficients, ((0, 0), (1, 0))), np.pad(bias, (1, 0))
    names = tuple(regression.classes_.tolist())
    return NgramModel(names, vocabulary, pairs, coefficients.astype(np.float32), bias.astype(np.float32))


def _vocabulary(texts: Sequence[str], importance: NDArray[np.float64], min_count: float) -> Vocabulary:
    """Capitalised uses do not count, so names stay unknown and the model treats everyone alike."""
    counts: Counter[bytes] = Counter()
    for text, weight in zip(texts, importance, strict=True):
        for token in tokens(_CAPITALISED.sub(" ", text)):
            counts[token] += weight
    return Vocabulary([word for word, count in counts.most_common() if count >= min_count])


def _common_pairs(
    encoded: Encoded, importance: NDArray[np.float64], min_count: float, limit: int
) -> NDArray[np.int64]:
    pairs, places = np.unique(encoded.pairs, return_inverse=True)
    counts = np.bincount(places, importance.repeat(encoded.lengths))
    commonest = np.argsort(-counts, kind="stable")[:limit]
    return np.sort(pairs[commonest[counts[commonest] >= min_count]])


def _set_columns(borrowed_from: Sequence[str | None]) -> csr_array:
    names = sorted(set(filter(None, borrowed_from)))
    return csr_array(np.array([[own == name for name in names] for own in borrowed_from], dtype=float))


def _features(encoded: Encoded, vocabulary: Vocabulary, pairs: NDArray[np.int64]) -> csr_array:
    rows = np.tile(np.arange(len(encoded.lengths)).repeat(encoded.lengths), 2)
    columns = np.concatenate([encoded.words, vocabulary.size + pair_rows(pairs, encoded.pairs)])
    shape = (len(encoded.lengths), vocabulary.size + len(pairs) + 1)
    return csr_array((encoded.scales[rows].astype(float), (rows, columns)), shape=shape)[:, :-1]
