"""Loads the mentions whose meaning some changed names can affect, so that cost follows what is new."""

from collections import defaultdict
from collections.abc import Iterable

from reverie.assertions import ALIAS
from reverie.graph.names import Family
from reverie.sleep.resolve import Rulings
from reverie.sleep.shortening import may_shorten
from reverie.store import mentions
from reverie.store.mentions import Occurrence, Spelling
from reverie.store.transaction import Transaction


def affected_by(tx: Transaction, changed: Iterable[str], rulings: Rulings) -> list[Occurrence]:
    """Follows every link by which one name can come to mean another, until no new name turns up."""
    found: list[Occurrence] = []
    seen: set[str] = set()
    frontier = set(changed)
    while frontier:
        seen |= frontier
        uses = mentions.occurrences(tx, "key", frontier)
        found += uses
        aliases = {use.assertion_id for use in uses if use.predicate == ALIAS}
        linked = {other.key for other in mentions.occurrences(tx, "assertion_id", aliases)}
        linked.update(key for pair in rulings.merged.items() if not frontier.isdisjoint(pair) for key in pair)
        frontier = (linked | _longer_or_shorter(tx, mentions.spellings(tx, "key", frontier), seen)) - seen
    return found


def _longer_or_shorter(tx: Transaction, names: set[Spelling], seen: set[str]) -> set[str]:
    by_word = defaultdict(list)
    for name in names:
        for word in name.words:
            by_word[word].append(name)
    return {
        other.key
        for other in mentions.spellings(tx, "word", by_word)
        if other.key not in seen
        and any(_are_related(name, other) for word in other.words for name in by_word.get(word, ()))
    }


def _are_related(one: Spelling, other: Spelling) -> bool:
    family = Family.of_key(one.key)
    return family is Family.of_key(other.key) and (
        may_shorten(family, one.words, other.words) or may_shorten(family, other.words, one.words)
    )
