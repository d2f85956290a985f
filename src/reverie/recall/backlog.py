"""Sleeps on the waiting episodes that could overturn an answer: on all of them, unless there are many."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass

from reverie.errors import StoreError
from reverie.graph.linking import link
from reverie.graph.names import Family, telling_words
from reverie.language.terms import STOP_TERMS
from reverie.recall.search.searcher import Filters, Searcher
from reverie.sleep.cycle import Sleeper
from reverie.store import assertions, changes, keywords, mentions, messages
from reverie.store.assertions import Claim
from reverie.store.changes import Consumer
from reverie.store.filters import MessageFilter
from reverie.store.schema import PASSAGE_BITS
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction, chunks

_MANY = 256
_HITS, _HITS_QUOTED = 50, 3
_EVERY_ONE = 1_000_000
_STEPS = 3  # from the subject to its other names and its neighbours, and on to their names
_MOST_ENTITIES = 32


@dataclass(frozen=True)
class Backlog:
    scope: Scope
    searcher: Searcher
    sleeper: Sleeper

    def catch_up_on(self, topic: str) -> None:
        """Promptly: of many, on those that match the topic or were the last to name it."""
        if self._is_long():
            self._sleep_on_hits(topic)
            self._sleep_on_naming([topic], _MANY)

    def catch_up_for(self, subject: str) -> None:
        """Thoroughly: of many, on all that give any name of the subject, or of a thing linked to it."""
        if not self._is_long():
            return
        quoted = self._sleep_on_hits(subject)
        names, done = {subject}, set[str]()
        for _ in range(_STEPS):
            self._sleep_on_naming(names - done, _EVERY_ONE)
            done |= names
            with self.scope.reading() as tx:
                names = _names_around(tx, subject, quoted)
            if names <= done:
                break

    def _is_long(self) -> bool:
        """A short one is slept on whole."""
        with self.scope.reading() as tx:
            waiting = [change.item_id for change in changes.waiting(tx, Consumer.SLEEP, _MANY)]
        if len(waiting) < _MANY:
            self._sleep_on(waiting)
        return len(waiting) == _MANY

    def _sleep_on_hits(self, topic: str) -> list[int]:
        with self.scope.reading() as tx:
            hits = self.searcher.find(tx, topic, _HITS, Filters()).hits
        self._sleep_on({hit.episode_id for hit in hits})
        return [hit.id for hit in hits[:_HITS_QUOTED]]

    def _sleep_on_naming(self, names: Iterable[str], most: int) -> None:
        """A message that overturns a fact need not rank well."""
        wordings = {words for name in names if (words := telling_words(name) - STOP_TERMS)}
        with self.scope.reading() as tx:
            found = (keywords.postings(tx, sorted(words), most, MessageFilter()) for words in wordings)
            naming = {message_id for passages in found for message_id in (passages >> PASSAGE_BITS).tolist()}
            episode_ids = messages.episodes_of(tx, naming)
        self._sleep_on(episode_ids)

    def _sleep_on(self, episode_ids: Collection[int]) -> None:
        with suppress(StoreError):  # a store that is read-only or full still answers
            for some in chunks(episode_ids):
                self.sleeper.catch_up(some)


def _names_around(tx: Transaction, subject: str, quoted: list[int]) -> set[str]:
    meant = {
        key
        for family in (Family.THING, Family.PARTY)
        for tier in link(tx, subject, family)[:1]
        for key in tier
    }
    claims = assertions.citing(tx, quoted) + sorted(assertions.about(tx, meant), key=lambda claim: -claim.at)
    things = list(dict.fromkeys(_things_in(claims)))[:_MOST_ENTITIES]
    return {use.text for use in mentions.occurrences(tx, "entity", things)}


def _things_in(claims: list[Claim]) -> list[str]:
    sides = (side for claim in claims for side in (claim.subject, claim.object))
    return [side.key for side in sides if side and side.key.startswith(Family.THING)]
