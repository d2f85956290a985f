"""Follows a note to its new place. Its key comes from its path, so only its text can say that it moved."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from reverie.awake.intake import Draft
from reverie.awake.selection import key_in_source
from reverie.store import directory, fingerprints, messages
from reverie.store.fingerprints import Holder, Section
from reverie.store.transaction import Transaction

_ALIKE = 0.5  # of the new note's sections, and of its characters
_BOILERPLATE = 50  # a section that more notes hold points to none of them
_CANDIDATES = 5

_Pairs = list[tuple[Section, Draft]]


def follow(tx: Transaction, note: Sequence[Draft], holders: Mapping[bytes, list[Holder]]) -> bool:
    """Gives a stored note this one's keys, if this one holds all of it. Returns whether it did.

    Notes from one template differ in a section or two, so a note that changed on the way counts as another.
    """
    channel = note[0].channel
    candidates = Counter(
        holder.channel_id
        for draft in note
        if len(held := holders.get(draft.fingerprint, ())) <= _BOILERPLATE
        for holder in held
        if key_in_source(holder.channel_key) not in channel.files_seen
    )
    if not candidates or directory.find_channel(tx, channel):
        return False
    for channel_id, _ in candidates.most_common(_CANDIDATES):
        stored = fingerprints.sections(tx, channel_id)
        pairs = _paired(stored, note)
        if len(pairs) == len(stored) and _likeness(note, pairs) >= _ALIKE and not _is_outdated(tx, pairs):
            fingerprints.refile(tx, channel_id, channel.key)
            _rekey(tx, stored, pairs)
            return True
    return False


def _paired(stored: Sequence[Section], note: Sequence[Draft]) -> _Pairs:
    waiting = defaultdict(list)
    for draft in note:
        waiting[draft.fingerprint, draft.at, draft.author and draft.author.key].append(draft)
    pairs = []
    for section in stored:
        queues = (waiting[mark, section.at, section.author_key] for mark in sorted(section.marks))
        if same := next(filter(None, queues), None):
            pairs.append((section, same.pop(0)))
    return pairs


def _likeness(note: Sequence[Draft], pairs: _Pairs) -> float:
    shared = sum(len(draft.text) for _, draft in pairs)
    return min(len(pairs) / len(note), shared / sum(len(draft.text) for draft in note))


def _is_outdated(tx: Transaction, pairs: _Pairs) -> bool:
    """A blank template says what a note that was filled in said before."""
    return any(draft.text in messages.earlier_texts(tx, section.id) for section, draft in pairs)


def _rekey(tx: Transaction, stored: Sequence[Section], pairs: _Pairs) -> None:
    """A note that has been here before still has some of these keys."""
    ids, threads = {each.source_id for each in stored}, {each.thread for each in stored}
    new_ids = {section.id: draft.source_id for section, draft in pairs if draft.source_id not in ids}
    new_threads = {section.thread: draft.thread for section, draft in pairs if draft.thread not in threads}
    rekeyed = {
        each.id: {
            "source_id": new_ids.get(each.id, each.source_id),
            "thread": new_threads.get(each.thread, each.thread),
        }
        for each in stored
    }
    messages.amend(tx, rekeyed)
