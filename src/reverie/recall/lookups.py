"""What a reader can look up besides an answer: hits, a prompt's context, facts and a topic's brief."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from reverie import moments
from reverie.graph import reports
from reverie.graph.view import GraphView
from reverie.moments import When
from reverie.recall.backlog import Backlog
from reverie.recall.context import Context, Packer, Quotas, SkillNote
from reverie.recall.relevance import material_for
from reverie.recall.search.searcher import Filters, Searcher
from reverie.recall.superseded import Superseded
from reverie.records import Brief, Fact, FactChange, Hit
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction

_HITS_FOR_CONTEXT = 20
_HITS_FOR_BRIEF = 50


@dataclass(frozen=True)
class Lookups:
    scope: Scope
    searcher: Searcher
    backlog: Backlog
    skills_for: Callable[[Transaction, str], list[SkillNote]]

    def search(self, query: str, limit: int, filters: Filters) -> list[Hit]:
        with self.scope.reading() as tx:
            hits = self.searcher.find(tx, query, limit, filters).hits
            return Superseded(GraphView(tx), hits, moments.now()).hits

    def context(
        self,
        query: str,
        budget: int,
        as_of: When | None,
        quotas: Quotas | None,
        count_tokens: Callable[[str], int],
        pinned: Collection[int],
    ) -> Context:
        self.backlog.catch_up_on(query)
        with self.scope.reading() as tx:
            present = moments.present(as_of, tx.group.zone)
            packer = Packer(present, tx.group.zone, budget, quotas, count_tokens)
            found = self.searcher.find(tx, query, _HITS_FOR_CONTEXT, Filters(), present)
            material = material_for(GraphView(tx, present), found, present, pinned)
            skills = self.skills_for(tx, query)
        return packer.pack(material, skills)

    def facts(
        self, as_of: When | None, about: str | None, predicate: str | None, *, history: bool
    ) -> list[Fact]:
        with self.scope.reading() as tx:
            present = moments.present(as_of, tx.group.zone)
            return reports.facts(GraphView(tx), present, history=history, about=about, predicate=predicate)

    def changes(self, since: When, until: When | None) -> list[FactChange]:
        with self.scope.reading() as tx:
            start, end = moments.start_of(since, tx.group.zone), moments.present(until, tx.group.zone)
            return reports.changes_between(GraphView(tx), start, end)

    def brief(self, topic: str, as_of: When | None) -> Brief:
        self.backlog.catch_up_for(topic)
        with self.scope.reading() as tx:
            present = moments.present(as_of, tx.group.zone)
            hits = self.searcher.find(tx, topic, _HITS_FOR_BRIEF, Filters(), present).hits
            return reports.brief(GraphView(tx, present), topic, [hit.id for hit in hits], present)
