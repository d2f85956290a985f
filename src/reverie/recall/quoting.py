"""Answers from messages alone: the shortest quote that answers, or nothing."""

from reverie.language.passages import sentences
from reverie.language.terms import terms
from reverie.recall.search import Found
from reverie.records import Citation, Hit

LONGEST_ANSWER = 300
ENOUGH = 0.5
_MOST_CITATIONS = 3


def quotes_that_answer(found: Found) -> list[Citation]:
    """Best first. Empty when the messages do not answer the question."""
    if not found.hits or found.answerability[0] < ENOUGH:
        return []
    good = [hit for hit, chance in zip(found.hits, found.answerability, strict=True) if chance >= ENOUGH]
    return [
        Citation.of(hit, _shortest_quote(found, hit), superseded=hit.superseded)
        for hit in good[:_MOST_CITATIONS]
    ]


def _shortest_quote(found: Found, hit: Hit) -> str:
    weights = {term.text: term.weight for term in found.query.terms}
    start, end = max(
        sentences(hit.quote),
        key=lambda at: sum(weights.get(term, 0) for term in set(terms(hit.quote[slice(*at)]))),
    )
    return hit.quote[start:end][:LONGEST_ANSWER]
