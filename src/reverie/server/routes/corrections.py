"""Correcting, redacting and forgetting, and the log of it."""

from fastapi import APIRouter

from reverie.records import AuditEntry, Correction, ForgetReport, StoredMessage, Unconfirmed
from reverie.server.services import Reading, Reviewing, Who, Writing
from reverie.server.shapes import Body, Id, Line, Name, Page, Paging, Text, When

router = APIRouter(tags=["corrections"])


class Remark(Body):
    note: Line | None = None


class Annotation(Body):
    note: Line


class FactEdit(Remark):
    subject: Name | None = None
    object: Name | None = None
    valid_at: When | None = None


class Split(Body):
    name: Name


class Merge(Split):
    into: Name


class Redaction(Body):
    """`words` is a part of the message's text."""

    words: Text


class Forgetting(Body):
    """The messages that match all that is given, or else the whole `group`, which only the owner may."""

    source_id: Name | None = None
    episode: Id | None = None
    channel: Name | None = None
    author: Name | None = None
    group: bool = False
    dry_run: bool = False


@router.get("/corrections")
def list_corrections(memory: Reading, paging: Paging) -> Page[Correction]:
    """Newest first."""
    return paging.of(memory.graph.corrections()[::-1])


@router.post("/corrections/{correction_id}/undo")
def undo_correction(memory: Reviewing, correction_id: Id) -> Correction:
    return memory.graph.undo(correction_id)


@router.post("/facts/{fact_id}/annotate")
def annotate_fact(memory: Writing, caller: Who, fact_id: Id, body: Annotation) -> Correction:
    return memory.graph.annotate(fact_id, body.note, author=caller.person)


@router.post("/facts/{fact_id}/reject")
def reject_fact(memory: Reviewing, caller: Who, fact_id: Id, body: Remark) -> Correction:
    """The fact was never true. What it displaced holds again."""
    return memory.graph.reject(fact_id, note=body.note, author=caller.person)


@router.post("/facts/{fact_id}/edit")
def edit_fact(memory: Reviewing, caller: Who, fact_id: Id, body: FactEdit) -> Correction:
    """Rejects the fact and states the right one."""
    return memory.graph.edit(fact_id, **body.model_dump(), author=caller.person)


@router.post("/corrections/merge")
def merge_entities(memory: Reviewing, caller: Who, body: Merge) -> Correction:
    """The two names mean one entity."""
    return memory.graph.merge(body.name, body.into, author=caller.person)


@router.post("/corrections/split")
def split_entity(memory: Reviewing, caller: Who, body: Split) -> Correction:
    """The name means an entity of its own."""
    return memory.graph.split(body.name, author=caller.person)


@router.get("/unconfirmed")
def list_unconfirmed(memory: Reading, paging: Paging) -> Page[Unconfirmed]:
    """What agents said that would end a person's fact, and so waits for a person."""
    return paging.of(memory.graph.unconfirmed())


@router.post("/unconfirmed/{message_id}/confirm")
def confirm_message(memory: Reviewing, caller: Who, message_id: Id, body: Remark) -> Correction:
    return memory.graph.confirm(message_id, note=body.note, author=caller.person)


@router.post("/unconfirmed/{message_id}/decline")
def decline_message(memory: Reviewing, caller: Who, message_id: Id, body: Remark) -> Correction:
    return memory.graph.decline(message_id, note=body.note, author=caller.person)


@router.post("/messages/{message_id}/annotate")
def annotate_message(memory: Writing, caller: Who, message_id: Id, body: Annotation) -> Correction:
    return memory.graph.annotate_message(message_id, body.note, author=caller.person)


@router.post("/messages/{message_id}/redact")
def redact_message(memory: Reviewing, message_id: Id, body: Redaction) -> StoredMessage:
    """Takes words out of one message for good, with what was derived from them."""
    return memory.redact(message_id, body.words)


@router.post("/forget")
def forget(memory: Reviewing, body: Forgetting) -> ForgetReport:
    """Removes messages for good, with all that came of them. A `dry_run` only counts."""
    return memory.forget(**body.model_dump())


@router.get("/audit")
def list_audit_entries(memory: Reviewing, paging: Paging) -> Page[AuditEntry]:
    """Approvals, corrections and forgetting, newest first."""
    return paging.fetch(memory.audit)
