"""`memory.graph`. Each method opens a transaction and calls the module that does the work."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from reverie import copies, moments
from reverie.assertions import ALIAS, FINISHED
from reverie.curation import correcting, shown
from reverie.errors import InputError
from reverie.graph import entities, reports, unconfirmed
from reverie.graph.neighbourhood import Neighbourhood, neighbourhood
from reverie.graph.reflections import reflect
from reverie.graph.traversal import Direction, Step, Walk, traverse
from reverie.graph.view import GraphView
from reverie.ontology import DEFAULT_ONTOLOGY, Ontology, Predicate, TypeDef
from reverie.records import Citation, Correction, Entity, Fact, Margin, Reflection, Unconfirmed
from reverie.sleep.cycle import Sleeper
from reverie.store import corrections
from reverie.store.corrections import Kind, StoredCorrection
from reverie.store.scope import Scope


class Graph:
    def __init__(self, scope: Scope, sleeper: Sleeper) -> None:
        self._scope = scope
        self._sleeper = sleeper

    @property
    def ontology(self) -> Ontology:
        with self._scope.reading() as tx:
            return corrections.ontology(tx)

    def define(self, definition: TypeDef | Predicate) -> None:
        """Adds a type or a predicate to this group's ontology, or replaces one that the group added."""
        built_in = DEFAULT_ONTOLOGY.types if isinstance(definition, TypeDef) else DEFAULT_ONTOLOGY.predicates
        if definition.name in (*built_in, FINISHED, ALIAS):
            raise InputError(f"{definition.name!r} is built in and cannot be changed: choose another name.")
        with self._scope.writing() as tx:
            corrections.ontology(tx).with_definition(definition)
            if isinstance(definition, TypeDef):
                definition = replace(definition, description=tx.group.redact(definition.description))
            corrections.define(tx, definition)

    def entities(self, type: str | None = None) -> list[Entity]:  # noqa: A002  # the ontology's word
        """Those that have facts or were described, of this type or its subtypes."""
        with self._scope.reading() as tx:
            return entities.listed(GraphView(tx), type)

    def entity(self, name: str | int) -> Entity:
        """By name or by id."""
        with self._scope.reading() as tx:
            return entities.shown(tx, [entities.named_or_numbered(tx, name)])[0]

    def describe(self, name: str, type: str, properties: Mapping[str, Any] | None = None) -> Entity:  # noqa: A002
        """Gives an entity, new or known, a type and properties, which the ontology must accept."""
        with self._scope.writing() as tx:
            return entities.describe(tx, name, type, properties or {})

    def neighbourhood(
        self,
        around: str | int | None = None,
        *,
        as_of: moments.When | None = None,
        limit: int = 40,
        history: bool = False,
    ) -> Neighbourhood:
        """At most `limit` nodes: within two facts of an entity, given by name or id, or else the latest."""
        with self._scope.reading() as tx:
            present = moments.present(as_of, tx.group.zone)
            return neighbourhood(GraphView(tx, present), around, present, limit, history=history)

    def traverse(
        self,
        start: str | int,
        hops: int = 3,
        *,
        direction: Direction = "both",
        predicates: Collection[str] = (),
        as_of: moments.When | None = None,
        limit: int = 200,
    ) -> list[Step]:
        """The facts that hold within `hops` of an entity, nearest first. "out" is from subject to object."""
        with self._scope.reading() as tx:
            present = moments.present(as_of, tx.group.zone)
            walk = Walk(
                entities.named_or_numbered(tx, start).key, hops, direction, predicates, present, limit
            )
            return traverse(GraphView(tx), self._scope.database.engines, walk)

    def cypher(self, query: str, parameters: Mapping[str, Any] | None = None) -> list[dict[str, Any]]:
        """Runs a query that only reads, in Neo4j, on the facts that the whole group may see."""
        return copies.run_cypher(self._scope, query, parameters or {})

    def reflections(self, about: str | None = None) -> list[Reflection]:
        with self._scope.reading() as tx:
            view = GraphView(tx)
            return reflect(view, reports.periods_about(view, about))

    def statements(self, limit: int = 50) -> list[Citation]:
        """The newest of the declarative sentences that sleep kept."""
        with self._scope.reading() as tx:
            return reports.stated(tx, max(limit, 0))

    def margin(self, episode_id: int) -> Margin:
        with self._scope.reading() as tx:
            return shown.margin(tx, episode_id)

    def annotate_message(self, message_id: int, note: str, *, author: str | None = None) -> Correction:
        """The note is shown beside the message. It is not searched, and no fact is drawn from it."""
        with self._scope.writing() as tx:
            made = correcting.annotate_message(tx, message_id, note, author)
        return self._shown(made)

    def reject(self, fact: Fact | int, *, note: str | None = None, author: str | None = None) -> Correction:
        """The fact was never true. What it displaced holds again, and a new message can still assert it."""
        return self._correct(Kind.REJECT, fact, note, author)

    def annotate(self, fact: Fact | int, note: str, *, author: str | None = None) -> Correction:
        if not note.strip():
            raise InputError("The note is empty: say something about the fact.")
        return self._correct(Kind.ANNOTATE, fact, note, author)

    def edit(
        self,
        fact: Fact | int,
        *,
        subject: str | None = None,
        object: str | None = None,  # noqa: A002  # as in `Fact`
        valid_at: moments.When | None = None,
        note: str | None = None,
        author: str | None = None,
    ) -> Correction:
        """Rejects the fact and states the right one, as a message in the channel that the fact came from."""
        with self._scope.writing() as tx:
            made, stated = correcting.edit(tx, fact, correcting.Edit(subject, object, valid_at), note, author)
        self._sleeper.catch_up([stated.episode_id])
        return self._shown(made)

    def merge(self, name: str, into: str, *, author: str | None = None) -> Correction:
        """The two names mean one entity, from now on and in the past."""
        with self._scope.writing() as tx:
            made = correcting.merge(tx, name, into, author)
        return self._shown(made)

    def split(self, name: str, *, author: str | None = None) -> Correction:
        """This name means an entity of its own, and not the one that it was taken for."""
        with self._scope.writing() as tx:
            made = correcting.split(tx, name, author)
        return self._shown(made)

    def unconfirmed(self) -> list[Unconfirmed]:
        """What agents said that would end a person's fact, and so has no effect yet. Oldest first."""
        with self._scope.reading() as tx:
            return unconfirmed.listed(GraphView(tx), moments.now())

    def confirm(self, message_id: int, *, note: str | None = None, author: str | None = None) -> Correction:
        """The agent was right: its message counts as a person's would, from when it was said."""
        return self._settle(Kind.CONFIRM, message_id, note, author)

    def decline(self, message_id: int, *, note: str | None = None, author: str | None = None) -> Correction:
        """The agent was wrong."""
        return self._settle(Kind.REJECT, message_id, note, author)

    def undo(self, correction: Correction | int) -> Correction:
        """The correction stays in the history, and no longer applies."""
        wanted = correction if isinstance(correction, int) else correction.id
        with self._scope.writing() as tx:
            made = correcting.undo(tx, wanted)
        return self._shown(made)

    def corrections(self) -> list[Correction]:
        """Oldest first."""
        with self._scope.reading() as tx:
            return shown.history(tx)

    def _correct(self, kind: Kind, fact: Fact | int, note: str | None, author: str | None) -> Correction:
        with self._scope.writing() as tx:
            made = correcting.judge_fact(tx, kind, fact, note, author)
        return self._shown(made)

    def _settle(self, kind: Kind, message_id: int, note: str | None, author: str | None) -> Correction:
        with self._scope.writing() as tx:
            made = correcting.judge_agent(tx, kind, message_id, note, author)
        return self._shown(made)

    def _shown(self, made: StoredCorrection) -> Correction:
        with self._scope.reading() as tx:
            return shown.to_reader(tx, made) or shown.correction(made, "")
