"""Searches experience: matches the query and its rewordings, spreads activation, and ranks by resonance."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass

from reverie import moments
from reverie.awake.embedding import Embedder
from reverie.errors import ModelError, StoreError
from reverie.experience import cleaning, rewording, writing
from reverie.experience.intents import STRATEGIES, intent_of, topic_of
from reverie.experience.matching import Matcher
from reverie.experience.records import ExperienceSearch, Intent
from reverie.experience.resonance import IRRELEVANT, Ranking
from reverie.experience.spreading import Activation, spread
from reverie.models.chat import ChatModel
from reverie.recall.search.searcher import clean_question
from reverie.store.experience import nodes
from reverie.store.experience.partition import ExperienceScope, Partition

_NO_MATCH = 0.14
_WEAK_MATCH = 0.3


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
    def __init__(self, scope: ExperienceScope, embedder: Embedder, model: ChatModel | None) -> None:
        self._scope = scope
        self._embedder = embedder
        self._model = model
        self._signs = embedder.new_index()

    def search(self, request: Request, *, learn: bool) -> ExperienceSearch:
        with self._scope.reading() as tx:
            found = self._find(tx, request)
        used = [hit.node.id for hit in found.hits if hit.resonance.relevance > IRRELEVANT]
        if learn and used:
            with suppress(StoreError), self._scope.writing(wait=False) as tx:  # a busy store still answers
                nodes.use(tx, used, moments.now(), accessed=True)
        return found

    def _find(self, tx: Partition, request: Request) -> ExperienceSearch:
        text, limit = clean_question(tx.home, request.query), cleaning.count("limit", request.limit)
        intent = intent_of(text, request.intent)
        weights, favours, hops = STRATEGIES[intent]
        failures = intent is Intent.PAST_FAILURES
        types = tx.ontology.with_subtypes(*cleaning.labels(tx, "type", request.types))
        favoured = tx.ontology.with_subtypes(*favours)
        ranking = Ranking(weights, favoured, _context_tags(tx, request), moments.now(), failures)

        matcher, stages = Matcher(tx, self._embedder, self._signs), []
        for stage, wordings in self._wordings(tx, topic_of(text, intent), matcher):
            matcher.look_for(wordings, {types, types or favoured}, limit)
            stages.append(stage)
        if matcher.has_vectors:
            stages.insert(1, "vector")

        matcher.matches.pop(request.session or 0, None)  # it would match its own task best
        best = matcher.best
        active = {
            id_: Activation(match / best) for id_, match in matcher.matches.items() if match >= _NO_MATCH
        }
        if request.spread and active:
            active = spread(tx, matcher, active, hops, failures=failures)
            stages.append("spread")
        found = [(matcher.standings[id_], activation) for id_, activation in active.items()]
        wanted = [(node, activation) for node, activation in found if not types or node.type in types]
        return ExperienceSearch(intent, weights, ranking.best(tx, wanted, limit), stages, matcher.notice)

    def _wordings(self, tx: Partition, text: str, matcher: Matcher) -> Iterator[tuple[str, list[str]]]:
        """Each stage's, once the stage before has been matched."""
        if not tx.group.passage_count:
            return
        yield "keyword", [text]
        if synonyms := rewording.with_synonyms(tx, text):
            yield "synonym", synonyms
        if self._model and matcher.best < _WEAK_MATCH:
            try:
                rewrites = rewording.by_model(self._model, text)
            except ModelError as error:
                matcher.notice = f"The query was not rewritten. {error}"
            else:
                yield "rewrite", [tx.redact(each) for each in rewrites] or [text]


def _context_tags(tx: Partition, request: Request) -> frozenset[str]:
    tags = cleaning.labels(tx, "tag", request.tags)
    if request.session is not None:
        tags += writing.existing(tx, request.session, "session").tags
    return frozenset(tag.casefold() for tag in tags)
