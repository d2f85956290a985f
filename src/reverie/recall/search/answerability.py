"""The chance that a hit answers: it must be on the topic, about the right person, and of the right time."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from reverie.language.traits import Trait
from reverie.recall.search.evidence import Evidence
from reverie.recall.search.gather import Floats, Ints
from reverie.recall.search.rank import Scores
from reverie.recall.search.weights import WEIGHTS, Signals, weighed

ENOUGH = 0.5

_LARGE_STORE = 300  # passages: up to this many, each makes an accidental likeness more likely
_WIDEST_LEAD = 6
_LONG_AFTER, _LONG_AFTER_IF_IT_TELLS_WHEN = 180, 1_000  # days
_LONG_AFTER_IN_A_CROWD = 45  # friends reminisce, but a team talks of what is at hand


def answerability(seen: Evidence, scores: Scores, hits: Ints, texts: Sequence[str]) -> Floats:
    on_topic = _chance(weighed(topic_grounds(seen, hits), WEIGHTS["topic"]))
    right_person = _chance(weighed(person_grounds(seen, scores), WEIGHTS["person"]))
    in_doubt = np.array([may_be_the_other(seen, text) for text in texts], np.bool_)
    return np.where(in_doubt, np.minimum(on_topic, right_person), on_topic) * ~_is_out_of_time(seen)[hits]


def topic_grounds(seen: Evidence, hits: Ints) -> Signals:
    """Signals with an entry for each hit."""
    ones, names_someone = np.ones(len(hits), np.float32), bool(seen.query.naming)
    return {
        "constant": ones,
        "no vector": ones * ~seen.has_vector[hits],
        "size of the store": ones * np.log(min(seen.passages_in_group, _LARGE_STORE)),
        "terms in Latin script": ones * seen.query.latin_share,
        "meaning in the episode": seen.talk.episode_best(seen.closest)[hits] @ seen.topic_shares,
        "meaning anywhere": ones * (seen.closest.max(axis=0) @ seen.topic_shares),
        "best cosine": ones * seen.cosine.max(),
        "names one of two speakers": ones * (names_someone and not seen.is_crowd),
        "names someone who is not involved": names_someone * (1 - seen.involves_named[hits]),
    }


def person_grounds(seen: Evidence, scores: Scores) -> Signals:
    """Between two people, "I ran a race" tells of its author, and "how was your race?" of the other."""
    telling = scores.whoever_said_it + seen.has(Trait.FIRST_PERSON) - seen.has(Trait.SECOND_PERSON)
    theirs, others = (telling[seen.by_named == side].max(initial=telling.min()) for side in (1, 0))
    lead = np.clip([theirs - others], -_WIDEST_LEAD, _WIDEST_LEAD)
    return {
        "constant": np.ones_like(lead),
        "lead of the person named": lead,
        "lead of the other": np.maximum(-lead, 0),
    }


def may_be_the_other(seen: Evidence, text: str) -> bool:
    """The question names one of two speakers, of whom the text does not speak as "Ann moved" does."""
    name = "|".join(map(re.escape, seen.query.naming))
    spoken_of = rf"(?i)(?<!hey )(?<!hi )(?<!thanks )\b(?:{name})(?:['’]s\b| \w)"
    return bool(name) and not seen.is_crowd and not re.search(spoken_of, text)


def _is_out_of_time(seen: Evidence) -> NDArray[np.bool_]:
    """Said long after the dates asked about, and without naming them."""
    too_long = np.where(seen.has(Trait.MENTIONS_TIME), _LONG_AFTER_IF_IT_TELLS_WHEN, _LONG_AFTER)
    too_long = np.minimum(too_long, _LONG_AFTER_IN_A_CROWD) if seen.is_crowd else too_long
    is_out: NDArray[np.bool_] = seen.is_later & (seen.days_off > too_long) & (seen.held @ seen.is_date == 0)
    return is_out


def _chance(log_odds: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-log_odds))
    return chance
