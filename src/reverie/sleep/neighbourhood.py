"""Finds the names whose meaning some changed names can affect, so that cost follows what is new."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from reverie.graph.names import Family, is_party
from reverie.sleep.people import Roster
from reverie.sleep.resolve import Rulings
from reverie.sleep.shortening import may_shorten
from reverie.store import mentions
from reverie.store.mentions import Spelling
from reverie.store.transaction import Transaction


class Neighbourhood:
    def __init__(self, tx: Transaction, rulings: Rulings) -> None:
        self._tx = tx
        self._merged = rulings.merged
        self._linked: set[str] = set()  # those met so far that an alias or a merge ties to another

    def of_names(self, changed: Iterable[str]) -> set[str]:
        """Follows every link by which one name can come to mean another, until no new name turns up."""
        seen: set[str] = set()
        frontier = set(changed)
        while frontier:
            seen |= frontier
            self._linked |= mentions.in_aliases_with(self._tx, frontier)
            self._linked.update(
                key for pair in self._merged.items() if not frontier.isdisjoint(pair) for key in pair
            )
            frontier = (self._linked | self._longer_or_shorter(frontier, seen)) - seen
        return seen

    def of_mentions(self, keys: Collection[str], roster: Roster) -> set[str]:
        """Fewer, where only mentions came or went: a name on the roster means its people regardless."""
        parties = set(filter(is_party, keys))
        near = mentions.spellings(self._tx, "key", self.of_names(parties))
        strangers = {name.key for name in near if not (is_party(name.key) and roster.always_knows(name))}
        return self.of_names((set(keys) - parties) | strangers | self._linked)

    def _longer_or_shorter(self, keys: set[str], seen: set[str]) -> set[str]:
        """Decisions share many words, but one means another only where it is being withdrawn."""
        names = mentions.spellings(self._tx, "key", keys)
        decisions = {key for key in keys if Family.of_key(key) is Family.DECISION}
        standing = decisions - {
            name.key for name in mentions.spellings(self._tx, "key", decisions, ended=True)
        }
        kinds = defaultdict(list)
        for name in names:
            kinds[Family.of_key(name.key), name.key in standing].append(name)
        return set().union(*(self._related(alike, *kind, seen) for kind, alike in kinds.items()))

    def _related(self, names: list[Spelling], family: Family, only_ended: bool, seen: set[str]) -> set[str]:
        by_word = defaultdict(list)
        for name in names:
            for word in name.words:
                by_word[word].append(name.words)
        return {
            other.key
            for other in mentions.spellings(self._tx, "word", by_word, family=family, ended=only_ended)
            if other.key not in seen
            and any(
                may_shorten(family, words, other.words) or may_shorten(family, other.words, words)
                for word in other.words
                for words in by_word.get(word, ())
            )
        }
