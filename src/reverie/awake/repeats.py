"""Knows a message by its fingerprint when a source files it anew: in a fork, or in a note that moved."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from reverie.awake import moving
from reverie.awake.calls import Call, StoreCalls
from reverie.awake.ingest import Outcome, ingest
from reverie.awake.intake import Draft
from reverie.incoming import Skipped
from reverie.store import directory, fingerprints, messages
from reverie.store.fingerprints import Holder
from reverie.store.transaction import Transaction

_Outcomes = list[tuple[Draft, Outcome]]


def ingest_once(tx: Transaction, drafts: Sequence[Draft]) -> _Outcomes:
    """Like `ingest`, but leaves out what is stored, or was forgotten, under another key."""
    if not (marks := {draft.fingerprint for draft in drafts if draft.fingerprint}):
        return ingest(tx, drafts)
    holders, forgotten = fingerprints.holders(tx, marks), messages.forgotten_among(tx, marks)
    moved = [moving.follow(tx, note, holders) for note in _notes(drafts, forgotten - holders.keys())]
    if any(moved):
        holders = fingerprints.holders(tx, marks)
    places = {mark: {(each.channel_key, each.source_id) for each in held} for mark, held in holders.items()}
    wanted, left_out = [], []
    for draft in drafts:
        mark, place = draft.fingerprint, (draft.channel.key, draft.source_id)
        if not mark or place in places.get(mark, ()):
            wanted.append(draft)
        elif mark in forgotten:
            left_out.append((draft, Outcome.FORGOTTEN))
        elif mark in places and not draft.channel.files_seen:  # two notes may well say the same
            left_out.append((draft, Outcome.REPEATED))
        else:
            wanted.append(draft)
            places.setdefault(mark, set()).add(place)
    outcomes = ingest(tx, wanted)
    _keep_fingerprints(tx, outcomes)
    return outcomes + left_out


def store_calls_once(tx: Transaction, calls: Sequence[Call], store: StoreCalls) -> list[Outcome | Skipped]:
    """A call is filed with the stored copy of its request, and is forgotten with it."""
    marks = [call.request.fingerprint if call.request else b"" for call in calls]
    holders = fingerprints.holders(tx, marks)
    forgotten = messages.forgotten_among(tx, set(marks)) - holders.keys()
    wanted = [_filed(call, holders) for call, mark in zip(calls, marks, strict=True) if mark not in forgotten]
    outcomes = iter(store(tx, wanted))
    return [Outcome.FORGOTTEN if mark in forgotten else next(outcomes) for mark in marks]


def _notes(drafts: Sequence[Draft], gone: set[bytes]) -> Iterator[list[Draft]]:
    sections = (draft for draft in drafts if draft.channel.files_seen and draft.fingerprint not in gone)
    return (list(note) for _, note in groupby(sections, lambda draft: draft.channel.key))


def _keep_fingerprints(tx: Transaction, outcomes: _Outcomes) -> None:
    """Also of what was stored or forgotten without one."""
    messages.mark_forgotten(
        tx, {draft.fingerprint for draft, fate in outcomes if draft.fingerprint and fate is Outcome.FORGOTTEN}
    )
    stored = defaultdict(list)
    for draft, fate in outcomes:
        if draft.fingerprint and fate not in (Outcome.FORGOTTEN, Outcome.ID_TAKEN):
            stored[draft.channel.source, draft.channel.key].append(draft)
    pairs = []
    for drafts in stored.values():
        channel = directory.find_channel(tx, drafts[0].channel)
        assert channel  # it was saved with its messages
        known = messages.known(tx, channel.id, (draft.source_id for draft in drafts))
        pairs += [(known[draft.source_id].id, draft.fingerprint) for draft in drafts]
    fingerprints.add(tx, pairs)


def _filed(call: Call, holders: Mapping[bytes, list[Holder]]) -> Call:
    if not (call.request and (held := holders.get(call.request.fingerprint))):
        return call
    channel = replace(call.channel, key=held[0].channel_key, name=held[0].channel_name)
    return Call(call.record, channel, call.request._replace(channel=channel, source_id=held[0].source_id))
