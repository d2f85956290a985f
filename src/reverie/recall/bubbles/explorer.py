"""Grows bubbles from seeds, fills them and labels them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from reverie import moments
from reverie.errors import InputError
from reverie.graph import entities
from reverie.graph.names import Family
from reverie.graph.nearby import begun, entities_of
from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.models.chat import ChatModel
from reverie.recall.bubbles import seeds as seeding
from reverie.recall.bubbles.islands import islands, linked
from reverie.recall.bubbles.labels import ModelLabels, Topic, key_phrases
from reverie.recall.bubbles.seeds import Seed
from reverie.recall.context import Context, Packer
from reverie.recall.relevance import Excerpt, Material, patterns_in, quotes_of, relevant_hits
from reverie.recall.search.searcher import Filters, Searcher
from reverie.records import Entity, Fact, Reflection
from reverie.store import assertions, nodes
from reverie.store.scope import Scope

MOST_HOPS = 4

_HITS = 60
_MOST_FACTS = 20
_ARTICLE = re.compile(r"(?i)^(?:the|an?|our) ")


@dataclass(frozen=True, slots=True)
class Bubble:
    """`id` is its best episode's, and `size` counts its members. `message_ids` starts a chat about it.

    `labelled_by` is "key phrases" or a model's name. With `label_pending`, a model's label is on its way.
    """

    id: int
    label: str
    full_label: str
    labelled_by: str
    label_pending: bool
    score: float
    size: int
    facts: list[Fact]
    reflections: list[Reflection]
    episodes: list[Excerpt]
    entities: list[Entity]
    message_ids: list[int]
    context: Context


class Explorer:
    def __init__(self, scope: Scope, searcher: Searcher, model: ChatModel | None) -> None:
        self._scope = scope
        self._searcher = searcher
        self._labels = model and ModelLabels(model)

    def explore(self, query: str | None, limit: int, hops: int, wait: float) -> list[Bubble]:
        if not 1 <= hops <= MOST_HOPS:
            raise InputError(f"A neighbourhood cannot have {hops} hops: give 1 to {MOST_HOPS}.")
        present = moments.now()
        with self._scope.reading() as tx:
            if query and query.strip():
                seeds = seeding.from_hits(relevant_hits(tx, self._searcher.find(tx, query, _HITS, Filters())))
            else:
                seeds = seeding.without_a_query(tx)
            bubbles = _bubbles(GraphView(tx, present), seeds, max(limit, 0), hops, present)
        if not self._labels:
            return bubbles
        labels = self._labels.of([_notes(bubble) for bubble in bubbles], wait)
        return [
            replace(bubble, label=label.short, full_label=label.full, labelled_by=label.by)
            if label and label.short
            else replace(bubble, label_pending=not label and self._labels.busy)
            for bubble, label in zip(bubbles, labels, strict=True)
        ]


def _bubbles(view: GraphView, seeds: dict[int, Seed], limit: int, hops: int, present: int) -> list[Bubble]:
    tx = view.tx
    hits = [hit for seed in seeds.values() for hit in seed.hits]
    excerpts = {excerpt.episode_id: excerpt for excerpt in quotes_of(view, hits, present)}
    seeds = {id_: seed for id_, seed in seeds.items() if id_ in excerpts}
    stated, about = _periods(view, seeds, present)
    found = islands(list(seeds), linked(seeding.links(tx, seeds, stated)), hops)[:limit]
    periods = [_of_island(island, stated, about) for island in found]
    named = nodes.by_key(tx, {key for each in periods for key in _keys(each)})
    shown = dict(zip(named, entities.shown(tx, list(named.values())), strict=True))
    labels = key_phrases(
        tx,
        [
            _topic([seeds[id_] for id_ in island], [shown[key] for key in _keys(own) if _is_thing(key)])
            for island, own in zip(found, periods, strict=True)
        ],
    )
    bubbles = []
    for island, own, label in zip(found, periods, labels, strict=True):
        material = Material(
            view.facts(own, present), patterns_in(view, own), [excerpts[id_] for id_ in island]
        )
        members = [shown[key] for key in _keys(own)]
        cited = [
            *(quote for each in material.episodes for quote in each.quotes),
            *(f.evidence[-1] for f in material.facts),
        ]
        bubbles.append(
            Bubble(
                id=island[0],
                label=label.short,
                full_label=label.full,
                labelled_by=label.by,
                label_pending=False,
                score=seeds[island[0]].score,
                size=len(island) + len(own) + len(material.reflections) + len(members),
                facts=material.facts,
                reflections=material.reflections,
                episodes=material.episodes,
                entities=members,
                message_ids=list(dict.fromkeys(citation.message_id for citation in cited)),
                context=Packer(present, tx.group.zone).pack(material),
            )
        )
    return bubbles


def _topic(seeds: list[Seed], things: list[Entity]) -> Topic:
    return Topic(
        [_ARTICLE.sub("", thing.name) for thing in things],
        ["\n".join(hit.quote for hit in seed.hits) for seed in seeds],
        {hit.author for seed in seeds for hit in seed.hits if hit.author},
    )


def _periods(
    view: GraphView, seeds: Iterable[int], present: int
) -> tuple[dict[int, list[Period]], dict[str, list[Period]]]:
    """By the seed that states them, and by the thing that they are about."""
    claims = assertions.in_episodes(view.tx, seeds)
    said = view.load_messages(claims)
    episode_of = {claim.id: said[claim.spans[-1].message_id].episode_id for claim in claims}
    stated, about = defaultdict(list), defaultdict(list)
    for period in begun(view.about(view.topics(claims)), present):
        for episode_id in {episode_of.get(claim.id) for claim in (*period.claims, period.ended_by) if claim}:
            if episode_id:
                stated[episode_id].append(period)
        for key in filter(_is_thing, entities_of(period)):
            about[key].append(period)
    return stated, about


def _of_island(
    island: list[int], stated: dict[int, list[Period]], about: dict[str, list[Period]]
) -> list[Period]:
    """What its episodes state, and what has replaced that since. Current facts come first."""
    own = [period for episode_id in island for period in stated[episode_id]]
    successors = (
        later
        for period in own
        if period.ended_by
        for key in entities_of(period)
        for later in about[key]
        if later.predicate == period.predicate and later.start >= period.end
    )
    return sorted(dict.fromkeys([*own, *successors]), key=lambda period: -period.end)[:_MOST_FACTS]


def _keys(periods: list[Period]) -> list[str]:
    """Of the entities that they involve, the most involved first."""
    return [key for key, _ in Counter(key for period in periods for key in entities_of(period)).most_common()]


def _is_thing(key: str) -> bool:
    return Family.of_key(key) is Family.THING


def _notes(bubble: Bubble) -> str:
    """What a model labels. It holds no date of today's, so that it stays the same while the bubble does."""
    facts = (f"{fact.subject} {fact.predicate} {fact.object}" for fact in bubble.facts[:6])
    return "\n".join([*facts, *(excerpt.quotes[0].quote[:300] for excerpt in bubble.episodes[:6])])
