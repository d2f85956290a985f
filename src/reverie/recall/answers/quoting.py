"""Answers from messages alone: the shortest quote that answers, or nothing."""

import re
from datetime import tzinfo
from typing import NamedTuple

import numpy as np

from reverie.language.likeness import likeness
from reverie.language.passages import Range, sentences
from reverie.language.patterns import Pattern
from reverie.language.terms import STOP_TERMS, terms
from reverie.recall.questions.cues import DENIAL, FIRST_PERSON, UNSETTLED, courses_in
from reverie.recall.questions.kinds import Kind, holds, is_always_said, kind_asked, sort_asked
from reverie.recall.search.answerability import ENOUGH
from reverie.recall.search.evidence import shares
from reverie.recall.search.matching import match
from reverie.recall.search.query import Query
from reverie.recall.search.searcher import Found
from reverie.records import Citation, Hit

LONGEST_ANSWER = 300
_MOST_CITATIONS = 3
_RUNNER_UP = 2  # how far below the best score a hit from another episode may be
_ENOUGH_TOLD = 3  # terms beyond the question's: a sentence with fewer only echoes it, or greets
_ON_TOPIC, _WORTH_ADDING = 0.55, 0.15  # shares of the question's meaning
_AKIN = 0.45
_LACKS_KIND, _ONLY_ASKS = 1.5, 1.5  # off a hit's score

# Thanks, promises to look, and requests without a question mark.
_SAYS_NOTHING = Pattern(
    r"(?i)^\W*(?:@\S+ )*(?:thanks?|thx|cheers)\b[^,.!-]*\W*$"
    r"|\b(?:let (?:me|us) know|(?:get|come) back to you|(?:can|could) you)\b"
    r"|\b(?:i|we)(?:['’]ll| will) (?:try to )?(?:check|look into|take a look|find out|ask)\b"
    r"|\b(?:ask(?:s|ed|ing)|wonder(?:s|ing)?)(?: \w+)? (?:whether|if)\b"
)
_SUGGESTS = Pattern(
    r"(?i)\b(?:(?:what|how) about|what if|maybe we|we (?:could|might)|i (?:could|suggest|propose))\b"
)
_REFERS_BACK = Pattern(r"(?i)(?:it|its|they|their|he|she|this|that|these|those|but|so|because)\b")
_ASKS = Pattern(
    r"(?i)[?？][\s!*_)\"”]*(?::\w+:\s*)*$|^(?:is|are|does|why (?:is|are|do|does)|how do) "
    r"(?:it|that|this|there|we|i|anyone)\b"
    r"|^\W*(?:\S+ ){0,2}(?:what|how|where|why) (?:do|does|did|can|should) (?!not\b)"
)


class _Sentence(NamedTuple):
    place: Range
    asks: bool  # or only suggests, thanks or promises
    refers_back: bool
    told: int
    covers: np.ndarray  # how much of the question's meaning it holds, by term and lastly by kind of answer


def quotes_that_answer(found: Found) -> list[Citation]:
    """Best first. Empty when the messages do not answer the question."""
    query, kind = found.query, kind_asked(found.query)
    if not found.hits or found.answerability[0] < ENOUGH or _names_something_unheard_of(query):
        return []
    best, worths = found.hits[0], dict[Citation, float]()
    for hit, chance in zip(found.hits, found.answerability, strict=True):
        is_near = (hit.score >= best.score - _RUNNER_UP) if worths else _may_stand_in(hit, best)
        quote = _shortest_quote(query, kind, hit.quote) if chance >= ENOUGH and is_near else None
        if quote and (worth := _worth(quote, hit, kind, found)) is not None:
            worths[Citation.of(hit, quote, superseded=hit.superseded)] = worth
    return sorted(worths, key=worths.__getitem__, reverse=True)[:_MOST_CITATIONS]


def worded(quote: Citation, query: Query, zone: tzinfo) -> str:
    """With the name that "I" stands for, or the day that "yesterday" counts from, where that is asked."""
    text = quote.quote
    is_of_author = FIRST_PERSON.search(text) and not (query.naming or holds(Kind.NAME, text))
    if kind_asked(query) is Kind.PERSON and quote.author and is_of_author:
        text = f"{quote.author}: “{text}”"
    elif query.wording[:1] == ["when"] and quote.at:
        text = f"“{text}” (said on {quote.at.astimezone(zone).date()})"
    return text if len(text) <= LONGEST_ANSWER else quote.quote


def share_said(query: Query, text: str) -> float:
    """How much of the question's meaning a text holds."""
    return float(_covers(query, [terms(text)]).sum())


def tells_enough(text: str) -> bool:
    return len(set(terms(text)) - STOP_TERMS) >= _ENOUGH_TOLD


def is_of_sort(query: Query, text: str) -> bool:
    """Talk of where the offsite is does not say which hotel."""
    sort, said = sort_asked(query), set(terms(text))
    return not sort or sort in said or likeness([sort], said).max(initial=0) >= _AKIN


def _names_something_unheard_of(query: Query) -> bool:
    return not query.naming and any(
        term.is_proper and not (term.passages or term.is_date) for term in query.terms
    )


def _worth(quote: str, hit: Hit, kind: Kind | None, found: Found) -> float | None:
    """None if it cannot be the answer. Talk of a person is too loosely worded for most checks."""
    query = found.query
    lead_up = [other for other in found.hits if other.episode_id == hit.episode_id and other.id < hit.id]
    talk = " ".join(each.text for each in (*lead_up, hit))
    if kind is Kind.REASON:
        if not courses_in(query.text) <= courses_in(talk):
            return None  # why it was chosen is not why it was dropped
        lacks_kind = not _explains(query, quote, hit, lead_up)
    else:
        lacks_kind = kind is not None and not holds(kind, quote)
    if lacks_kind and is_always_said(kind, query):
        return None
    if not query.naming and not (
        is_of_sort(query, talk) and (hit is found.hits[0] or share_said(query, talk) >= _ON_TOPIC)
    ):
        return None
    invites_reply = "?" in hit.text or hit.text.startswith("```")  # a pasted log asks what it means
    is_prompt = invites_reply and any(_is_reply(other, hit) for other in found.hits)
    only_asks = is_prompt and not (query.naming and lead_up)
    return hit.score + share_said(query, quote) - _LACKS_KIND * lacks_kind - _ONLY_ASKS * only_asks


def _explains(query: Query, quote: str, hit: Hit, lead_up: list[Hit]) -> bool:
    """A reason often has no mark but its place: after the statement, or in reply to a question about it."""
    if query.naming:
        return holds(Kind.REASON, quote)
    opening = quote[: sentences(quote)[-1][0]]
    # What was only floated was not done, though the talk may well say why not.
    is_of_deed = "we" in query.wording and not DENIAL.search(query.text)
    before = [each for each in lead_up if not (is_of_deed and UNSETTLED.search(each.text))]
    if holds(Kind.REASON, quote):
        return share_said(query, " ".join(each.text for each in (*before, hit))) >= _ON_TOPIC
    prompts = (each.text for each in before if each.author == hit.author or "?" in each.text or opening)
    return tells_enough(quote) and any(
        share_said(query, f"{prompt} {opening}") >= _ON_TOPIC for prompt in ("", *prompts)
    )


def _covers(query: Query, texts: list[list[str]]) -> np.ndarray:
    rarity = np.array([term.weight * (not term.is_name) for term in query.terms])
    closest = match(query, [f" {' '.join(each)} " for each in texts]).closest
    covers: np.ndarray = closest * shares(rarity)
    return covers


def _is_reply(hit: Hit, to: Hit) -> bool:
    return hit.episode_id == to.episode_id and hit.id > to.id and hit.author != to.author


def _may_stand_in(hit: Hit, best: Hit) -> bool:
    """When the best hit only asks the same question, a reply to it answers however low it scores."""
    return _is_reply(hit, best) or hit.score >= best.score - _RUNNER_UP


def _shortest_quote(query: Query, kind: Kind | None, text: str) -> str | None:
    """None if the text asks about the topic rather than saying anything of it."""
    if not (said := _read(query, kind, text)) or all(sentence.asks for sentence in said):
        return None
    stated, asked = (
        max((s.covers[:-1].sum() for s in said if s.asks == asks), default=0) for asks in (False, True)
    )
    if asked > 0.5 and asked > 2 * stated:
        return None
    worth = [-1 if s.asks else s.covers.sum() + 0.03 * min(s.told, 2 * _ENOUGH_TOLD) for s in said]
    first = last = int(np.argmax(worth))
    while last + 1 < len(said) and _adds(said[last + 1], said[first : last + 1], follows=True, kind=kind):
        last += 1
    while first and _adds(said[first - 1], said[first : last + 1], follows=False, kind=kind):
        first -= 1
    return _clipped(query, text[said[first].place[0] : said[last].place[1]])


def _adds(sentence: _Sentence, quoted: list[_Sentence], *, follows: bool, kind: Kind | None) -> bool:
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
        or (follows and (is_thin or kind is Kind.REASON))
        or is_blind
        or np.maximum(sentence.covers - covered, 0).sum() > _WORTH_ADDING
    )


def _read(query: Query, kind: Kind | None, text: str) -> list[_Sentence]:
    places = sentences(text)
    said = [text[slice(*place)] for place in places]
    held = list(map(terms, said))
    covers = _covers(query, held)
    idle = (_ASKS,) if query.naming else (_ASKS, _SAYS_NOTHING, _SUGGESTS)
    known = STOP_TERMS.union(query.wording)
    return [
        _Sentence(
            place,
            any(cue.search(sentence) for cue in idle),
            bool(_REFERS_BACK.match(sentence)),
            len(set(its_terms) - known),
            np.append(covered, 2 * _WORTH_ADDING * holds(kind, sentence)),
        )
        for place, sentence, its_terms, covered in zip(places, said, held, covers, strict=True)
    ]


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
