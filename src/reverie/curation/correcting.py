"""Records what a person says about a fact, a name or a message."""

from dataclasses import replace
from typing import NamedTuple

from reverie import moments
from reverie.assertions import FINISHED
from reverie.awake import notes
from reverie.curation import shown
from reverie.errors import InputError, NotFoundError
from reverie.graph import entities, unconfirmed
from reverie.graph.names import Family, read_name
from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.incoming import Channel, Relation
from reverie.records import Fact, StoredMessage
from reverie.sleep import consolidate
from reverie.store import assertions, audit, corrections, mentions, messages
from reverie.store.corrections import Kind, StoredCorrection
from reverie.store.transaction import Transaction


class Edit(NamedTuple):
    """What is None stays as it was."""

    subject: str | None
    object: str | None
    valid_at: moments.When | None


def judge_fact(
    tx: Transaction, kind: Kind, fact: Fact | int, note: str | None, author: str | None
) -> StoredCorrection:
    period = _period(tx, fact)
    cited = sorted({span.message_id for claim in period.claims for span in claim.spans})
    return _record(tx, kind, _signatures(period), cited, note, author)


def judge_agent(
    tx: Transaction, kind: Kind, message_id: int, note: str | None, author: str | None
) -> StoredCorrection:
    signatures = [claim.signature for claim in unconfirmed.claims_of(GraphView(tx), message_id)]
    return _record(tx, kind, signatures, [message_id], note, author)


def annotate_message(tx: Transaction, message_id: int, note: str, author: str | None) -> StoredCorrection:
    if not note.strip():
        raise InputError("The note is empty: say something about the message.")
    return _record(tx, Kind.ANNOTATE, [], [messages.required(tx, message_id).id], note, author)


def edit(
    tx: Transaction, fact: Fact | int, new: Edit, note: str | None, author: str | None
) -> tuple[StoredCorrection, StoredMessage]:
    """Also returns the message that states the right fact, which has yet to be slept on."""
    if new == Edit(None, None, None):
        raise InputError("The edit changes nothing: give a subject, an object or a start.")
    period = _period(tx, fact)
    start = period.start if new.valid_at is None else moments.start_of(new.valid_at, tx.group.zone)
    cited = GraphView(tx).load_messages(period.claims)
    channel = notes.channel_of(tx, cited.keys())
    relation = Relation(
        new.subject or period.subject.name,
        period.predicate,
        new.object or period.object.name,
        reason=_reason_known_in(tx, channel, period),
        at=moments.to_datetime(start),
    )
    said = notes.stating(relation, channel, notes.author_called(tx, author, channel))
    if period.ended_by and period.ended_by.ends and start < period.end:  # that names the old sides
        said.relations += (replace(relation, ends=True, reason=None, at=moments.to_datetime(period.end)),)
    stated = notes.store_note(tx, said)
    return _record(tx, Kind.EDIT, _signatures(period), list(cited), note, author, stated.id), stated


def merge(tx: Transaction, name: str, into: str, author: str | None) -> StoredCorrection:
    one, other = entities.only(tx, name), entities.only(tx, into)
    if one.key == other.key or Family.of_key(one.key) is not Family.of_key(other.key):
        raise InputError(f"{name!r} and {into!r} cannot be merged: name two people, or two things.")
    made = _record(tx, Kind.MERGE, [one.key, other.key], [], None, author)
    _resolve_again(tx, made)
    return made


def split(tx: Transaction, name: str, author: str | None) -> StoredCorrection:
    key = read_name(tx.group.redact(name), Family.of_key(entities.only(tx, name).key)).key
    made = _record(tx, Kind.SPLIT, [key], [], None, author)
    _resolve_again(tx, made)
    return made


def undo(tx: Transaction, correction_id: int) -> StoredCorrection:
    made = next((each for each in corrections.history(tx) if each.id == correction_id), None)
    if not (made and shown.to_reader(tx, made)):
        raise NotFoundError(f"There is no correction {correction_id}: `reverie correct history` lists them.")
    made = made._replace(undone_at=made.undone_at or moments.now())
    corrections.save(tx, made)
    audit.note(tx, "correction.undo", made.id)
    if made.kind in (Kind.MERGE, Kind.SPLIT):
        _resolve_again(tx, made)
    return made


def _resolve_again(tx: Transaction, made: StoredCorrection) -> None:
    everything = tx.unrestricted()
    keys = {use.key for use in mentions.occurrences(everything, "entity", made.targets)}
    consolidate.names(everything, keys | set(made.targets))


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
