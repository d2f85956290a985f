"""Checks quotes against what was asked. Being about a thing is not saying who owns it or when it is due."""

import re
from datetime import UTC

from reverie import moments
from reverie.graph.names import KIND_WORDS, Family, read_name
from reverie.language.dates import mentions_time
from reverie.language.passages import sentences
from reverie.language.terms import terms
from reverie.recall import decisions
from reverie.recall.asking import REVERSAL, Asked, Tense
from reverie.recall.quoting import LONGEST_ANSWER, quotes_that_answer
from reverie.recall.search import Found
from reverie.records import Citation, Hit

_HOLDS = r"own|maintain|responsible|in charge|look(?:s|ing)? after|assigned"
_BLOCKS = r"block|wait|stuck|h[eo]ld|until"
_NEEDS = r"depend|rel(?:y|ies)|need|require|uses?\b|built on|runs on"
_CUES = {
    act: re.compile(rf"(?i)\b(?:{cue})")
    for act, cue in {
        "holder": rf"{_HOLDS}|contact|handl|lead|tak(?:es?|ing) over|runs\b",
        "work": rf"{_HOLDS}|work(?:s|ing)? on",
        "deadline": r"due|deadline|by |target|planned|scheduled|expect",
        "blocker": _BLOCKS,
        "blocked": _BLOCKS,
        "needs": _NEEDS,
        "users": _NEEDS,
        "decider": r"decid|decision|agreed|approved|chose|go(?:ing)? with|my call",
    }.items()
}
_UNSETTLED = re.compile(
    r"(?i)\?|\b(?:if|maybe|perhaps|might|could|should|would|suggest|propose|wonder|thinks?|lol|jk)\b"
)
_NOT_SO_NOW = re.compile(
    r"(?i)n['’]t\b|\b(?:not|never|nobody|no longer|used to|back in|owned|will own|needs? an?)\b"
)
_OF_THE_TEAM = re.compile(r"(?i)\b(?:we|our|us|decided?|decision|reason)\b")
_GIVES_REASON = re.compile(r"(?i)\b(?:because|since|reason|due to|so|as|cos|bc)\b|[:;—]")
_MOSTLY = 0.7


def supported_quotes(found: Found, asked: Asked | None) -> list[Citation]:
    """For what the graph would hold had it been said plainly, a quote must say it outright."""
    quotes = quotes_that_answer(found)
    if not (quotes and asked and _is_about_work(found, asked)):
        return quotes
    if asked.asking.via or (
        asked.asking.act == "holder" and asked.asking.tense in (Tense.FUTURE, Tense.FORMER)
    ):
        return []
    if asked.asking.act in decisions.ACTS:
        hits = {hit.id: hit for hit in found.hits}
        told = (_decision_in(hits[quote.message_id], found, asked) for quote in quotes)
        quotes = [quote for quote in told if quote]
    else:
        quotes = [quote for quote in quotes if _states_relation(quote, found, asked)]
    if window := asked.asking.window:
        quotes = [quote for quote in quotes if _moment(quote) <= window[1]]
    is_about_now = asked.asking.tense is Tense.PRESENT or asked.asking.act == "status"
    return sorted(quotes, key=_moment, reverse=True) if window or is_about_now else quotes


def _is_about_work(found: Found, asked: Asked) -> bool:
    """ "When is Ann going camping?" has the form of a deadline, and "why did she move?" of a decision."""
    act, question = asked.asking.act, found.query.text
    if act in ("decision", "reason"):
        return not found.query.naming and bool(_OF_THE_TEAM.search(question))
    return not found.query.naming or (act in _CUES and bool(_CUES[act].search(question)))


def _states_relation(quote: Citation, found: Found, asked: Asked) -> bool:
    act, said = asked.asking.act, set(terms(f"{quote.quote} {quote.author}"))
    named = set(read_name(asked.subject, Family.THING).words) - KIND_WORDS
    if not named <= said or _UNSETTLED.search(quote.quote):
        return False
    uses_its_verb = len(found.query.terms) > len(named) and all(
        term.text in said for term in found.query.terms
    )
    return act not in _CUES or (
        (uses_its_verb or bool(_CUES[act].search(quote.quote)))
        and not _NOT_SO_NOW.search(quote.quote)
        and (act != "deadline" or mentions_time(quote.quote))
    )


def _decision_in(hit: Hit, found: Found, asked: Asked) -> Citation | None:
    """From the sentence that is about it, and for a reason through those that follow."""
    topic = decisions.topic_of(asked.subject, found)
    text, act = hit.quote, asked.asking.act
    places = sentences(text)
    start, end = max(places, key=lambda place: decisions.coverage(topic, set(terms(text[slice(*place)]))))
    if decisions.coverage(topic, set(terms(text))) < _MOSTLY or _UNSETTLED.search(text[start:end]):
        return None
    if asked.asking.about_reversal and not REVERSAL.search(text):
        return None
    if act == "decider" and not _CUES[act].search(text):
        return None
    if act == "reason":
        if end == places[-1][1] and not _GIVES_REASON.search(text[start:end]):
            return None
        end = max((last for _, last in places if last - start <= LONGEST_ANSWER), default=end)
    return Citation.of(hit, text[start:end][:LONGEST_ANSWER], superseded=hit.superseded)


def _moment(quote: Citation) -> int:
    return moments.from_datetime(quote.at, UTC) if quote.at else -moments.UNDATED
