"""Finds which of a group's people a name means."""

from collections.abc import Callable, Iterable
from functools import cache

from reverie.graph.names import Family, is_identifier, is_party, read_name
from reverie.language.names import SHORTEST_NICKNAME, Filing
from reverie.store import directory
from reverie.store.directory import StoredPerson
from reverie.store.mentions import Occurrence, Spelling
from reverie.store.transaction import Transaction

_People = list[StoredPerson]


class Roster:
    """Reads only the people whom it is asked about, and serves while none of them changes."""

    def __init__(self, tx: Transaction) -> None:
        self._with_id: Callable[[int], _People] = cache(lambda id_: directory.people_among(tx, [id_]))
        self._under: Callable[[str], _People] = cache(lambda each: directory.people_filed_under(tx, [each]))
        self._fitting = cache(self._find_fitting)

    def name_of(self, entity: str, *, in_public: bool) -> str | None:
        called = _known(self._called(entity.partition("#")[0]), in_public) if is_party(entity) else []
        return min((person.name for person in called if self._identity(person) == entity), default=None)

    def candidates(self, mention: Occurrence) -> set[str]:
        """Entity keys. Where a name fits several people, those who speak in the episode come first.

        Someone who writes only in private is known only there: another private channel has other readers.
        """
        if mention.person_id and (known := self._with_id(mention.person_id)):
            return {self._identity(known[0])}
        name = Spelling(mention.key, _words(mention.text))
        is_handle, is_person = mention.text.startswith("@"), mention.type == "person"
        fitting = self._fitting(name, is_handle, is_person, not mention.private_channel)
        speaking = [person for person in fitting if person.id in mention.speakers]
        return set(map(self._identity, speaking or (person for person in fitting if person.public)))

    def always_knows(self, name: Spelling) -> bool:
        """Whether the name has candidates wherever it is said, and as whatever type."""
        return all(
            any(person.public for person in self._fitting(name, is_handle, False, False))
            for is_handle in (False, True)
        )

    def _find_fitting(self, name: Spelling, is_handle: bool, is_person: bool, in_public: bool) -> _People:
        first, *others = name.words
        exact = _known(self._called(name.key), in_public)
        if exact and (is_handle or others):
            return exact
        # "Daniel" may be one person's whole handle and another's first name, so both count.
        sharing = _known(self._under(Filing.WORD.of(first)), in_public)
        named = [*exact, *(person for person in sharing if _abbreviates(name.words, _words(person.name)))]
        if named or others or not is_person:
            return named
        alike = _known(self._under(Filing.NICKNAME.of(first)), in_public)
        return [person for person in alike if first in nicknames(_words(person.name))]

    def _called(self, key: str) -> _People:
        filed = self._under(Filing.WHOLE.of(key.partition(":")[2]))
        return [person for person in filed if key in map(_key, names_of([person]))]

    def _identity(self, person: StoredPerson) -> str:
        """One name is one person across sources, but two accounts in one source are two people."""
        key = _key(person.name)
        namesakes = sum(
            (other.source, _key(other.name)) == (person.source, key) for other in self._called(key)
        )
        return f"{key}#{person.key}" if namesakes > 1 else key


def names_of(people: Iterable[StoredPerson]) -> list[str]:
    return [name for person in people for name in (person.name, *person.aliases)]


def nicknames(name: tuple[str, ...]) -> list[str]:
    """The beginnings of a first name: "Ben" for Benedict, but not "Paul" for Paula."""
    first = name[0]
    is_spoken = first.isalpha() and not any(map(is_identifier, name))
    return [first[:length] for length in range(SHORTEST_NICKNAME, len(first) - 1)] if is_spoken else []


def _known(people: _People, in_public: bool) -> _People:
    return [person for person in people if person.public or not in_public]


def _abbreviates(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    if len(short) == 1:
        return short[0] in (full[0], full[-1])
    return len(short) == 2 and short[0] == full[0] and len(full) > 1 and short[1] in (full[-1], full[-1][:1])


def _key(name: str) -> str:
    return read_name(name, Family.PARTY).key


def _words(name: str) -> tuple[str, ...]:
    return read_name(name, Family.PARTY).words
