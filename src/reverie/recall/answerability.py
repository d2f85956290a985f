"""The chance that a hit answers the question: it must be on the topic, and about the right person."""

import re
from collections.abc import Sequence

import numpy as np

from reverie.language.traits import Trait
from reverie.recall.evidence import Evidence
from reverie.recall.gather import Floats, Ints
from reverie.recall.rank import Scores
from reverie.recall.weights import WEIGHTS, Signals, weighed

ENOUGH = 0.5

_LARGE_STORE = 300  # passages: up to this many, each makes a chance likeness more likely
_WIDEST_LEAD = 6


def answerability(seen: Evidence, scores: Scores, hits: Ints, texts: Sequence[str]) -> Floats:
    if not len(hits):
        return np.zeros(0, np.float32)
    return 1 / (1 + np.exp(-weighed(grounds(seen, scores, hits, texts), WEIGHTS["answerability"])))


def grounds(seen: Evidence, scores: Scores, hits: Ints, texts: Sequence[str]) -> Signals:
    """Signals with an entry for each hit."""
    talk, shares, ones = seen.talk, seen.topic_shares, np.ones(len(hits), np.float32)
    found = {
        "constant": ones,
        "no vector": ones * ~seen.has_vector[hits],
        "size of the store": ones * np.log(min(seen.passages_in_group, _LARGE_STORE)),
        "terms in Latin script": ones * seen.query.latin_share,
        "meaning in the episode": talk.episode_best(seen.closest)[hits] @ shares,
        "meaning anywhere": ones * (seen.closest.max(axis=0) @ shares),
        "best cosine": ones * seen.cosine.max(),
    }
    in_doubt = ones * [not _speaks_of(text, seen.query.naming) for text in texts]
    for name, lead in _leads(seen, scores).items():
        found[f"{name}, between two"] = in_doubt * lead * (not seen.is_crowd)
    return found


def _leads(seen: Evidence, scores: Scores) -> dict[str, float]:
    """ "I ran a race" answers a question about its author, and "how was your race?" one about the other."""
    of_self, of_other = seen.has(Trait.FIRST_PERSON), seen.has(Trait.SECOND_PERSON)
    lead = _lead(seen, scores.whoever_said_it + of_self - of_other)
    return {
        "lead of the person named": lead,
        "said by others": min(lead, 0),
        "lead in meaning, speaking of oneself": _lead(seen, seen.meaning * of_self),
        "lead in cosine, speaking of oneself": _lead(seen, seen.cosine * of_self),
        "lead in cosine": _lead(seen, seen.cosine),
    }


def _lead(seen: Evidence, values: Floats) -> float:
    """By how much the best message of the people named beats everyone else's."""
    if not seen.query.naming:
        return 0
    theirs, others = (values[seen.by_named == side].max(initial=values.min()) for side in (1, 0))
    return float(np.clip(theirs - others, -_WIDEST_LEAD, _WIDEST_LEAD))


def _speaks_of(text: str, names: frozenset[str]) -> bool:
    """As in "Ann's car" and "I hear Ann moved", but not "thanks, Ann!"."""
    name = "|".join(map(re.escape, names))
    return bool(names and re.search(rf"(?i)(?<!hey )(?<!hi )(?<!thanks )\b(?:{name})(?:['’]s\b| \w)", text))
