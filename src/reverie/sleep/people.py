"""Finds which of a group's people a name means."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from reverie.graph.names import Family, is_identifier, read_name
from reverie.store.directory import StoredPerson
from reverie.store.mentions import Occurrence

_SHORTEST_NICKNAME = 3  # letters


class Roster:
    def __init__(self, people: Iterable[StoredPerson]) -> None:
        self._people = {person.id: person for person in people}
        self._by_name: defaultdict[str, set[int]] = defaultdict(set)
        self._by_word: defaultdict[str, set[int]] = defaultdict(set)
        self._by_nickname: defaultdict[str, set[int]] = defaultdict(set)
        self._namesakes = Counter((person.source, _key(person.name)) for person in self._people.values())
        for person in self._people.values():
            for known in (person.name, *person.aliases):
                self._by_name[_key(known)].add(person.id)
            for word in _words(person.name):
                self._by_word[word].add(person.id)
            for nickname in nicknames(_words(person.name)):
                self._by_nickname[nickname].add(person.id)

    def names_of(self, person_ids: Iterable[int]) -> list[str]:
        people = (self._people[person_id] for person_id in person_ids if person_id in self._people)
        return [name for person in people for name in (person.name, *person.aliases)]

    def name_of(self, entity: str) -> str | None:
        called = self._by_name.get(entity.partition("#")[0], ())
        return min((self._people[id_].name for id_ in called if self._identity(id_) == entity), default=None)

    def candidates(self, mention: Occurrence) -> set[str]:
        """Entity keys. Where a name fits several people, those who speak in the episode come first.

        Someone who writes only in private is known only there: another private channel has other readers.
        """
        if mention.person_id in self._people:
            return {self._identity(mention.person_id or 0)}
        fitting = {
            person_id
            for person_id in self._fitting(mention)
            if self._people[person_id].public or person_id in mention.speakers
        }
        return set(map(self._identity, fitting.intersection(mention.speakers) or fitting))

    def _fitting(self, mention: Occurrence) -> set[int]:
        words = _words(mention.text)
        exact = self._by_name.get(mention.key, set())
        if exact and (mention.text.startswith("@") or words[1:]):
            return exact
        # "Daniel" may be one person's whole handle and another's first name, so both count.
        sharing = self._by_word.get(words[0], ())
        named = exact | {
            person_id for person_id in sharing if _abbreviates(words, _words(self._people[person_id].name))
        }
        if named or words[1:] or mention.type != "person":
            return named
        return self._by_nickname.get(words[0], set())

    def _identity(self, person_id: int) -> str:
        """One name is one person across sources, but two accounts in one source are two people."""
        person = self._people[person_id]
        key = _key(person.name)
        return f"{key}#{person.key}" if self._namesakes[person.source, key] > 1 else key


def nicknames(name: tuple[str, ...]) -> list[str]:
    """The beginnings of a first name: "Ben" for Benedict, but not "Paul" for Paula."""
    first = name[0]
    is_spoken = first.isalpha() and not any(map(is_identifier, name))
    return [first[:length] for length in range(_SHORTEST_NICKNAME, len(first) - 1)] if is_spoken else []


def _abbreviates(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    if len(short) == 1:
        return short[0] in (full[0], full[-1])
    return len(short) == 2 and short[0] == full[0] and len(full) > 1 and short[1] in (full[-1], full[-1][:1])


def _key(name: str) -> str:
    return read_name(name, Family.PARTY).key


def _words(name: str) -> tuple[str, ...]:
    return read_name(name, Family.PARTY).words
