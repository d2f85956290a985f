"""Steps through the graph without reading all of a busy person's facts."""

from collections.abc import Collection, Iterable

from reverie.assertions import FINISHED
from reverie.graph.names import KIND_WORDS, is_literal, is_party
from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.language.terms import terms, words
from reverie.store import assertions, mentions, topics
from reverie.store.transaction import Transaction

_MOST_NAMED = 8


def periods_near(view: GraphView, entities: Collection[str], present: int, most: int) -> list[Period]:
    """The periods that involve these entities: all of a thing's, and about `most` of a person's latest."""
    people = {key for key in entities if is_party(key)}
    ids = [id_ for key in people for id_ in topics.assertions_naming(view.tx, key, present, most)]
    theirs = view.around(assertions.by_id(view.tx, ids))
    return begun([*view.about(set(entities) - people), *theirs], present)


def begun(periods: Iterable[Period], present: int) -> list[Period]:
    """Each fact once, if it has started by `present`."""
    facts = (period for period in periods if period.predicate != FINISHED and period.start <= present)
    return list({period.claims[0].id: period for period in facts}.values())


def named_in(tx: Transaction, text: str) -> set[str]:
    """The entities that have a name whose telling words are all in the text, the longest names first."""
    said = {*terms(text), *words(text)}
    names = [
        name
        for name in mentions.spellings(tx, "word", said - KIND_WORDS)
        if set(name.words) - KIND_WORDS <= said
    ]
    longest = sorted(names, key=lambda name: (-len(name.words), name.key))[:_MOST_NAMED]
    return mentions.entities_meant(tx, {name.key for name in longest})


def things_of(period: Period) -> list[str]:
    return [key for key in entities_of(period) if not is_party(key)]


def entities_of(period: Period) -> list[str]:
    """Its sides, but for a literal such as a date."""
    return [key for key in period.edge[1:] if not is_literal(key)]
