"""Search: reads the question, gathers candidates, ranks them and loads the best."""

from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

from reverie import moments
from reverie.awake.embedding import Embedder
from reverie.errors import InputError, LimitError, ModelError
from reverie.moments import When
from reverie.recall.search.answerability import answerability
from reverie.recall.search.evidence import Evidence
from reverie.recall.search.gather import Candidates, gather
from reverie.recall.search.query import Query, read_query
from reverie.recall.search.rank import best_related, rank
from reverie.records import Hit, StoredMessage
from reverie.settings import DEFAULT_ENCODER
from reverie.store import directory, messages
from reverie.store.directory import StoredPerson
from reverie.store.filters import MessageFilter
from reverie.store.transaction import Transaction

LONGEST_QUESTION = 10_000
MOST_HITS = 1_000


@dataclass(frozen=True)
class Filters:
    channel: str | Collection[str] | None = None
    author: str | Collection[str] | None = None
    since: When | None = None
    until: When | None = None


class Found(NamedTuple):
    query: Query
    hits: list[Hit]
    answerability: list[float]  # for each hit, the estimated chance that it answers the question
    notice: str | None
    is_crowd: bool = False  # more than two people speak in what was gathered


class _People(NamedTuple):
    revision: int
    everyone: list[StoredPerson]


class Searcher:
    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._index = embedder.new_index()
        self._people = _People(0, [])

    def find(
        self, tx: Transaction, text: str, limit: int, filters: Filters, as_of: int | None = None
    ) -> Found:
        """Messages after `as_of` have not been said yet."""
        if not 1 <= limit <= MOST_HITS:
            raise LimitError(f"The limit is {limit}: ask for 1 to {MOST_HITS:,} hits.")
        query, notice = self.read(tx, text, as_of)
        only = self._message_filter(tx, filters, as_of)
        if not (found := self.gather(tx, query, only, limit)):
            return Found(query, [], [], notice)
        seen = Evidence(query, found, tx.group)
        scores = rank(seen)
        best = best_related(
            seen, scores, only.mask(found.channel, found.author, found.at)[seen.best_passage], limit
        )
        chosen = seen.best_passage[best]
        stored, cut_short = messages.by_id_or_openings(tx, found.message[chosen].tolist())
        notice = notice or cut_short
        hits = [
            _hit(
                stored[found.message[passage]], float(score), slice(found.start[passage], found.stop[passage])
            )
            for passage, score in zip(chosen, scores.total[best], strict=True)
        ]
        chances = answerability(seen, scores, best, [hit.quote for hit in hits])
        return Found(query, hits, chances.tolist(), notice, seen.is_crowd)

    def read(self, tx: Transaction, text: str, as_of: int | None = None) -> tuple[Query, str | None]:
        """The query, and why it has no vector if it should have had one."""
        query = read_query(tx, clean_question(tx, text), as_of or moments.now())
        if not tx.group.vector_count:
            waiting = "Keyword search only: no message has a vector yet; `reverie reindex` makes them."
            return query, waiting if tx.group.passage_count else None
        if tx.group.encoder == DEFAULT_ENCODER and query.latin_share < 0.5:
            return query, None  # that model reads English: to it, any two texts in another script are alike
        try:
            return replace(query, vector=self.embedder.encode(tx.group, [query.topic])[0]), None
        except ModelError as error:
            return query, self.embedder.notice_of(error)

    def gather(self, tx: Transaction, query: Query, only: MessageFilter, limit: int) -> Candidates | None:
        return gather(tx, self._index, query, only, limit)

    def _everyone(self, tx: Transaction) -> list[StoredPerson]:
        if (people := self._people).revision != tx.group.people_revision:
            people = self._people = _People(tx.group.people_revision, directory.all_people(tx))
        return people.everyone

    def _message_filter(self, tx: Transaction, filters: Filters, as_of: int | None) -> MessageFilter:
        zone = tx.group.zone
        channels = authors = None
        if names := _listed(filters.channel):
            known = directory.all_channels(tx)
            channels = frozenset(
                channel.id for name in names for channel in known if channel.answers_to(name)
            )
        if names := _listed(filters.author):
            authors = frozenset(person for name in names for person in _called(name, self._everyone(tx)))
        since = None if filters.since is None else moments.start_of(filters.since, zone)
        until = None if filters.until is None else moments.end_of(filters.until, zone)
        latest = min((limit for limit in (until, as_of) if limit is not None), default=None)
        return MessageFilter(
            channels, authors, since, latest, since is None and until is None, tx.hidden_channels
        )


def clean_question(tx: Transaction, text: str) -> str:
    """Redacted as messages are, so that an address finds its placeholder and reaches no model."""
    if len(text) > LONGEST_QUESTION:
        raise LimitError(f"The question is longer than {LONGEST_QUESTION:,} characters: shorten it.")
    if not text.strip():
        raise InputError("The question is empty: say what to look for.")
    return tx.group.redact(text)


def _listed(names: str | Collection[str] | None) -> Collection[str]:
    return [names] if isinstance(names, str) else names or []


def _called(name: str, everyone: list[StoredPerson]) -> list[int]:
    exact = [person.id for person in everyone if person.answers_to(name)]
    return exact or [
        person.id for person in everyone if person.name.casefold().startswith(f"{name.casefold()} ")
    ]


def _hit(message: StoredMessage, score: float, passage: slice) -> Hit:
    said = {field.name: getattr(message, field.name) for field in fields(message)}
    return Hit(**said, score=round(score, 4), quote=(message.text[passage] or message.text).strip())
