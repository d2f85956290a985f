"""Answers from messages alone: the shortest quote that answers, or nothing."""

import numpy as np

from reverie.language.passages import Range, sentences
from reverie.language.terms import terms
from reverie.recall.answerability import ENOUGH
from reverie.recall.matching import match
from reverie.recall.query import Query
from reverie.recall.search import Found
from reverie.records import Citation

LONGEST_ANSWER = 300
_MOST_CITATIONS = 3
_RUNNER_UP = 2  # how far below the best score a further citation may be


def quotes_that_answer(found: Found) -> list[Citation]:
    """Best first. Empty when the messages do not answer the question."""
    if not found.hits or found.answerability[0] < ENOUGH:
        return []
    quotes = [
        Citation.of(hit, hit.quote[slice(*quote)], superseded=hit.superseded)
        for hit, chance in zip(found.hits, found.answerability, strict=True)
        if chance >= ENOUGH and hit.score >= found.hits[0].score - _RUNNER_UP
        if (quote := _shortest_quote(found.query, hit.quote))
    ]
    return quotes[:_MOST_CITATIONS]


def _shortest_quote(query: Query, text: str) -> Range | None:
    """The run of sentences that covers most of the question for its length. A question answers nothing."""
    places = sentences(text)
    said = [text[slice(*place)] for place in places]
    stating = [not sentence.endswith(("?", "？")) for sentence in said]
    if not any(stating):
        return None
    closest = match(query, [f" {' '.join(terms(sentence))} " for sentence in said]).closest
    rarity = np.array([term.weight * (not term.is_name) for term in query.terms])
    best = int(np.argmax(np.where(stating, closest @ rarity, -1)))
    return places[best][0], min(places[best][1], places[best][0] + LONGEST_ANSWER)
