"""Reads a question: its terms and how rare they are, whom it names, and which dates."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from reverie import moments
from reverie.language.dates import DatePhrase, find_dates
from reverie.language.terms import STOP_WORDS, content_words, stem, terms, words
from reverie.language.typos import stems_one_slip_from
from reverie.models.encoder import Vectors
from reverie.store import passages
from reverie.store.directory import StoredPerson
from reverie.store.transaction import Transaction

_MOST_TERMS = 48
_MOST_TYPOS = 3
_TRUST_IN_CORRECTION = 0.7
_STOP_TERMS = frozenset(map(stem, STOP_WORDS))


class Term(NamedTuple):
    text: str
    passages: int  # how many hold it
    weight: float
    is_name: bool  # of a person whom the question names


@dataclass(frozen=True)
class Query:
    text: str
    words: list[str]
    terms: list[Term]  # rarest first
    people: frozenset[int]
    period: tuple[int, int] | None
    vector: Vectors | None


class NameIndex:
    """Finds the people whom a question names, in full or by first name."""

    def __init__(self, people: Iterable[StoredPerson]) -> None:
        self._by_words: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
        for person in people:
            for name in map(words, (person.name, *person.aliases)):
                for form in {tuple(name), tuple(name[:1])}:
                    if not STOP_WORDS.issuperset(form):
                        self._by_words[form].add(person.id)

    def find(self, question: list[str]) -> tuple[frozenset[int], set[str]]:
        """Their ids, and the words that name them."""
        people, naming, start = set[int](), set[str](), 0
        while start < len(question):
            forms = (tuple(question[start : start + size]) for size in (4, 3, 2, 1))
            form = next((form for form in forms if form in self._by_words), ())
            people.update(self._by_words.get(form, ()))
            naming.update(form)
            start += len(form) or 1
        return frozenset(people), naming


def read_query(tx: Transaction, text: str, names: NameIndex, vector: Vectors | None, present: int) -> Query:
    question = words(text)
    people, naming = names.find(question)
    dates = find_dates(text, moments.to_day(present, tx.group.zone), "past")
    period = _period(tx, dates[0]) if dates else None
    return Query(text, question, _terms(tx, text, set(map(stem, naming))), people, period, vector)


def _period(tx: Transaction, phrase: DatePhrase) -> tuple[int, int]:
    return moments.start_of(phrase.first, tx.group.zone), moments.end_of(phrase.last, tx.group.zone)


def _terms(tx: Transaction, text: str, naming: set[str]) -> list[Term]:
    asked = dict.fromkeys(terms(text))
    wanted = [term for term in asked if term not in _STOP_TERMS] or list(asked)
    counts = passages.frequencies(tx, wanted)

    def weight(count: int) -> float:
        return math.log(1 + (tx.group.passage_count - count + 0.5) / (count + 0.5))

    found = {
        term: Term(term, counts.get(term, 0), weight(counts.get(term, 0)), term in naming) for term in wanted
    }
    unknown = [word for word in content_words(text) if stem(word) in found.keys() - counts.keys() - naming]
    for word in list(dict.fromkeys(unknown))[:_MOST_TYPOS]:
        if near := passages.frequencies(tx, stems_one_slip_from(word) - _STOP_TERMS):
            meant = max(sorted(near), key=near.__getitem__)
            found.pop(stem(word), None)
            found.setdefault(
                meant, Term(meant, near[meant], weight(near[meant]) * _TRUST_IN_CORRECTION, False)
            )
    known_first = sorted(found.values(), key=lambda term: (not term.passages, term.passages))
    return known_first[:_MOST_TERMS]
