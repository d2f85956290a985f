"""Scores each message with its conversation: a reply's topic is usually in its neighbours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reverie.language.traits import Trait
from reverie.recall.search.evidence import Evidence
from reverie.recall.search.gather import Floats, Ints
from reverie.recall.search.signals import signals
from reverie.recall.search.weights import WEIGHTS, weighed

_CLOSE_COSINE, _FAINT_COSINE = 0.28, 0.15
_CLOSE_MEANING = 0.35
_TRANSCRIBED = 0.1  # a meeting keeps to a topic as a thread does


class Scores(NamedTuple):
    """An entry for each message. Only differences matter: they are logarithms of odds."""

    total: Floats
    whoever_said_it: Floats


def rank(seen: Evidence) -> Scores:
    found, weights = signals(seen), WEIGHTS["ranking"]
    total = weighed(found, weights)
    return Scores(total, total - weighed({name: found[name] for name in found if "people" in name}, weights))


def best_related(seen: Evidence, scores: Scores, allowed: NDArray[np.bool_] | bool, limit: int) -> Ints:
    """The best messages among those allowed, leaving out those that have nothing to do with the query."""
    kept = np.flatnonzero(allowed & _is_related(seen))
    return kept[np.argsort(-scores.total[kept], kind="stable")[:limit]]


def _is_related(seen: Evidence) -> NDArray[np.bool_]:
    talk, cosine = seen.talk, seen.cosine * seen.has_vector
    is_match = (seen.keyword > 0) | (seen.meaning > _CLOSE_MEANING) | (cosine > _CLOSE_COSINE)
    matches = is_match.astype(np.float32)
    related: NDArray[np.bool_] = (
        is_match
        | (talk.best(matches * seen.has(Trait.ASKS), -2, -1) > 0)
        | (talk.episode_best(matches) > 0) & (seen.is_threaded | (seen.hesitation > _TRANSCRIBED))
        | (talk.best(matches, -2, 2) + seen.by_named > 0) & (seen.cosine > _FAINT_COSINE)
        | (seen.days_off == 0)
        | (seen.by_named > 0) & (not seen.query.naming)
    )
    return related
