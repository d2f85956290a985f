"""Searches experience: matches the query, rewords it if need be, spreads activation and ranks by resonance."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from reverie import moments
from reverie.awake.embedding import Embedder
from reverie.errors import ModelError, StoreError
from reverie.experience import cleaning, resonance, writing
from reverie.experience.intents import STRATEGIES, intent_of
from reverie.experience.records import ExperienceHit, ExperienceSearch, Intent, Node
from reverie.experience.reports import with_subtypes
from reverie.experience.spreading import spread
from reverie.recall.query import NameIndex, read_query
from reverie.recall.search import clean_question
from reverie.settings import Settings
from reverie.store.experience import edges, nodes
from reverie.store.experience.index import NodeFilter
from reverie.store.experience.nodes import Standing
from reverie.store.experience.partition import ExperienceScope, Partition
from reverie.store.vectors import SignIndex

if TYPE_CHECKING:
    from reverie.models.chat import ChatModel

_NO_MATCH = 0.1
_WEAK_MATCH = 0.3
_TRUST_IN_REWORDING = 0.9
_UNFAVOURED = 0.8


@dataclass(frozen=True)
class Request:
    query: str
    limit: int
    intent: str | None
    types: Collection[str]
    tags: Collection[str]
    session: int | None
    spread: bool


class Searcher:
    def __init__(self, scope: ExperienceScope, embedder: Embedder, settings: Settings) -> None:
        self._scope = scope
        self._embedder = embedder
        self._settings = settings
        self._signs = SignIndex()

    def search(self, request: Request, *, learn: bool) -> ExperienceSearch:
        from reverie.experience import rewording

        with self._scope.reading() as tx:
            search = _Search(tx, self._embedder, self._signs, request)
            search.match("keyword", [search.text], 1)
            search.match("synonym", rewording.with_synonyms(tx, search.text), _TRUST_IN_REWORDING)
            if self._settings.chat_base_url and tx.group.passage_count and search.best < _WEAK_MATCH:
                try:
                    search.match("rewrite", rewording.by_model(self._model, search.text), _TRUST_IN_REWORDING)
                except ModelError as error:
                    search.notice = f"The query was not rewritten. {error}"
            found = search.result()
        used = [hit.node.id for hit in found.hits if hit.resonance.relevance > resonance.IRRELEVANT]
        if learn and used:
            with suppress(StoreError), self._scope.writing(wait=False) as tx:  # a busy store still answers
                nodes.use(tx, used, moments.now(), accessed=True)
        return found

    @cached_property
    def _model(self) -> "ChatModel":
        from reverie.models.chat import ChatModel

        return ChatModel(self._settings)


class _Search:
    def __init__(self, tx: Partition, embedder: Embedder, signs: SignIndex, request: Request) -> None:
        self._tx, self._embedder, self._signs, self._request = tx, embedder, signs, request
        cleaning.count("limit", request.limit)
        self.text = clean_question(tx.home, request.query)
        self.notice: str | None = None
        self._intent = intent_of(self.text, request.intent)
        self._strategy = STRATEGIES[self._intent]
        self._types = with_subtypes(tx.ontology, cleaning.labels(tx, "type", request.types))
        self._favoured = with_subtypes(tx.ontology, self._strategy.favours)
        self._tags = self._context_tags()
        self._stages: list[str] = []
        self._wordings: list = []
        self._matches: dict[int, float] = {}
        self._standings: dict[int, Standing] = {}

    @property
    def best(self) -> float:
        return max(self._matches.values(), default=0)

    def match(self, stage: str, texts: list[str], trust: float) -> None:
        from reverie.experience.matching import Wording

        tx, found = self._tx, set(self._matches)
        if not (texts and tx.group.passage_count):
            return
        self._stages.append(stage)
        for text in map(tx.redact, texts):
            wording = Wording(read_query(tx, text, NameIndex([]), self._vector(text), moments.now()), trust)
            self._wordings.append(wording)
            for types in {self._types, self._types or self._favoured}:
                only = NodeFilter(hidden_channels=tx.hidden_channels, types=types)
                found |= wording.candidates(tx, self._signs, only, self._request.limit)
        self._score(found)

    def result(self) -> ExperienceSearch:
        best, hits = self.best, []
        if best >= _NO_MATCH:
            relevance = {id_: match / best for id_, match in self._matches.items() if match >= _NO_MATCH}
            via = self._spread(relevance, best) if self._request.spread else {}
            hits = self._ranked(relevance, via)
        return ExperienceSearch(self._intent, self._strategy.weights, hits, self._stages, self.notice)

    def _vector(self, text: str):
        if self._tx.group.vector_count:
            try:
                vector = self._embedder.encode(self._tx.group, [text])[0]
            except ModelError as error:
                self.notice = self._embedder.notice_of(error)
            else:
                self._stages += [] if "vector" in self._stages else ["vector"]
                return vector
        return None

    def _score(self, node_ids: Iterable[int]) -> None:
        seen = nodes.standings(self._tx, node_ids)
        self._standings |= seen
        for wording in self._wordings:
            for id_, match in wording.matches(self._tx, seen).items():
                self._matches[id_] = max(match, self._matches.get(id_, 0))

    def _spread(self, relevance: dict[int, float], best: float) -> dict[int, int]:
        """Raises `relevance` in place, and returns where each raised node's activation came from."""
        self._stages.append("spread")
        via: dict[int, int] = {}
        sources = dict(relevance)
        for _ in range(self._strategy.hops):
            reached = spread(self._tx, sources, failures=self._intent is Intent.PAST_FAILURES)
            self._score(reached.keys() - self._matches.keys())
            sources = {}
            for id_ in reached.keys() & self._matches.keys():
                own = self._matches[id_] / best
                lifted, source = max((each.lift(own), each.source_id) for each in reached[id_])
                if lifted > relevance.get(id_, own):
                    relevance[id_] = sources[id_] = lifted
                    via[id_] = source
        return via

    def _ranked(self, relevance: dict[int, float], via: dict[int, int]) -> list[ExperienceHit]:
        tx, present, failures = self._tx, moments.now(), self._intent is Intent.PAST_FAILURES
        wanted = {
            node.id: value * (_UNFAVOURED if self._favoured and node.type not in self._favoured else 1)
            for id_, value in relevance.items()
            if (node := self._standings[id_]).type in self._types or not self._types
            if self._request.session is None or self._request.session != id_
        }
        top = max(wanted.values(), default=1)
        axes = {
            id_: resonance.axes(
                self._standings[id_], min(value / top, 1), self._tags, present, failures=failures
            )
            for id_, value in wanted.items()
        }
        scores = {id_: resonance.score(each, self._strategy.weights) for id_, each in axes.items()}
        replaced = edges.into(tx, axes, "supersedes")
        newer = nodes.standings(tx, (edge.source_id for edge in replaced))
        superseded = {edge.target_id for edge in replaced if edge.source_id in newer}

        def place(id_: int) -> tuple[bool, bool, float, int]:
            retired = self._standings[id_].dormant or id_ in superseded
            return axes[id_].relevance <= resonance.IRRELEVANT, retired, -scores[id_], -id_

        best = sorted(axes, key=place)[: self._request.limit]
        stored = nodes.by_id(tx, best)
        return [
            ExperienceHit(Node.of(stored[id_]), scores[id_], axes[id_], via.get(id_), id_ in superseded)
            for id_ in best
        ]

    def _context_tags(self) -> frozenset[str]:
        tags = cleaning.labels(self._tx, "tag", self._request.tags)
        if self._request.session is not None:
            tags += writing.existing(self._tx, self._request.session, "session").tags
        return frozenset(tag.casefold() for tag in tags)
