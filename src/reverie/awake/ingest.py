"""Stores a batch of drafts in one transaction: text, keywords and episodes. Vectors follow later."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from typing import Any

from reverie.awake.arrival import Arrival, arrive
from reverie.awake.bundle import rebundle
from reverie.awake.intake import Draft, forgotten_mark
from reverie.incoming import Channel, Origin
from reverie.language.passages import passages as cut
from reverie.language.terms import terms
from reverie.language.traits import traits
from reverie.moments import DAY
from reverie.store import assertions, directory, messages, passages, verdicts
from reverie.store.episodes import Lane, Place
from reverie.store.messages import Known
from reverie.store.passages import Passage
from reverie.store.schema import PASSAGE_BITS
from reverie.store.transaction import Transaction

_Key = tuple[str, str, str]


class Outcome(Enum):
    NEW = "new"
    EDITED = "edited"
    UNCHANGED = "unchanged"
    FORGOTTEN = "forgotten"
    REPEATED = "repeated"
    ID_TAKEN = "id taken"


def ingest(tx: Transaction, drafts: Sequence[Draft]) -> list[tuple[Draft, Outcome]]:
    outcomes = []
    for distinct in _rounds(drafts):
        batch = _Batch(tx)
        by_channel = defaultdict(list)
        for draft in distinct:
            by_channel[draft.channel].append(draft)
        for channel, in_channel in by_channel.items():
            outcomes += batch.store(channel, in_channel)
        batch.add_new(distinct)
        batch.index()
    return outcomes


def _rounds(drafts: Sequence[Draft]) -> list[list[Draft]]:
    """A key that repeats goes into a later round, where it meets its first use as a stored message."""
    rounds: defaultdict[int, list[Draft]] = defaultdict(list)
    uses: defaultdict[_Key, int] = defaultdict(int)
    for draft in drafts:
        key = _key(draft)
        rounds[uses[key]].append(draft)
        uses[key] += 1
    return list(rounds.values())


def _key(draft: Draft) -> _Key:
    return draft.channel.source, draft.channel.key, draft.source_id


def _is_another(old: Known, draft: Draft) -> bool:
    """A time without a zone is read differently once the group's zone has changed."""
    is_rezoned = draft.zoneless and draft.text == old.text and abs(draft.at - old.at) <= DAY
    return old.author_key != (draft.author and draft.author.key) or not (old.at == draft.at or is_rezoned)


class _Batch:
    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._touched: defaultdict[Lane, list[Place]] = defaultdict(list)
        self._passages: list[Passage] = []
        self._new: list[tuple[Arrival, list[Draft]]] = []

    def store(self, channel: Channel, drafts: list[Draft]) -> list[tuple[Draft, Outcome]]:
        drafts, forgotten = self._split_off_forgotten(drafts)
        outcomes = [(draft, Outcome.FORGOTTEN) for draft in forgotten]
        if drafts:
            place = arrive(self._tx, channel, drafts)
            for draft in drafts:
                old = place.known.get(draft.source_id)
                outcomes.append((draft, self._update(place.channel_id, old, draft) if old else Outcome.NEW))
            self._new.append((place, [draft for draft in drafts if draft.source_id not in place.known]))
        return outcomes

    def add_new(self, in_order: list[Draft]) -> None:
        """Ids settle equal times, so they follow the file from one channel to another."""
        new = {_key(draft) for _, drafts in self._new for draft in drafts}
        ids = {key: self._tx.group.new_id() for key in map(_key, in_order) if key in new}
        for place, drafts in self._new:
            self._add(place, drafts, ids)

    def index(self) -> None:
        passages.add(self._tx, sorted(self._passages))
        rebundle(self._tx, self._touched)

    def _split_off_forgotten(self, drafts: list[Draft]) -> tuple[list[Draft], list[Draft]]:
        def mark(draft: Draft) -> bytes:
            return forgotten_mark(self._tx.group, *_key(draft))

        if not (marks := messages.forgotten_among(self._tx, map(mark, drafts))):
            return drafts, []
        return [d for d in drafts if mark(d) not in marks], [d for d in drafts if mark(d) in marks]

    def _add(self, place: Arrival, drafts: list[Draft], ids: Mapping[_Key, int]) -> None:
        tx, channel, channel_id = self._tx, place.channel, place.channel_id
        authors = (draft.author for draft in drafts if draft.author)
        author_ids = directory.save_people(
            tx, channel.source, authors, public=not channel.private, renames=not place.is_late
        )
        threads = {draft.thread for draft in drafts if draft.thread}
        self._move_roots_into(threads, channel_id)
        threads |= messages.threads_among(
            tx, channel_id, (draft.source_id for draft in drafts if not draft.thread)
        )
        rows = []
        for draft in drafts:
            row: dict[str, Any] = draft._asdict()
            del row["channel"], row["author"], row["zoneless"], row["fingerprint"]
            row.update(
                id=ids[_key(draft)],
                channel_id=channel_id,
                author_id=draft.author and author_ids[draft.author.key],
                thread=draft.thread or (draft.source_id if draft.source_id in threads else ""),
            )
            rows.append(row)
            self._note(row["id"], Lane(channel_id, row["thread"]), draft)
        messages.add(tx, rows)

    def _move_roots_into(self, threads: set[str], channel_id: int) -> None:
        """A message becomes a thread's root when its first reply arrives."""
        roots = [root for root in messages.known(self._tx, channel_id, threads).values() if not root.thread]
        messages.amend(self._tx, {root.id: {"thread": root.source_id, "position": None} for root in roots})
        for root in roots:
            for thread in ("", root.source_id):
                self._touched[Lane(channel_id, thread)].append((root.at, root.id))

    def _update(self, channel_id: int, old: Known, draft: Draft) -> Outcome:
        tx = self._tx
        if _is_another(old, draft):
            return Outcome.ID_TAKEN
        if draft.url and not old.url:
            messages.amend(tx, {old.id: {"url": draft.url}})
        if draft.text == old.text and draft.edited_at > old.edited_at:  # edited, then edited back
            messages.amend(tx, {old.id: {"edited_at": draft.edited_at}})
        gains_relations = draft.claims and not old.claims
        if (draft.text == old.text and not gains_relations) or draft.edited_at < old.edited_at:
            return Outcome.UNCHANGED
        if draft.edited_at == old.edited_at and draft.text in messages.earlier_texts(tx, old.id):
            return Outcome.UNCHANGED
        messages.keep_revision(tx, old)
        passages.remove(tx, [old.id])
        assertions.retract(tx, old.id)
        verdicts.retract(tx, [old.id])
        messages.amend(
            tx, {old.id: {"text": draft.text, "edited_at": draft.edited_at, "claims": draft.claims}}
        )
        self._note(old.id, Lane(channel_id, old.thread), draft)
        return Outcome.EDITED

    def _note(self, message_id: int, lane: Lane, draft: Draft) -> None:
        self._touched[lane].append((draft.at, message_id))
        self._passages += passages_of(message_id, draft.text, draft.origin)


def passages_of(message_id: int, text: str, origin: str) -> Iterator[Passage]:
    if origin == Origin.RECALLED:
        return  # memory never feeds on itself
    for number, (start, stop) in enumerate(cut(text)):
        found = terms(text[start:stop])
        kind = traits(text[start:stop], set(found))
        yield Passage((message_id << PASSAGE_BITS) + number, start, stop, kind, f" {' '.join(found)} ")
