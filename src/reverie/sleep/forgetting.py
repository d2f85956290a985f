"""Forgetting: hides messages and all that was derived in one transaction, then scrubs the bytes."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from reverie.assertions import FINISHED
from reverie.awake.bundle import rebundle
from reverie.awake.intake import forgotten_mark, member_mark
from reverie.errors import InputError, NotFoundError, StoreError
from reverie.graph.names import Family, read_name
from reverie.graph.view import GraphView
from reverie.incoming import Deletion
from reverie.language.text import storable
from reverie.records import ForgetReport
from reverie.sleep import copies, enrichment, findings, forgetting_experience
from reverie.sleep.consolidate import Consolidator
from reverie.store import (
    assertions,
    audit,
    changes,
    chats,
    corrections,
    directory,
    episodes,
    erasure,
    keywords,
    mentions,
    messages,
    nodes,
    passages,
    retrievals,
    skills,
    statements,
    verdicts,
)
from reverie.store.changes import Consumer
from reverie.store.corrections import Kind, StoredCorrection
from reverie.store.episodes import Lane
from reverie.store.erasure import Doomed
from reverie.store.experience import partition
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction, chunks


class _UnscrubbedError(StoreError):
    for_strangers = "What was forgotten is hidden, but stays on disk until `reverie sleep` can run."


@dataclass(frozen=True)
class Target:
    """The messages that match all that is given."""

    source_id: str | None = None
    episode: int | None = None
    channel: str | None = None
    author: str | None = None

    def __str__(self) -> str:
        return " and ".join(f"{name} {value!r}" for name, value in vars(self).items() if value is not None)

    def require_one_choice(self, *, whole_group: bool) -> None:
        if (self == Target()) != (whole_group is True):
            raise InputError(
                "Say what to forget: a source id, episode, channel or author, or else the whole group."
            )


def forget(
    scope: Scope,
    consolidator: Consolidator,
    target: Target,
    store_pending: Callable[[Transaction, Target], None],
    *,
    dry_run: bool,
) -> ForgetReport:
    """`store_pending` brings in the target's messages that are still on their way to memory."""
    try:
        return _hide(scope, consolidator, target, store_pending, dry_run=dry_run)
    finally:
        if not dry_run:
            scrub(scope)  # a second try, after a crash or a full disk, finds no message but owes this


def _hide(
    scope: Scope,
    consolidator: Consolidator,
    target: Target,
    store_pending: Callable[[Transaction, Target], None],
    *,
    dry_run: bool,
) -> ForgetReport:
    with scope.rehearsing() if dry_run else scope.writing() as tx:
        store_pending(tx, target)
        authors = None if target.author is None else _accounts(tx, target.author)
        doomed = _select(tx, target, authors)
        within = None if target.channel is None else _channel(tx, target.channel)
        whole = within if within and target == Target(channel=target.channel) else ()
        experience = forgetting_experience.tied_to(tx, doomed, whole)
        if target.author and target == Target(channel=target.channel, author=target.author):
            experience |= forgetting_experience.recorded_by(tx, target.author, within)
        if not (doomed or experience):
            raise NotFoundError(f"No message has {target}: `reverie search --json` shows what there is.")
        view = GraphView(tx)
        ids = {message.id for message in doomed}
        citing = sum(
            any(span.message_id in ids for claim in period.claims for span in claim.spans)
            for period in view.around(assertions.citing(tx, ids))
            if period.predicate != FINISHED
        )
        if not dry_run:
            audit.note(tx, "messages.forget", count=len(doomed))
            if authors and target == Target(author=target.author):
                _end_memberships(tx, authors)
            forgetting_experience.erase(tx, experience)
            _erase(tx.unrestricted(), consolidator, doomed)
            erasure.remove_if_silent(tx, whole, ())
    episode_ids = {message.episode_id for message in doomed}
    return ForgetReport(len(doomed), len(episode_ids), citing, dry_run, len(experience))


def forget_group(scope: Scope, *, dry_run: bool) -> ForgetReport:
    if scope.reader is not None:
        raise InputError("A reader cannot forget the whole group: open the store without one.")
    with scope.reading() if dry_run else scope.writing() as tx:
        totals, view = messages.totals(tx), GraphView(tx)
        facts = [period for period in view.everything() if period.predicate != FINISHED]
        experience = forgetting_experience.everything(tx)
        report = ForgetReport(totals.messages, totals.episodes, len(facts), dry_run, len(experience))
        if not dry_run:
            audit.note(tx, "group.forget", count=totals.messages)
            erasure.clear_group(tx)
            with partition.writing(tx) as recorded:
                erasure.clear_group(recorded)
            tx.group.secret = secrets.token_bytes(32)
            changes.record(tx, [Consumer.SCRUB], {0: 0})
    if not dry_run:
        scrub(scope)
    return report


def carry_out(scope: Scope, consolidator: Consolidator, deletions: Sequence[Deletion]) -> int:
    """Forgets what a source says was deleted there, and returns how many of those were stored."""
    if not deletions:
        return 0
    with scope.writing() as own:
        tx = own.unrestricted()
        closed = {
            (each.source, each.key) for each in directory.all_channels(tx) if each.id in own.hidden_channels
        }
        keys = {(each.channel.source, each.channel.key, each.source_id) for each in deletions}
        keys = {key for key in keys if key[:2] not in closed}
        stored = erasure.messages_where(tx, "source_id", {each.source_id for each in deletions})
        doomed = [
            message for message in stored if (message.source, message.channel_key, message.source_id) in keys
        ]
        messages.mark_forgotten(tx, (forgotten_mark(tx.group, *key) for key in keys))  # for an older export
        if doomed:
            audit.note(tx, "messages.deleted_at_source", count=len(doomed))
            _erase(tx, consolidator, doomed)
    scrub(scope)
    return len(doomed)


def withdraw_private_names(scope: Scope, consolidator: Consolidator) -> None:
    """Outsiders must not go on seeing, until the next sleep, names from a channel that has turned private."""
    with scope.whole_group().writing() as tx:
        waiting = changes.waiting(tx, Consumer.NAMES)
        if directory.channels_among(tx, [change.item_id for change in waiting]):
            extract_again(tx, consolidator, [channel.id for channel in directory.all_channels(tx)])
            consolidator.directory_changes(tx, changes.settle(tx, Consumer.NAMES, waiting))


def erase_messages(tx: Transaction, consolidator: Consolidator, ids: Collection[int]) -> None:
    """Leaves a scrub owed."""
    everything = tx.unrestricted()
    _erase(everything, consolidator, erasure.messages_where(everything, "id", ids))


def scrub(scope: Scope) -> None:
    """Does nothing unless a scrub is owed, as it still is after a crash."""
    with scope.reading() as tx:
        owed = changes.waiting(tx, Consumer.SCRUB)
    if owed:
        copies.catch_up(scope)
        try:
            with scope.writing() as tx:
                keywords.purge(tx)
            scope.database.scrub()
        except StoreError as error:
            raise _UnscrubbedError(f"{_UnscrubbedError.for_strangers} {error}") from error
        with scope.writing() as tx:
            changes.settle(tx, Consumer.SCRUB, owed)


def _accounts(tx: Transaction, name: str) -> set[int]:
    redacted = tx.group.redact(name)  # an author may have been an e-mail address
    accounts = [person for person in directory.people_seen(tx) if person.answers_to(redacted)]
    if len({person.source for person in accounts}) < len(accounts) or len({p.name for p in accounts}) > 1:
        listing = ", ".join(f"{person.name} ({person.source}/{person.key})" for person in accounts)
        raise InputError(f"{name!r} could be {listing}: give the id in brackets.")
    return {person.id for person in accounts}


def _end_memberships(tx: Transaction, person_ids: Collection[int]) -> None:
    erasure.end_memberships(tx, person_ids)
    leaving = (person for person in directory.all_people(tx) if person.id in person_ids)
    messages.mark_forgotten(tx, (member_mark(tx.group, person.source, person.key) for person in leaving))


def _select(tx: Transaction, target: Target, authors: set[int] | None) -> list[Doomed]:
    criteria: dict[str, Collection[int | str]] = {}
    if target.source_id is not None:
        criteria["source_id"] = {storable(target.source_id)}
    if target.episode is not None:
        criteria["episode_id"] = {episodes.current_id(tx, target.episode) or 0}
    if target.channel is not None:
        criteria["channel_id"] = _channel(tx, target.channel)
    if authors is not None:
        criteria["author_id"] = authors
    found = erasure.messages_where(tx, *next(iter(criteria.items())))
    doomed = [
        each for each in found if all(getattr(each, column) in among for column, among in criteria.items())
    ]
    if target.source_id is not None and doomed[1:]:
        listing = ", ".join(f"{each.source}/{each.channel_key}" for each in doomed)
        raise InputError(f"Messages in {listing} all have the id {target.source_id!r}: name the channel too.")
    return doomed


def _channel(tx: Transaction, name: str) -> set[int]:
    named = [channel for channel in directory.all_channels(tx) if channel.answers_to(name)]
    if named[1:]:
        listing = " or ".join(f"{channel.source}/{channel.key}" for channel in named)
        raise InputError(f"Several channels are called {name!r}: give {listing}.")
    return {channel.id for channel in named}


def _erase(tx: Transaction, consolidator: Consolidator, doomed: Sequence[Doomed]) -> None:
    repeating = chats.erase_derived(tx, {message.id for message in doomed})
    doomed = [*doomed, *erasure.messages_where(tx, "id", repeating)]
    ids = {message.id for message in doomed}
    episode_ids = {message.episode_id for message in doomed}
    channel_ids = {message.channel_id for message in doomed}
    marks = (forgotten_mark(tx.group, each.source, each.channel_key, each.source_id) for each in doomed)
    messages.mark_forgotten(tx, marks)
    passages.remove(tx, ids)
    statements.remove(tx, ids)
    judged_in = verdicts.retract(tx, ids)
    messages.remove(tx, ids)
    erasure.keep_episode_ids(tx, episode_ids)
    places = defaultdict(list)
    for message in doomed:
        places[Lane(message.channel_id, message.thread)].append((message.at, message.id))
    rebundle(tx, places, vacated=episode_ids)
    extract_again(tx, consolidator, channel_ids | judged_in)
    known_as = {person.id: person for person in directory.all_people(tx)}
    gone = erasure.remove_if_silent(tx, channel_ids, {each.author_id for each in doomed if each.author_id})
    consolidator.people_called(
        tx, [name for id_ in gone for name in (known_as[id_].name, *known_as[id_].aliases)]
    )
    _drop_corrections_of_nothing(tx, consolidator)
    enrichment.drop_unfounded(tx)
    retrievals.remove_all(tx)
    skills.erase_derived(tx, ids)
    changes.record(tx, [Consumer.SCRUB], {0: 0})


def extract_again(tx: Transaction, consolidator: Consolidator, channel_ids: Collection[int]) -> None:
    """A name may have come from a message that is not cited, so whole episodes are read again."""
    for ids in chunks(assertions.outdated_episodes(tx, channel_ids), 256):
        asserted = (row.id for row in assertions.rows_of_episodes(tx, ids))
        uses = mentions.occurrences(tx, "assertion_id", asserted)
        consolidator.episodes(tx, ids, findings.read(findings.load(tx, ids)))
        # A described entity outlives its mentions, and nothing would then say that it was private.
        private = {key for use in uses if use.private_channel for key in (use.key, use.entity) if key}
        nodes.remove_unmentioned(tx, private)


def _drop_corrections_of_nothing(tx: Transaction, consolidator: Consolidator) -> None:
    lost = [made for made in corrections.history(tx) if _has_lost_its_subject(tx, made)]
    corrections.remove(tx, (made.id for made in lost))
    merged = {key for made in lost if made.kind == Kind.MERGE for key in made.targets}
    consolidator.names(tx, {use.key for use in mentions.occurrences(tx, "entity", merged)})


def _has_lost_its_subject(tx: Transaction, made: StoredCorrection) -> bool:
    if made.kind in (Kind.MERGE, Kind.SPLIT):
        return not all(_is_still_a_name(tx, key) for key in made.targets)
    return not erasure.existing(tx, [*made.message_ids, made.replacement_id or 0])


def _is_still_a_name(tx: Transaction, key: str) -> bool:
    """A node that has the key only because another name was merged into it does not count."""
    return bool(mentions.spellings(tx, "key", [key])) or any(
        node.properties is not None or read_name(node.name, Family.of_key(key)).key == key.partition("#")[0]
        for node in nodes.by_key(tx, [key]).values()
    )
