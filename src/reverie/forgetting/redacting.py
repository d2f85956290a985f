"""Takes words out of one message for good, and keeps the rest."""

import re

from reverie import moments
from reverie.awake import notes
from reverie.awake.ingest import ingest
from reverie.awake.intake import Draft
from reverie.errors import InputError
from reverie.forgetting import erasing, experience
from reverie.forgetting.scrubbing import scrub
from reverie.incoming import Person
from reverie.records import StoredMessage
from reverie.store import audit, chats, erasure, messages, skills, statements, verdicts
from reverie.store.erasure import Doomed
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction

MARK = "[redacted]"


def redact(scope: Scope, message_id: int, words: str) -> StoredMessage:
    with scope.writing() as tx:
        said = messages.required(tx, message_id)
        if not words.strip() or words.strip().lower() not in said.text.lower():
            raise InputError(f"The message {message_id} does not hold those words: copy them from its text.")
        audit.note(tx, "message.redact", message_id)
        text = re.sub(re.escape(words.strip()), MARK, said.text, flags=re.IGNORECASE)
        _replace(tx.unrestricted(), said, text)
        redacted = messages.by_id(tx, [message_id])[message_id]
    scrub(scope)
    return redacted


def _replace(tx: Transaction, said: StoredMessage, text: str) -> None:
    ids = {said.id}
    [place] = erasure.messages_where(tx, "id", ids)
    experience.erase(tx, experience.asked_for_by(tx, [place]))
    repeating = chats.erase_derived(tx, ids)
    statements.remove(tx, ids)
    skills.erase_derived(tx, ids)
    judged_in = verdicts.retract(tx, ids)
    ingest(tx, [_as_an_edit(tx, said, place, text)])
    messages.remove_revisions(tx, ids)
    messages.forget_copies(tx, ids)
    erasing.extract_again(tx, {place.channel_id, *judged_in})
    erasing.erase_messages(tx, repeating)  # which also drops what has lost its grounds


def _as_an_edit(tx: Transaction, said: StoredMessage, place: Doomed, text: str) -> Draft:
    """Being the latest edit, it holds when the export is imported again."""
    known = messages.known(tx, place.channel_id, [said.source_id])[said.source_id]
    return Draft(
        channel=notes.channel_of(tx, [said.id]),
        source_id=said.source_id,
        author=None if known.author_key is None else Person(known.author_key, said.author or ""),
        at=known.at,
        edited_at=max(moments.now(), known.edited_at + 1),
        thread=known.thread,
        origin=said.origin,
        url=None,
        reactions=0,
        files=0,
        claims=None,
        text=text,
    )
