"""Reads a question: its terms and how rare they are, whom it names, and which dates."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import groupby
from typing import NamedTuple

from reverie import moments
from reverie.language.dates import find_dates
from reverie.language.likeness import is_english
from reverie.language.names import Filing
from reverie.language.terms import STOP_TERMS, STOP_WORDS, content_words, stem, terms, words
from reverie.language.typos import stems_one_slip_from
from reverie.models.encoder import Vectors
from reverie.store import directory, passages
from reverie.store.directory import StoredPerson
from reverie.store.transaction import Transaction

_MOST_TERMS = 48
_MOST_TYPOS = 3
_TRUST_IN_CORRECTION = 0.7
_PROPER_NOUN = re.compile(r"(?<=\w )[A-Z][a-z]+")
# No answer repeats these.
_ASKING = re.compile(
    r"(?i)\bhow (?:many|much|long|often|big|come)\b|\b(?:what|which) (?:kind|type|sort)s? of\b"
)
_POSSESSIVE = re.compile(r"['’]s\b")
_QUESTION_WORDS = frozenset({"who", "whose", "what", "which", "when", "where", "why", "how"})


class Wanted(Enum):
    """The kind of answer, as far as the question's words show it. Each value finds those words."""

    TIME = r"^when\b|\b(?:when (?:did|do|does|is|are|was|were|will|has|have)|how long|date|ago)\b"
    NUMBER = r"\bhow (?:many|much|big|old|often)\b"
    REASON = r"\b(?:why|reason|caused?)\b"
    NAME = r"\b(?:who|where|which|name)\b"


class Term(NamedTuple):
    text: str
    passages: int  # how many hold it
    weight: float
    is_name: bool = False  # of a person whom the question names
    is_date: bool = False
    is_proper: bool = False  # Oslo is like Bergen, but it will not do instead


@dataclass(frozen=True)
class Query:
    text: str
    topic: str  # the text to embed
    wording: list[str]  # every term, in order
    terms: list[Term]  # those worth looking up, rarest first
    people: frozenset[int]
    subject: frozenset[int]  # those of them who are named first
    naming: frozenset[str]  # the words that name them
    period: tuple[int, int] | None
    is_question: bool  # rather than words to look for
    wants: Wanted | None
    vector: Vectors | None = None

    @property
    def is_about_asker(self) -> bool:
        return "i" in self.wording or "my" in self.wording

    @property
    def latin_share(self) -> float:
        return sum(term.text.isascii() for term in self.terms) / max(len(self.terms), 1)


class NameIndex:
    """Finds the people whom a question names, in full or by first name."""

    def __init__(self, people: Iterable[StoredPerson]) -> None:
        self._by_words: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
        for person in people:
            for name in map(words, (person.name, *person.aliases)):
                for form in {tuple(name), tuple(name[:1])}:
                    if not STOP_WORDS.issuperset(form):
                        self._by_words[form].add(person.id)

    def find(self, question: list[str]) -> tuple[list[set[int]], set[str]]:
        """Whom each name may mean, in the order of the question, and the words that name them."""
        people, naming, start = list[set[int]](), set[str](), 0
        while start < len(question):
            forms = (tuple(question[start : start + size]) for size in (4, 3, 2, 1))
            form = next((form for form in forms if form in self._by_words), ())
            people += [self._by_words[form]] if form else []
            naming.update(form)
            start += len(form) or 1
        return people, naming


def read_query(tx: Transaction, text: str, present: int) -> Query:
    question, zone = words(text), tx.group.zone
    names = NameIndex(directory.people_filed_under(tx, set(map(Filing.OPENING.of, question))))
    people, naming = names.find(question)
    is_question = text.rstrip().endswith(("?", "？")) or not _QUESTION_WORDS.isdisjoint(question[:1])
    topic = " ".join(_without_names(text, naming, as_speaker=is_question))
    if not content_words(topic):
        topic, naming = text, set()
    period, dating = None, set()
    if dates := find_dates(text, moments.to_day(present, zone), "past"):
        period = moments.start_of(dates[0].first, zone), moments.end_of(dates[0].last, zone)
        dating = set(terms(text[dates[0].start : dates[0].end]))
    return Query(
        text,
        topic,
        terms(text)[:_MOST_TERMS],
        _terms(tx, text, set(map(stem, naming)), dating),
        frozenset().union(*people),
        frozenset().union(*people[:1]),
        frozenset(naming),
        period,
        is_question,
        wants=next((kind for kind in Wanted if re.search(kind.value, " ".join(question))), None),
    )


def _without_names(text: str, naming: set[str], *, as_speaker: bool) -> Iterator[str]:
    """A name draws a vector towards greetings. What Ann did, she told as "I" and "my"."""
    for is_name, run in groupby(text.split(), lambda token: naming.issuperset(words(token) or [""])):
        if not is_name:
            yield from run
        elif as_speaker:
            yield "my" if _POSSESSIVE.search(" ".join(run)) else "I"


def _terms(tx: Transaction, text: str, naming: set[str], dating: set[str]) -> list[Term]:
    asked = dict.fromkeys(terms(_ASKING.sub("", text)) or terms(text))
    wanted = [term for term in asked if term not in STOP_TERMS] or list(asked)
    proper = set(terms(" ".join(_PROPER_NOUN.findall(text))))
    counts = passages.frequencies(tx, wanted)

    def weight(count: int) -> float:
        return math.log(1 + (tx.group.passage_count - count + 0.5) / (count + 0.5))

    found = {
        term: Term(
            term,
            counts.get(term, 0),
            weight(counts.get(term, 0)),
            term in naming,
            term in dating,
            term in proper,
        )
        for term in wanted
    }
    unseen = {term for term in found.keys() - counts.keys() - naming if not is_english(term)}
    unknown = [word for word in content_words(text) if stem(word) in unseen]
    for word in list(dict.fromkeys(unknown))[:_MOST_TYPOS]:
        if near := passages.frequencies(tx, stems_one_slip_from(word) - STOP_TERMS):
            meant = max(sorted(near), key=near.__getitem__)
            found.pop(stem(word), None)
            found.setdefault(meant, Term(meant, near[meant], weight(near[meant]) * _TRUST_IN_CORRECTION))
    known_first = sorted(found.values(), key=lambda term: (not term.passages, term.passages))
    return known_first[:_MOST_TERMS]
