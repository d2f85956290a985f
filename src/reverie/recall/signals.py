"""The ranker's signals. Each is named "family: signal", and has a weight of that name in weights.json."""

from collections.abc import Iterator

import numpy as np

from reverie.language.traits import Trait
from reverie.recall.evidence import Evidence, shares
from reverie.recall.gather import Floats
from reverie.recall.weights import Signals

_Named = Iterator[tuple[str, Floats]]

# How a signal counts differently in one kind of conversation or query.
_BY_SHAPE = {
    "in a crowd": (
        "people: by the person named",
        "people: mentions them",
        "own: cosine",
        "before: cosine of a question",
    ),
    "in long texts": ("around: keywords, widely", "phrase: pairs"),
    "in broken talk": ("around: meaning", "own: cosine", "around: mean cosine"),
    "for bare words": ("phrase: every term", "phrase: pairs"),
}


def signals(seen: Evidence) -> Signals:
    found = dict([*_own(seen), *_conversation(seen), *_people_and_dates(seen), *_manner(seen)])
    for shape, degree in _shapes(seen).items():
        found |= {f"shape: {name}, {shape}": found[name] * degree for name in _BY_SHAPE[shape]}
    return found


def _own(seen: Evidence) -> _Named:
    yield "own: keywords", seen.keyword / max(float(seen.keyword.max()), 1e-6)
    yield "own: rare keywords", seen.keyword * min(float(seen.topic @ seen.is_known) / 10, 4)
    yield "own: cosine", seen.cosine
    yield "own: cosine squared", seen.cosine**2
    yield "meaning: own", seen.meaning
    yield "phrase: pairs", seen.phrasing
    yield "phrase: every term", seen.held.all(axis=1).astype(np.float32)


def _conversation(seen: Evidence) -> _Named:
    talk, ones = seen.talk, np.ones_like(seen.cosine)
    cosine = seen.cosine - seen.cosine.mean()
    yield "before: cosine of a question", talk.beside(cosine * seen.has(Trait.ASKS), -1)
    yield "before: keywords of a question", talk.beside(seen.keyword * seen.has(Trait.ENDS_ASKING), -1)
    yield "meaning: with those before", talk.best(seen.closest, -3, 0) @ seen.topic_shares
    yield "meaning: with those around", talk.best(seen.closest, -6, 6) @ seen.topic_shares
    yield "meaning: in the episode", talk.episode_best(seen.closest) @ seen.topic_shares
    yield "around: meaning", talk.best(seen.meaning, -2, 2)
    yield "around: best cosine", talk.best(cosine, -2, 2)
    yield "around: mean cosine", talk.total(cosine, 2) / talk.total(ones, 2)
    counts, length = talk.total(seen.counts, 6), talk.total(seen.length, 6) / (13 * seen.length.mean() + 1)
    yield "around: keywords, widely", counts / (counts + 0.3 + 0.9 * length[:, None]) @ seen.known_shares
    yield "episode: best cosine", talk.episode_best(cosine)
    yield "episode: opens it", (seen.position == 0).astype(np.float32)


def _people_and_dates(seen: Evidence) -> _Named:
    yield "people: by the person named", seen.by_named
    yield "people: mentions them", seen.held @ shares(seen.rarity * seen.is_name)
    yield "dates: the same words", seen.held @ shares(seen.rarity * seen.is_date)
    yield "dates: said then", (seen.days_off == 0).astype(np.float32)
    yield "dates: said near then", np.exp(-seen.days_off / 7)
    yield "dates: tells when", seen.has(Trait.MENTIONS_TIME) * seen.query.asks_when


def _manner(seen: Evidence) -> _Named:
    """What answers tend to look like. Bare words may be meant to find any kind of message."""
    asked, talk = seen.query.is_question, seen.talk
    length = np.log1p(seen.length)
    usual = talk.total(length, 2) / talk.total(np.ones_like(length), 2)
    yield "manner: longer than its neighbours", np.maximum(length - usual, 0)
    yield "manner: very long", np.log1p(seen.length / 150)
    yield "manner: is a question", seen.has(Trait.ENDS_ASKING) * asked
    yield "manner: names something", seen.has(Trait.NAMES_SOMETHING) * asked
    yield "manner: has a number", seen.has(Trait.HAS_NUMBER) * asked
    yield "manner: has a time", seen.has(Trait.MENTIONS_TIME) * asked


def _shapes(seen: Evidence) -> dict[str, float]:
    """Each from 0 to 1. They describe the talk that was gathered, since one store may hold every kind."""
    return {
        "in a crowd": seen.is_crowd,
        "in long texts": float(np.clip(np.log((seen.passage_length + 1) / 30), 0, 1)),
        "in broken talk": float(np.clip(4 * np.mean(seen.length <= 4) - 0.5, 0, 1)),
        "for bare words": not seen.query.is_question,
    }
