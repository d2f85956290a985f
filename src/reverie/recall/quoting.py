"""Answers from messages alone: the shortest quote that answers, or nothing."""

import re
from typing import NamedTuple

import numpy as np

from reverie.language.dates import mentions_time
from reverie.language.passages import Range, sentences
from reverie.language.terms import STOP_TERMS, terms
from reverie.recall.answerability import ENOUGH
from reverie.recall.matching import match
from reverie.recall.query import Query, Wanted
from reverie.recall.search import Found
from reverie.records import Citation, Hit

LONGEST_ANSWER = 300
_MOST_CITATIONS = 3
_RUNNER_UP = 2  # how far below the best score a hit from another episode may be
_ENOUGH_TOLD = 3  # terms beyond the question's: a sentence with fewer only echoes it, or greets
_WORTH_ADDING = 0.15  # of the question's meaning

_CUES = {
    Wanted.NUMBER: re.compile(
        r"(?i)\d|\b(?:once|twice|two|three|four|five|six|seven|eight|nine|ten|each|every)\b"
    ),
    Wanted.REASON: re.compile(r"(?i)\b(?:because|since|so that|reason|caused?|due to)\b"),
    Wanted.NAME: re.compile(r"[a-z,] [\"@]?[A-Z][a-z]"),
}
_REFERS_BACK = re.compile(r"(?i)(?:it|its|they|their|he|she|this|that|these|those|but|so|because)\b")
_ASKS = re.compile(r"[?？][\s!*_)\"”]*(?::\w+:\s*)*$")


class _Sentence(NamedTuple):
    place: Range
    asks: bool
    refers_back: bool
    told: int
    covers: np.ndarray  # how much of the question's meaning it holds, by term and lastly by kind of answer


def quotes_that_answer(found: Found) -> list[Citation]:
    """Best first. Empty when the messages do not answer the question."""
    if not found.hits or found.answerability[0] < ENOUGH:
        return []
    best, quotes = found.hits[0], list[Citation]()
    for hit, chance in zip(found.hits, found.answerability, strict=True):
        is_near = (hit.score >= best.score - _RUNNER_UP) if quotes else _may_stand_in(hit, best)
        if chance >= ENOUGH and is_near and (quote := _shortest_quote(found.query, hit.quote)):
            quotes.append(Citation.of(hit, quote, superseded=hit.superseded))
        if len(quotes) == _MOST_CITATIONS:
            break
    return quotes


def _may_stand_in(hit: Hit, best: Hit) -> bool:
    """When the best hit only asks the same question, a reply to it answers however low it scores."""
    is_reply = hit.episode_id == best.episode_id and hit.id > best.id and hit.author != best.author
    return is_reply or hit.score >= best.score - _RUNNER_UP


def _shortest_quote(query: Query, text: str) -> str | None:
    """None if the text asks about the topic rather than saying anything of it."""
    if not (said := _read(query, text)) or all(sentence.asks for sentence in said):
        return None
    stated, asked = (
        max((s.covers[:-1].sum() for s in said if s.asks == asks), default=0) for asks in (False, True)
    )
    if asked > 0.5 and asked > 2 * stated:
        return None
    worth = [-1 if s.asks else s.covers.sum() + 0.03 * min(s.told, 2 * _ENOUGH_TOLD) for s in said]
    first = last = int(np.argmax(worth))
    while last + 1 < len(said) and _adds(said[last + 1], said[first : last + 1], follows=True):
        last += 1
    while first and _adds(said[first - 1], said[first : last + 1], follows=False):
        first -= 1
    return _clipped(query, text[said[first].place[0] : said[last].place[1]])


def _adds(sentence: _Sentence, quoted: list[_Sentence], *, follows: bool) -> bool:
    span = max(sentence.place[1], quoted[-1].place[1]) - min(sentence.place[0], quoted[0].place[0])
    if sentence.asks or span > LONGEST_ANSWER:
        return False
    covered = np.max([each.covers for each in quoted], axis=0)
    is_tied = (sentence if follows else quoted[0]).refers_back
    is_thin = sum(each.told for each in quoted) < _ENOUGH_TOLD
    # A reply seldom repeats the question, so nothing tells which part of it is the answer.
    is_blind = covered.sum() < 2 * _WORTH_ADDING and sentence.told > 0
    return (
        is_tied
        or (is_thin and follows)
        or is_blind
        or np.maximum(sentence.covers - covered, 0).sum() > _WORTH_ADDING
    )


def _read(query: Query, text: str) -> list[_Sentence]:
    places = sentences(text)
    said = [text[slice(*place)] for place in places]
    held = list(map(terms, said))
    rarity = np.array([term.weight * (not term.is_name) for term in query.terms])
    covers = match(query, [f" {' '.join(each)} " for each in held]).closest * rarity / max(rarity.sum(), 1e-6)
    known = STOP_TERMS.union(query.wording)
    return [
        _Sentence(
            place,
            bool(_ASKS.search(sentence)),
            bool(_REFERS_BACK.match(sentence)),
            len(set(its_terms) - known),
            np.append(covered, 2 * _WORTH_ADDING * _is_wanted_kind(query, sentence)),
        )
        for place, sentence, its_terms, covered in zip(places, said, held, covers, strict=True)
    ]


def _is_wanted_kind(query: Query, sentence: str) -> bool:
    if query.wants is Wanted.TIME:
        return mentions_time(sentence)
    return query.wants is not None and bool(_CUES[query.wants].search(sentence))


def _clipped(query: Query, quote: str) -> str:
    """Of a sentence that is too long, the whole words around its rarest match."""
    if len(quote) <= LONGEST_ANSWER:
        return quote
    places = {term: word.start() for word in re.finditer(r"\S{1,20}", quote) for term in terms(word[0])}
    middle = next((places[term.text] for term in query.terms if term.text in places), 0)
    start = min(max(middle - LONGEST_ANSWER // 3, 0), len(quote) - LONGEST_ANSWER)
    end = start + LONGEST_ANSWER
    start = max(quote.find(" ", start, middle) + 1, start) if start else 0
    end = quote.rfind(" ", end - 30, end) if end < len(quote) and " " in quote[end - 30 : end] else end
    return quote[start:end].strip()
