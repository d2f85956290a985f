"""`memory.graph`: look at entities, define types, and correct what sleep found."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from reverie import moments
from reverie.assertions import ALIAS, FINISHED
from reverie.awake import notes
from reverie.errors import InputError, NotFoundError
from reverie.graph import entities, reports, unconfirmed
from reverie.graph.names import Family, read_name
from reverie.graph.neighbourhood import Neighbourhood, neighbourhood
from reverie.graph.periods import Period
from reverie.graph.reflections import reflect
from reverie.graph.traversal import Direction, Step, Walk, traverse
from reverie.graph.view import GraphView
from reverie.incoming import Channel, Relation
from reverie.ontology import DEFAULT_ONTOLOGY, Ontology, Predicate, TypeDef
from reverie.records import Citation, Correction, Entity, Fact, Margin, Reflection, Unconfirmed
from reverie.sleep import copies
from reverie.sleep.cycle import Sleeper
from reverie.store import assertions, audit, corrections, episodes, mentions, messages
from reverie.store.corrections import Kind, StoredCorrection
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction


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
            current = episodes.current_id(tx, episode_id)
            said = {message.id for message in messages.in_episodes(tx, [current] if current else [])}
            view = GraphView(tx)
            facts = view.facts(view.around(assertions.citing(tx, said)), moments.now())
            margin = Margin(facts, {})
            for made in filter(_is_about_a_message, corrections.history(tx)):
                if made.note and not made.undone_at and made.message_ids[0] in said:
                    margin.notes.setdefault(made.message_ids[0], []).append(made.note)
            return margin

    def annotate_message(self, message_id: int, note: str, *, author: str | None = None) -> Correction:
        """The note is shown beside the message. It is not searched, and no fact is drawn from it."""
        if not note.strip():
            raise InputError("The note is empty: say something about the message.")
        with self._scope.writing() as tx:
            if message_id not in tx.group.ids or not messages.by_id(tx, [message_id]):
                raise NotFoundError(f"There is no message {message_id}: take an id from a citation or a hit.")
            made = _record(tx, Kind.ANNOTATE, [], [message_id], note, author)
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
        if (subject, object, valid_at) == (None, None, None):
            raise InputError("The edit changes nothing: give a subject, an object or a start.")
        with self._scope.writing() as tx:
            period = _period(tx, fact)
            start = period.start if valid_at is None else moments.start_of(valid_at, tx.group.zone)
            cited = GraphView(tx).load_messages(period.claims)
            channel = notes.channel_of(tx, cited.keys())
            relation = Relation(
                subject or period.subject.name,
                period.predicate,
                object or period.object.name,
                reason=_reason_known_in(tx, channel, period),
                at=moments.to_datetime(start),
            )
            said = notes.stating(relation, channel, notes.author_called(tx, author, channel))
            if period.ended_by and period.ended_by.ends and start < period.end:  # that names the old sides
                ending = replace(relation, ends=True, reason=None, at=moments.to_datetime(period.end))
                said.relations += (ending,)
            stated = notes.store_note(tx, said)
            made = _record(tx, Kind.EDIT, _signatures(period), list(cited), note, author, stated.id)
        self._sleeper.catch_up([stated.episode_id])
        return self._shown(made)

    def merge(self, name: str, into: str, *, author: str | None = None) -> Correction:
        """The two names mean one entity, from now on and in the past."""
        with self._scope.writing() as tx:
            one, other = entities.only(tx, name), entities.only(tx, into)
            if one.key == other.key or Family.of_key(one.key) is not Family.of_key(other.key):
                raise InputError(f"{name!r} and {into!r} cannot be merged: name two people, or two things.")
            made = _record(tx, Kind.MERGE, [one.key, other.key], [], None, author)
            self._resolve_again(tx, made)
        return self._shown(made)

    def split(self, name: str, *, author: str | None = None) -> Correction:
        """This name means an entity of its own, and not the one that it was taken for."""
        with self._scope.writing() as tx:
            key = read_name(tx.group.redact(name), Family.of_key(entities.only(tx, name).key)).key
            made = _record(tx, Kind.SPLIT, [key], [], None, author)
            self._resolve_again(tx, made)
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
            made = next((each for each in corrections.history(tx) if each.id == wanted), None)
            if not (made and _as_seen(tx, made)):
                raise NotFoundError(f"There is no correction {wanted}: `reverie correct history` lists them.")
            made = made._replace(undone_at=made.undone_at or moments.now())
            corrections.save(tx, made)
            audit.note(tx, "correction.undo", made.id)
            if made.kind in (Kind.MERGE, Kind.SPLIT):
                self._resolve_again(tx, made)
        return self._shown(made)

    def corrections(self) -> list[Correction]:
        """Oldest first."""
        with self._scope.reading() as tx:
            return [seen for made in corrections.history(tx) if (seen := _as_seen(tx, made))]

    def _correct(self, kind: Kind, fact: Fact | int, note: str | None, author: str | None) -> Correction:
        with self._scope.writing() as tx:
            period = _period(tx, fact)
            cited = sorted({span.message_id for claim in period.claims for span in claim.spans})
            made = _record(tx, kind, _signatures(period), cited, note, author)
        return self._shown(made)

    def _settle(self, kind: Kind, message_id: int, note: str | None, author: str | None) -> Correction:
        with self._scope.writing() as tx:
            signatures = [claim.signature for claim in unconfirmed.claims_of(GraphView(tx), message_id)]
            made = _record(tx, kind, signatures, [message_id], note, author)
        return self._shown(made)

    def _resolve_again(self, tx: Transaction, made: StoredCorrection) -> None:
        everything = tx.unrestricted()
        keys = {use.key for use in mentions.occurrences(everything, "entity", made.targets)}
        self._sleeper.consolidator.names(everything, keys | set(made.targets))

    def _shown(self, made: StoredCorrection) -> Correction:
        with self._scope.reading() as tx:
            return _as_seen(tx, made) or _public(made, "")


def _period(tx: Transaction, fact: Fact | int) -> Period:
    fact_id = fact if isinstance(fact, int) else fact.id
    for period in GraphView(tx).around(assertions.by_id(tx, [fact_id])):
        if period.claims[0].id == fact_id and period.predicate != FINISHED:
            return period
    raise NotFoundError(f"There is no fact {fact_id}: `reverie facts --history` lists them with their ids.")


def _reason_known_in(tx: Transaction, channel: Channel, period: Period) -> str | None:
    """An edit repeats the reason, and must not carry it out of a private channel."""
    for claim in (each for each in period.claims if each.reason):
        given_in = notes.channel_of(tx, [claim.spans[-1].message_id])
        if not given_in.private or (given_in.source, given_in.key) == (channel.source, channel.key):
            return claim.reason
    return None


def _signatures(period: Period) -> list[str]:
    return [claim.signature for claim in period.claims]


def _record(
    tx: Transaction,
    kind: Kind,
    targets: list[str],
    message_ids: list[int],
    note: str | None,
    author: str | None,
    replacement_id: int | None = None,
) -> StoredCorrection:
    by, saying = author and tx.group.redact(author), note and tx.group.redact(note)
    made = StoredCorrection(
        tx.group.new_id(), kind, by, moments.now(), None, saying, targets, message_ids, replacement_id
    )
    corrections.save(tx, made)
    audit.note(tx, f"correction.{kind}", made.id, author=author)
    return made


def _is_about_a_message(made: StoredCorrection) -> bool:
    return made.kind == Kind.ANNOTATE and not made.targets and bool(made.message_ids)


def _as_seen(tx: Transaction, made: StoredCorrection) -> Correction | None:
    """None if the reader may not see what was corrected."""
    if made.kind in (Kind.MERGE, Kind.SPLIT):
        names = [entities.spelling_of(tx, key) for key in made.targets]
        return _public(made, " into ".join(filter(None, names))) if all(names) else None
    if _is_about_a_message(made):
        message = messages.by_id(tx, made.message_ids).get(made.message_ids[0])
        return _public(made, f"a message in {message.channel}") if message else None
    claims = [claim for claim in assertions.citing(tx, made.message_ids) if claim.signature in made.targets]
    if not claims:
        return None if tx.hidden_channels else _public(made, "a fact that is no longer asserted")
    subject, object_ = (side.name if side else "" for side in (claims[0].subject, claims[0].object))
    return _public(made, f"{subject} {claims[0].predicate} {object_}")


def _public(made: StoredCorrection, about: str) -> Correction:
    at, undone_at = moments.to_datetime(made.at), moments.to_datetime(made.undone_at)
    return Correction(made.id, made.kind, about, made.note, made.author, at, undone_at)
