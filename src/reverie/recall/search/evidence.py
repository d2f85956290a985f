"""What each candidate message has in common with the query. Ranking and answerability both read this."""

import numpy as np

from reverie.language.traits import Trait
from reverie.models.encoder import unit
from reverie.moments import DAY, UNDATED
from reverie.recall.search.gather import Candidates, Floats, Ints
from reverie.recall.search.matching import match
from reverie.recall.search.query import Query
from reverie.recall.search.talk import Talk
from reverie.store.transaction import Group

# The cosine to expect of a passage without a vector, from how many of the query's meanings it holds.
_COSINE_AT_NONE, _COSINE_AT_ALL = 0.1, 0.7
_ENOUGH_TO_COMPARE = 10


class Evidence:
    """Arrays have a row for each message. `counts`, `held` and `closest` have a column for each term."""

    def __init__(self, query: Query, found: Candidates, group: Group) -> None:
        self.query = query
        self.passages_in_group = group.passage_count
        self.talk = talk = Talk(found)
        matches = match(query, found.terms)

        self.rarity = rarity = np.array([term.weight for term in query.terms], np.float32)
        self.is_name = np.array([term.is_name for term in query.terms], np.bool_)
        self.is_date = np.array([term.is_date for term in query.terms], np.bool_)
        self.is_known = np.array([term.passages > 0 for term in query.terms], np.bool_)
        is_topic = ~self.is_name & ~self.is_date
        self.topic = rarity * (is_topic if is_topic.any() else ~self.is_name)
        self.topic_shares, self.known_shares = shares(self.topic), shares(self.topic * self.is_known)

        keyword = matches.keyword_strength(group) @ self.known_shares
        meaning = matches.closest @ self.topic_shares
        expected = _COSINE_AT_NONE + (_COSINE_AT_ALL - _COSINE_AT_NONE) * meaning
        has_vector = ~np.isnan(found.direction[:, 0])
        asked = np.ones(1, np.float32) if query.vector is None else query.vector
        cosine = np.where(has_vector, _above_floor(found.direction @ asked), expected)
        self.best_passage = talk.best_of(keyword + meaning + cosine)
        self.keyword, self.meaning, self.cosine = map(talk.highest, (keyword, meaning, cosine))
        self.phrasing, self.closest = talk.highest(matches.phrasing), talk.highest(matches.closest)
        self.counts, self.length = talk.summed(matches.counts), talk.summed(matches.length)
        self.held = np.minimum(self.counts, 1)
        self.novelty = talk.novelty(*matches.content)
        self.contrast, self.echo = _contrasts(found, self.best_passage, asked, talk)
        self.passage_length = float(matches.length.mean())
        # The share of passages with an "um" or "uh", which marks transcribed speech.
        self.hesitation = float(np.mean([" um " in held or " uh " in held for held in found.terms]))

        first = talk.first_passage
        self.author, self.at, self.position = found.author[first], found.at[first], found.position[first]
        self.is_threaded = found.threaded[first] > 0
        self.has_vector = has_vector[first]
        self.by_named = np.isin(self.author, list(query.people)).astype(np.float32)
        self.by_subject = np.isin(self.author, list(query.subject)).astype(np.float32)
        self.involves_named = np.minimum(talk.episode_best(self.by_named + self.held @ self.is_name), 1)
        self.is_reply = np.diff(self.author, prepend=0) != 0
        self.is_crowd = len(set(self.author.tolist())) > 2
        self.days_off = np.full(len(first), np.inf, np.float32)  # from the dates in the query
        self.is_later = np.zeros(len(first), np.bool_)
        if period := query.period:
            self.is_later = (self.at > period[1]) & (self.at != UNDATED)
            self.days_off[:] = np.maximum(np.maximum(period[0] - self.at, self.at - period[1]), 0) / DAY
        self._traits = np.bitwise_or.reduceat(found.traits, first)

    def has(self, trait: Trait) -> Floats:
        return (self._traits & int(trait) > 0).astype(np.float32)


def shares(weights: Floats) -> Floats:
    return weights / max(float(weights.sum()), 1e-6)


def _contrasts(found: Candidates, rows: Ints, asked: Floats, talk: Talk) -> tuple[Floats, Floats]:
    """Cosines with the query and with the message before, once what all candidates share is taken away."""
    own = found.direction[rows]
    is_known = ~np.isnan(own[:, 0])
    if is_known.sum() < _ENOUGH_TO_COMPARE:
        return (np.zeros(len(own), np.float32),) * 2
    own[~is_known] = 0
    shared = is_known.astype(np.float32) @ own / np.float32(is_known.sum())
    own -= shared
    scale = is_known / np.sqrt(np.einsum("ij,ij->i", own, own) + np.float32(1e-9))
    with_previous = np.pad(np.einsum("ij,ij->i", own[1:], own[:-1]), (1, 0))
    return own @ unit(asked - shared) * scale, with_previous * scale * talk.beside(scale, -1)


def _above_floor(cosines: Floats) -> Floats:
    """Some encoders give unrelated texts 0, and others 0.7. This puts them on one scale."""
    known = cosines[~np.isnan(cosines)]
    floor = float(np.clip(known.min(), 0, 0.9)) if len(known) >= _ENOUGH_TO_COMPARE else 0
    return (cosines - floor) / (1 - floor)
