"""Checks answers against what was asked. Being about a thing is not saying who owns it or when it is due."""

from datetime import UTC

from reverie import moments
from reverie.graph.names import telling_words
from reverie.graph.periods import Period
from reverie.incoming import Origin
from reverie.language.dates import mentions_time
from reverie.language.passages import sentences
from reverie.language.patterns import Pattern
from reverie.language.terms import terms
from reverie.recall.answers import decisions
from reverie.recall.answers.graph_answers import ACT_FOR, GraphAnswer
from reverie.recall.answers.quoting import LONGEST_ANSWER, is_of_sort, quotes_that_answer, share_said
from reverie.recall.questions.asking import HELD_UP, Asked, Tense, tense_of
from reverie.recall.questions.cues import DENIAL, UNSETTLED, Course, courses_in
from reverie.recall.questions.kinds import Kind, holds, is_always_said, kind_asked, sort_asked
from reverie.recall.search.query import Query
from reverie.recall.search.searcher import Found
from reverie.records import Citation, Hit
from reverie.store import messages
from reverie.store.transaction import Transaction

_HOLDS = r"own|maintain|responsib|in charge|look(?:s|ing)? after|assigned"
_BLOCKS = r"block|wait|stuck|h[eo]ld|until"
_NEEDS = r"depend|rel(?:y|ies)|need|require|uses?\b|built on|runs on"
_CUES = {
    act: Pattern(rf"(?i)\b(?:{cue})")
    for act, cue in {
        "holder": rf"{_HOLDS}|contact|handl|lead|tak(?:es?|ing) over|runs\b",
        "work": rf"{_HOLDS}|work(?:s|ing)? on",
        "owned": _HOLDS,
        "deadline": r"due|deadline|by |target|planned|scheduled|expect",
        "finished": r"finish|complet|clos|ship|launch|live|done|fixed|merged|resolved|delivered|submitted",
        "unblocked": r"unblock",
        "blocker": _BLOCKS,
        "blocked": _BLOCKS,
        "needs": _NEEDS,
        "users": _NEEDS,
        "decider": r"decid|decision|agreed|approved|chose|go(?:ing)? with|my call",
    }.items()
}
_NOT_SO_NOW = Pattern(
    r"(?i)n['’]t\b|\b(?:not|never|nobody|no longer|used to|back in|owned|will own|needs? an?)\b"
)
_ASKS_WHETHER = Pattern(r"(?i)\W*(?:is|are|will|can|does|do)\b")
_ROLES = frozenset(terms("engineer developer dev colleague member manager lead owner group squad department"))
_SUBJECT = "§"
_NEARBY = 2
_LARGELY, _MOSTLY = 0.6, 0.7


def supported_quotes(found: Found, asked: Asked | None) -> list[Citation]:
    """For what the graph would hold had it been said plainly, a quote must say it outright."""
    quotes = _newest_word_first(quotes_that_answer(found), found)
    if not (quotes and asked):
        return quotes
    if not _is_about_work(found, asked):
        is_of_holder = asked.asking.act == "holder" and not found.query.naming
        return [
            quote for quote in quotes if not is_of_holder or _covers(quote.quote, found, asked) >= _LARGELY
        ]
    is_in_order = asked.turn or asked.asking.tense not in (Tense.PRESENT, Tense.PAST)
    act = asked.asking.act
    if asked.asking.via or not asked.subject or act == "start" or (act == "holder" and is_in_order):
        return []  # no one message tells these
    if act in decisions.ACTS:
        hits = {hit.id: hit for hit in found.hits}
        told = (_decision_in(hits[quote.message_id], found, asked) for quote in quotes)
        quotes = [quote for quote in told if quote]
    else:
        quotes = [quote for quote in quotes if _states_relation(quote, found, asked)]
    if window := asked.asking.window:
        quotes = [quote for quote in quotes if _moment(quote) <= window[1]]
    is_about_now = asked.asking.tense is Tense.PRESENT or act == "status"
    return sorted(quotes, key=_moment, reverse=True) if window or is_about_now else quotes


def graph_fits(tx: Transaction, graph: GraphAnswer, asked: Asked, query: Query) -> bool:
    """A question may only resemble the graph's: "which agency does it?", "is there a limit?"."""
    if asked.asking.act == "holder":
        return sort_asked(query) in _ROLES or is_of_sort(query, graph.text)
    if asked.asking.act == "status" and _ASKS_WHETHER.match(query.text):
        return asked.is_plain or bool(_CUES["blocker"].search(query.text))
    if asked.asking.act in ("needs", "users") and not asked.is_plain:
        return is_of_sort(query, graph.text)
    if asked.asking.act == "deadline" and query.wording[:3] == terms("how long before"):
        return asked.is_plain
    if asked.about_delay and graph.asking.act == "reason":
        return any(HELD_UP.search(each.quote) for each in graph.citations)
    if asked.asking.act != "decision" or asked.is_plain:
        return True
    kind = kind_asked(query)
    if kind in (Kind.PRICE, Kind.NUMBER) and not any(holds(kind, each.quote) for each in graph.citations):
        return False
    return is_of_sort(query, _talk_around(tx, graph.citations[0]))


def is_borne_out(tx: Transaction, quote: Citation, found: Found) -> bool:
    """In a team's talk something is always on the topic, so the words around it must cover the question."""
    if not found.is_crowd:
        return True
    chance = found.answerability[[hit.id for hit in found.hits].index(quote.message_id)]
    return (share_said(found.query, _talk_around(tx, quote)) + chance) / 2 >= _MOSTLY


def fact_fits(fact: Period, asked: Asked | None, query: Query) -> bool:
    """Whether one like this could answer: a deadline does not say what a thing cost, or when it opened."""
    act, kind = ACT_FOR.get(fact.predicate), kind_asked(query)
    if asked and asked.is_plain and asked.asking.act != "reason":
        return asked.asking.act in (act, "status")
    if act == "decision":
        return kind not in (Kind.PERSON, Kind.REASON)
    if kind is None:
        return act in ("blocker", "needs") and bool(_CUES[act].search(query.text))
    return is_always_said(kind, query) and (act, kind) in (("holder", Kind.PERSON), ("deadline", Kind.TIME))


def overturning(found: Found, asked: Asked, graph: GraphAnswer) -> Citation | None:
    """Later words that call off the decision asked about, in case sleep did not take them so."""
    if asked.asking.act != "decision" or asked.asking.tense is not Tense.PRESENT or asked.asking.window:
        return None
    said = (
        Citation.of(hit, hit.quote[start:][:LONGEST_ANSWER])
        for hit in found.hits
        if hit.origin == Origin.PERSON
        for start, end in sentences(hit.quote)
        if (courses := courses_in(sentence := hit.quote[start:end]))
        and (Course.ENDS in courses or "we" in terms(sentence))  # anything may happen "again"
        and not (UNSETTLED.search(sentence) or DENIAL.search(sentence))
        and _covers(sentence, found, asked) >= _MOSTLY
    )
    return next((quote for quote in said if _moment(quote) > _moment(graph.citations[0])), None)


def _newest_word_first(quotes: list[Citation], found: Found) -> list[Citation]:
    """Of how things stand, a later change of course or a later count outdates the best match."""
    if (
        not (quotes and found.is_crowd)
        or found.query.period
        or tense_of(found.query.text) is not Tense.PRESENT
    ):
        return quotes
    is_count, texts = kind_asked(found.query) is Kind.NUMBER, {hit.id: hit.text for hit in found.hits}
    newer = [
        quote
        for quote in quotes
        if _moment(quote) > _moment(quotes[0]) + moments.DAY
        and (is_count or courses_in(texts[quote.message_id]) - courses_in(found.query.text))
    ]
    return list(dict.fromkeys([*newer[:1], *quotes]))


def _talk_around(tx: Transaction, quote: Citation) -> str:
    return " ".join(message.text for message in messages.around(tx, quote.message_id, _NEARBY))


def _covers(text: str, found: Found, asked: Asked) -> float:
    return decisions.coverage(decisions.topic_of(asked.subject, found), set(terms(text)))


def _is_about_work(found: Found, asked: Asked) -> bool:
    """ "When is Ann going camping?" has the form of a deadline, and "why did she move?" of a decision."""
    act, question = asked.asking.act, found.query.text
    if act == "reason":
        return False
    is_of_work = asked.turn or (act in _CUES and act != "finished" and _CUES[act].search(question))
    is_personal = found.query.naming and not is_of_work
    return asked.is_plain and not is_personal


def _states_relation(quote: Citation, found: Found, asked: Asked) -> bool:
    act, said = asked.asking.act, set(terms(f"{quote.quote} {quote.author}"))
    named = telling_words(asked.subject)
    if not named <= said or UNSETTLED.search(quote.quote):
        return False
    wanted = {term.text for term in found.query.terms if not term.is_date}
    uses_its_verb = len(wanted) > len(named) and wanted <= said
    # "The waiting list" waits for nothing, and what depends on it is not what it depends on.
    masked = " ".join(_SUBJECT if named.intersection(terms(word)) else word for word in quote.quote.split())
    before, _, after = masked.partition(_SUBJECT)
    where = {"needs": after, "users": before}.get(act, masked)
    return act not in _CUES or (
        (bool(_CUES[act].search(where)) or (uses_its_verb and where == masked))
        and not _NOT_SO_NOW.search(quote.quote)
        and (act != "deadline" or mentions_time(quote.quote))
    )


def _decision_in(hit: Hit, found: Found, asked: Asked) -> Citation | None:
    """The sentence that is about it."""
    text, act = hit.quote, asked.asking.act
    places = sentences(text)
    start, end = max(places, key=lambda place: _covers(text[slice(*place)], found, asked))
    if _covers(text, found, asked) < _MOSTLY or UNSETTLED.search(text[start:end]):
        return None
    if asked.asking.course and asked.asking.course not in courses_in(text):
        return None
    if act == "decider" and not _CUES[act].search(text):
        return None
    return Citation.of(hit, text[start:end][:LONGEST_ANSWER], superseded=hit.superseded)


def _moment(quote: Citation) -> int:
    return moments.from_datetime(quote.at, UTC) if quote.at else -moments.UNDATED
