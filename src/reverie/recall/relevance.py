"""Chooses what bears on a query: facts, reflections and excerpts of episodes, each most relevant first."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import UTC

from reverie import moments
from reverie.graph.nearby import begun, named_in, periods_near, things_of
from reverie.graph.periods import Period
from reverie.graph.reflections import reflect
from reverie.graph.view import GraphView
from reverie.incoming import Origin
from reverie.language.passages import sentences
from reverie.language.terms import STOP_TERMS, terms
from reverie.recall.search.answerability import ENOUGH
from reverie.recall.search.searcher import Found
from reverie.recall.superseded import Superseded
from reverie.records import Citation, Fact, Hit, Reflection, StoredMessage
from reverie.store import assertions, messages, topics
from reverie.store.transaction import Transaction

# Pairs of a share of the query's words and a cosine. A hit must reach both of one pair.
_RELEVANT = ((0.6, -1), (0.3, 0.3), (0.01, 0.42), (0, 0.55))
# These say what is asked about a topic. They are the topic only where the query has no other.
_RELATIONS = {
    term: predicates.split()
    for predicates, words in {
        "owns assigned_to": "own owner assigned status",
        "due": "due deadline",
        "blocks": "block blocker",
        "depends_on": "depend dependency",
        "decided": "decide decision",
    }.items()
    for term in terms(words)
}
_MANNERS = frozenset(
    terms("tell know remind now currently please thanks hello hi hey ok okay yes no great good")
)
_NO_TOPIC = STOP_TERMS.union(_RELATIONS, _MANNERS)
_FACTS_OF_A_PERSON = 40
_MOST_FACTS = 50
_QUOTES_PER_EPISODE, _RANKED_QUOTES_PER_EPISODE = 3, 6
_NEAR_THE_BEST = 4  # in score


@dataclass(frozen=True, slots=True)
class Excerpt:
    """What one episode says on a topic, in the order in which it was said."""

    episode_id: int
    quotes: list[Citation]


@dataclass(frozen=True, slots=True)
class Material:
    facts: list[Fact] = field(default_factory=list)
    reflections: list[Reflection] = field(default_factory=list)
    episodes: list[Excerpt] = field(default_factory=list)
    ranks: dict[int, int] = field(default_factory=dict)  # of the quoted messages, where a search ranked them


def relevant_hits(tx: Transaction, found: Found) -> list[Hit]:
    """Search always has a best hit. These are the ones that are about the query at all."""
    asked = {term.text: term.weight for term in found.query.terms if term.text not in _NO_TOPIC}
    asked = asked or {term.text: term.weight for term in found.query.terms if term.text in _RELATIONS}
    if not asked:
        return []
    vector = found.query.vector
    cosines = {}
    if vector is not None:
        stored = topics.vectors_of(tx, [hit.id for hit in found.hits])
        cosines = {id_: max((float(each @ vector) for each in own), default=0) for id_, own in stored.items()}

    def is_relevant(hit: Hit) -> bool:
        shared = asked.keys() & terms(f"{hit.quote} {hit.author or ''}")
        share = sum(asked[term] for term in shared) / sum(asked.values())
        cosine = cosines.get(hit.id, 0)
        return any(share >= least_share and cosine >= least for least_share, least in _RELEVANT)

    return list(filter(is_relevant, found.hits))


def material_for(view: GraphView, found: Found, present: int, pinned: Collection[int] = ()) -> Material:
    """`pinned` messages count as relevant, after those that the query found."""
    tx = view.tx
    hits = [
        *_with_their_rivals(relevant_hits(tx, found), found),
        *as_hits(messages.by_id(tx, pinned), pinned),
    ]
    named = named_in(tx, found.query.text)
    periods = periods_near(view, named, present, _FACTS_OF_A_PERSON)
    periods = begun([*periods, *_stated_in(view, hits, present)], present)
    rank = _first_places(hits)
    asked = {predicate for term in found.query.terms for predicate in _RELATIONS.get(term.text, ())}

    def order(period: Period) -> tuple[float, ...]:
        cited = (rank.get(span.message_id, len(hits)) for claim in period.claims for span in claim.spans)
        closeness = len(named.intersection(period.edge)) + (period.predicate in asked) / 2
        return not period.holds_at(present), -closeness, -period.end, min(cited), -period.start

    periods = sorted(periods, key=order)[:_MOST_FACTS]
    quoted = _with_replies(tx, hits, present)
    excerpts = quotes_of(view, quoted, present, _RANKED_QUOTES_PER_EPISODE)
    return Material(view.facts(periods, present), patterns_in(view, periods), excerpts, _first_places(quoted))


def _first_places(hits: list[Hit]) -> dict[int, int]:
    return {hit.id: place for place, hit in reversed(list(enumerate(hits)))}


def _with_their_rivals(relevant: list[Hit], found: Found) -> list[Hit]:
    """Where memory holds the topic, the ranking tells more than a hit's own words, since a reply has few."""
    may_answer = found.query.is_question and max(found.answerability, default=0) >= ENOUGH
    if not (relevant or may_answer):
        return []
    near = (hit for hit in found.hits if hit.score > found.hits[0].score - _NEAR_THE_BEST)
    rivals = [hit for hit in near if not _NO_TOPIC.issuperset(terms(hit.quote))]
    return [hit for hit in found.hits if hit in relevant or hit in rivals]


def material_in(view: GraphView, hits: list[Hit], present: int) -> Material:
    """What these messages say, and the facts that they state or that have replaced those."""
    periods = sorted(_stated_in(view, hits, present), key=lambda period: (-period.end, -period.start))[
        :_MOST_FACTS
    ]
    return Material(view.facts(periods, present), patterns_in(view, periods), quotes_of(view, hits, present))


def _stated_in(view: GraphView, hits: list[Hit], present: int) -> list[Period]:
    stated = begun(view.around(assertions.citing(view.tx, [hit.id for hit in hits])), present)
    # What replaced a fact may be said in other words, and is what the reader most needs.
    outdated = {key for period in stated if period.end <= present for key in things_of(period)}
    return begun([*stated, *view.about(outdated)], present) if outdated else stated


def as_hits(said: dict[int, StoredMessage], ids: Iterable[int]) -> list[Hit]:
    """Messages that were chosen without a search."""
    return [
        Hit(
            **{name: getattr(said[id_], name) for name in StoredMessage.__slots__},
            score=0,
            quote=said[id_].text,
        )
        for id_ in ids
        if id_ in said and said[id_].origin != Origin.RECALLED
    ]


def quotes_of(
    view: GraphView, hits: list[Hit], present: int, most: int = _QUOTES_PER_EPISODE
) -> list[Excerpt]:
    """By episode, in the order of their best hits. What someone rejected is left out."""
    superseded = Superseded(view, hits, present)
    by_episode: defaultdict[int, dict[int, Citation]] = defaultdict(dict)
    for hit in superseded.hits:
        if hit.id not in superseded.rejected and len(by_episode[hit.episode_id]) < most:
            by_episode[hit.episode_id].setdefault(
                hit.id, Citation.of(hit, hit.quote, superseded=hit.superseded)
            )
    return [Excerpt(id_, _in_order(quotes.values())) for id_, quotes in by_episode.items()]


def patterns_in(view: GraphView, periods: Iterable[Period]) -> list[Reflection]:
    return reflect(view, sorted(periods, key=lambda period: period.start))


def _with_replies(tx: Transaction, hits: list[Hit], present: int) -> list[Hit]:
    """A question tells little without another's reply, and nothing if it is all there is."""
    told: list[Hit] = []
    spare: list[Hit] = []  # replies to hits that tell something themselves
    for hit in hits:
        if "?" not in hit.quote:
            told.append(hit)
            continue
        near = {message.id: message for message in messages.around(tx, hit.id, 1)}
        later = list(near)[list(near).index(hit.id) + 1 :]
        replies = [
            reply
            for reply in as_hits(near, later)
            if reply.author != hit.author and not is_question(reply.text) and not _is_after(reply, present)
        ]
        if not is_question(hit.quote):
            told.append(hit)
            spare += replies
        elif replies:
            told += [hit, *replies]
    return told + spare


def _is_after(message: StoredMessage, present: int) -> bool:
    return message.at is not None and moments.from_datetime(message.at, UTC) > present


def is_question(text: str) -> bool:
    return all(text[:end].endswith(("?", "？")) for _, end in sentences(text))


def _in_order(quotes: Iterable[Citation]) -> list[Citation]:
    return sorted(quotes, key=lambda quote: (quote.at.timestamp() if quote.at else 0, quote.message_id))
