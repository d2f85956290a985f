"""The ranker's signals. Each is named "family: signal", and has a weight of that name in weights.json."""

import math
from collections.abc import Iterator

import numpy as np

from reverie.language.traits import Trait
from reverie.recall.search.evidence import Evidence, shares
from reverie.recall.search.gather import Floats
from reverie.recall.search.query import Wanted
from reverie.recall.search.weights import Signals

_Named = Iterator[tuple[str, Floats]]

# The signals that count differently in one kind of conversation or query.
_BY_SHAPE = {
    "in a crowd": (
        "phrase: pairs",
        "question: is the one asked",
        "meaning: with those around",
        "dates: said after then",
        "people: mentions them",
    ),
    "in a chat of two": (
        "neighbours: best match",
        "novelty: new terms",
        "people: by the first named",
        "dates: said near then",
    ),
    "in long texts": (
        "question: answers the one asked",
        "neighbours: best match",
        "episode: early in it",
        "manner: length",
        "manner: has a time",
        "manner: is a question",
        "manner: first person, if the question is",
    ),
    "in speech": (
        "own: cosine",
        "meaning: with those before",
        "manner: length",
        "people: by the person named",
    ),
    "for bare words": ("phrase: every term", "phrase: most pairs"),
    "in another script": ("own: keywords", "phrase: pairs"),
}


def signals(seen: Evidence) -> Signals:
    found = dict([*_own(seen), *_conversation(seen), *_people_and_dates(seen), *_manner(seen)])
    for shape, degree in _shapes(seen).items():
        found |= {f"shape: {name}, {shape}": found[name] * degree for name in _BY_SHAPE[shape]}
    return found


def _own(seen: Evidence) -> _Named:
    yield "own: keywords", seen.keyword / max(float(seen.keyword.max()), 1e-6)
    yield "own: cosine", seen.cosine
    yield "own: cosine squared", seen.cosine**2
    yield "own: centred cosine", seen.contrast
    yield "phrase: pairs", seen.phrasing
    yield "phrase: most pairs", seen.phrasing**2
    yield "phrase: every term", np.asarray(seen.held.all(axis=1), np.float32)


def _conversation(seen: Evidence) -> _Named:
    talk, cosine = seen.talk, seen.cosine - seen.cosine.mean()
    asks_the_same = cosine * seen.has(Trait.ASKS) * seen.query.is_question
    yield "question: is the one asked", asks_the_same
    yield "question: answers the one asked", talk.beside(asks_the_same, -1) * seen.is_reply
    yield "meaning: with those before", talk.best(seen.closest, -3, 0) @ seen.topic_shares
    yield "meaning: with those around", talk.best(seen.closest, -6, 6) @ seen.topic_shares
    yield "meaning: already said", talk.best(seen.meaning, -4, -1)
    yield "neighbours: cosine before", talk.best(cosine, -4, -1)
    yield (
        "neighbours: best match",
        talk.best(0.6 * seen.keyword + seen.cosine + seen.meaning + 0.4 * seen.by_named, -2, 2),
    )
    yield "novelty: new terms", seen.novelty * seen.query.is_question
    yield "novelty: like the one before", seen.echo
    yield "episode: best cosine", talk.episode_best(cosine)
    yield "episode: early in it", np.divide(3, 3 + seen.position, dtype=np.float32)


def _people_and_dates(seen: Evidence) -> _Named:
    yield "people: by the person named", seen.by_named
    yield "people: by the first named", seen.by_subject
    yield "people: who speaks of themselves", seen.by_named * seen.has(Trait.FIRST_PERSON)
    yield "people: mentions them", seen.held @ shares(seen.rarity * seen.is_name)
    yield "people: involved in the episode", seen.involves_named
    yield "dates: the same words", seen.held @ shares(seen.rarity * seen.is_date)
    yield "dates: said after then", seen.is_later.astype(np.float32)
    yield "dates: said near then", np.exp(-seen.days_off / 7)
    yield "dates: tells when", seen.has(Trait.MENTIONS_TIME) * (seen.query.wants is Wanted.TIME)


def _manner(seen: Evidence) -> _Named:
    """What answers tend to look like. Bare words may be meant to find any kind of message."""
    query = seen.query
    for name, values in {
        "length": np.log1p(seen.length),
        "very short": np.exp(-seen.length / 8),
        "is a question": seen.has(Trait.ENDS_ASKING),
        "has a number": seen.has(Trait.HAS_NUMBER),
        "has a time": seen.has(Trait.MENTIONS_TIME),
        "has a name, if one is wanted": seen.has(Trait.NAMES_SOMETHING) * (query.wants is Wanted.NAME),
        "first person, if the question is": seen.has(Trait.FIRST_PERSON) * query.is_about_asker,
        "very long, if the question is in the first person": np.log1p(seen.length / 150)
        * query.is_about_asker,
    }.items():
        yield f"manner: {name}", values * query.is_question


def _shapes(seen: Evidence) -> dict[str, float]:
    """Each from 0 to 1. They describe the talk that was gathered, since one store may hold every kind."""
    long_texts = min(max(math.log((seen.passage_length + 1) / 30), 0), 1)
    return {
        "in a crowd": seen.is_crowd,
        "in a chat of two": (not seen.is_crowd) * (1 - long_texts) * seen.query.is_question,
        "in long texts": long_texts,
        "in speech": min(5 * seen.hesitation, 1),
        "for bare words": not seen.query.is_question,
        "in another script": 1 - seen.query.latin_share,
    }
