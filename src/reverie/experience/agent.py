"""`memory.agent`. Each method opens a transaction and calls the module that does the work."""

from collections.abc import Callable, Collection, Mapping, Sequence
from copy import copy
from typing import Any, Self

from reverie import forgetting
from reverie.awake.embedding import Embedder
from reverie.experience import activity, ageing, exporting, learning, linking, reports, writing
from reverie.experience.embedding import NodeEmbedder
from reverie.experience.records import (
    Edge,
    ExperienceSearch,
    ExperienceStats,
    Neighbourhood,
    Node,
    ReasoningChain,
    ToolRun,
    TypeSchema,
)
from reverie.experience.search import Request, Searcher
from reverie.experience.shelf import Shelf
from reverie.experience.writing import Entry
from reverie.models.chat import ChatModel
from reverie.moments import When
from reverie.records import Ageing
from reverie.settings import Settings
from reverie.store import audit
from reverie.store.experience.nodes import StoredNode
from reverie.store.experience.partition import ExperienceScope, Partition
from reverie.store.scope import Scope


class Agent:
    """Records what an agent does and how it turns out, and finds it again. Nodes are named by their ids.

    What is written is attributed to its session's agent, or else to `name`. `at` defaults to now.
    """

    def __init__(self, scope: Scope, embedder: Embedder, settings: Settings, model: ChatModel | None) -> None:
        self.name = "agent"
        self._home = scope
        self._scope = ExperienceScope(scope.database, scope.group, scope.reader)
        self.embedder = NodeEmbedder(self._scope, settings, embedder)
        self._searcher = Searcher(self._scope, self.embedder, model)
        self.shelf = Shelf(self._scope, self.embedder)

    def named(self, name: str) -> Self:
        """The same memory, written to under another name."""
        other = copy(self)
        other.name = name
        return other

    def add(
        self,
        title: str,
        content: str = "",
        *,
        type: str = "concept",  # noqa: A002  # the ontology's word
        tags: Collection[str] = (),
        aliases: Collection[str] = (),
        properties: Mapping[str, Any] | None = None,
        session: int | None = None,
        channel: str | None = None,
        at: When | None = None,
        embed: bool = True,
    ) -> Node:
        """Adds a node of any type, such as a rule, an observation or a step of reasoning.

        In a `session` it becomes the next step. In a private `channel` only the members see it.
        """
        entry = Entry(type, title, content, tags, aliases, properties or {}, session, channel, at)
        return self._write(lambda tx: writing.add(tx, self.name, entry), embed=embed)

    def get(self, node: int) -> Node:
        with self._scope.reading() as tx:
            return Node.of(writing.existing(tx, node))

    def update(
        self,
        node: int,
        *,
        title: str | None = None,
        content: str | None = None,
        tags: Collection[str] | None = None,
        aliases: Collection[str] | None = None,
        properties: Mapping[str, Any] | None = None,
    ) -> Node:
        """What is not given is kept, as are properties that are not named."""
        given = {"title": title, "content": content, "tags": tags, "aliases": aliases}
        changed = {name: value for name, value in given.items() if value is not None}
        return self._write(lambda tx: writing.update(tx, self.name, node, changed, properties or {}))

    def remove(self, node: int) -> int:
        """Erases a node and its edges for good, and a session's steps with it. Returns how many nodes."""
        with self._scope.writing() as tx:
            removed = writing.remove(tx, node)
            audit.note(tx.home, "experience.remove", node, count=removed)
        forgetting.scrub(self._home)
        return removed

    def link(self, source: int | str, target: int | str, kind: str = "related", weight: float = 1) -> Edge:
        """Either end may be an entity, given by its id or its name."""
        with self._scope.writing() as tx:
            return Edge.of(linking.link(tx, self.name, source, kind, target, weight))

    def unlink(self, source: int | str, target: int | str, kind: str = "related") -> None:
        with self._scope.writing() as tx:
            linking.unlink(tx, source, kind, target)

    def reinforce(self, nodes: Collection[int], success: bool = True) -> list[Edge]:
        """These nodes were used together, with this result. Returns the edges whose weights moved."""
        with self._scope.writing() as tx:
            return [Edge.of(edge) for edge in learning.reinforce(tx, self.name, nodes, success=success)]

    def start_session(
        self,
        agent_id: str | None = None,
        description: str = "",
        *,
        tags: Collection[str] = (),
        channel: str | None = None,
        at: When | None = None,
    ) -> Node:
        """`description` is the task, by which later searches find the session."""
        name = agent_id or self.name
        entry = activity.session(name, description, tags, channel, at)
        return self._write(lambda tx: writing.add(tx, name, entry))

    def end_session(
        self, session: int, success: bool | None = None, summary: str = "", *, learn: bool = True
    ) -> Node:
        """With `success`, records the session's outcome too. Returns the session."""
        return self._write(
            lambda tx: activity.end_session(tx, self.name, session, success, summary, learn=learn)
        )

    def log_action(
        self,
        session: int,
        tool_name: str,
        arguments: Any = None,
        result: Any = "",
        *,
        success: bool = True,
        duration_ms: float | None = None,
        at: When | None = None,
    ) -> Node:
        """Records a tool call, which keywords find at once. Its vector waits for `embed` or `sleep`."""
        entry = activity.tool_call(session, tool_name, arguments, result, success, duration_ms, at)
        return self._write(lambda tx: writing.add(tx, self.name, entry), embed=False)

    def record_decision(
        self,
        session: int | None,
        title: str,
        rationale: str,
        *,
        alternatives: Sequence[str] = (),
        context: Collection[int | str] = (),
        tags: Collection[str] = (),
        at: When | None = None,
    ) -> Node:
        """`context` is the nodes and entities that it rests on. Its outcomes count for those nodes too."""
        properties = {"rationale": rationale, "alternatives": alternatives}
        entry = Entry("decision", title, tags=tags, properties=properties, session=session, at=at)
        return self._write(lambda tx: activity.add_linked(tx, self.name, entry, "depends_on", context))

    def record_outcome(
        self,
        of: int,
        title: str,
        content: str = "",
        *,
        success: bool,
        impact: str | None = None,
        learn: bool = True,
        at: When | None = None,
    ) -> Node:
        """How a decision or a whole session turned out. With `learn`, all that it used shares the result."""
        entry = Entry("outcome", title, content, properties={"success": success, "impact": impact}, at=at)
        return self._write(lambda tx: activity.add_outcome(tx, self.name, of, entry, learn=learn))

    def record_lesson(
        self,
        title: str,
        content: str = "",
        *,
        learned_from: Collection[int] = (),
        tags: Collection[str] = (),
        at: When | None = None,
    ) -> Node:
        entry = Entry("lesson", title, content, tags, at=at)
        return self._write(lambda tx: activity.add_linked(tx, self.name, entry, "learned_from", learned_from))

    def search(
        self,
        query: str,
        limit: int = 10,
        *,
        intent: str | None = None,
        types: Collection[str] = (),
        tags: Collection[str] = (),
        session: int | None = None,
        spread: bool = True,
        learn: bool = True,
    ) -> ExperienceSearch:
        """Without an `intent`, the query's words choose one. `types` keeps only those and their subtypes.

        `tags` and the tags of `session` are the present context. With `learn`, relevant hits count as used.
        """
        return self._searcher.search(Request(query, limit, intent, types, tags, session, spread), learn=learn)

    def reasoning_chain(self, node: int) -> list[ReasoningChain]:
        """A chain for a decision, or for each decision behind an outcome, a lesson or a session."""
        with self._scope.reading() as tx:
            return reports.reasoning_chains(tx, node)

    def explore(self, node: int | str, depth: int = 2, limit: int = 50) -> Neighbourhood:
        """All within `depth` edges of a node or an entity."""
        with self._scope.reading() as tx:
            return reports.neighbourhood(tx, node, depth, limit)

    def sessions(self, limit: int = 20, offset: int = 0) -> list[Node]:
        """Newest first."""
        with self._scope.reading() as tx:
            return reports.sessions(tx, limit, offset)

    def timeline(self, session: int) -> list[Node]:
        """A session's steps, in the order in which they were recorded."""
        with self._scope.reading() as tx:
            return reports.timeline(tx, session)

    def tool_runs(self, limit: int = 1_000) -> list[ToolRun]:
        """The newest finished sessions, each with its tool sequence and its outcome."""
        with self._scope.reading() as tx:
            return reports.tool_runs(tx, limit)

    def stats(self) -> ExperienceStats:
        with self._scope.reading() as tx:
            return reports.stats(tx)

    def schema(self, type: str | None = None) -> list[TypeSchema]:  # noqa: A002
        """Every type, or one and its subtypes. `memory.graph.define` adds a type."""
        with self._scope.reading() as tx:
            return reports.schema(tx.ontology, type)

    def export(self, format: str = "markdown") -> str:  # noqa: A002
        """All nodes and edges, as "markdown" or "json"."""
        with self._scope.reading() as tx:
            return exporting.export(tx, format)

    def consolidate(self, *, purge_dormant: bool = False, now: When | None = None) -> Ageing:
        """Ages experience up to `now`, as `Memory.sleep` does. Only `purge_dormant` deletes a node."""
        report = ageing.age(self._scope, now, purge_dormant=purge_dormant)
        forgetting.scrub(self._home)
        self.embedder.catch_up_if_possible()
        return report

    def _write(self, write: Callable[[Partition], StoredNode], *, embed: bool = True) -> Node:
        with self._scope.writing() as tx:
            stored = write(tx)
        if embed and tx.indexed:
            self.embedder.catch_up_if_possible(only=tx.indexed)
        return Node.of(stored)
