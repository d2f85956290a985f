"""Forgets what a person or a source asks to: hides it in one transaction, then scrubs the bytes."""

import secrets
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from reverie.assertions import FINISHED
from reverie.awake.intake import forgotten_mark, member_mark
from reverie.errors import InputError, NotFoundError
from reverie.forgetting import experience
from reverie.forgetting.erasing import erase
from reverie.forgetting.scrubbing import scrub
from reverie.forgetting.target import Target, accounts_called, channels_called, messages_of
from reverie.graph.view import GraphView
from reverie.incoming import Deletion
from reverie.records import ForgetReport
from reverie.store import (
    assertions,
    audit,
    authorship,
    changes,
    directory,
    episodes,
    erasure,
    messages,
)
from reverie.store.experience import partition
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction


def forget(
    scope: Scope,
    target: Target,
    store_pending: Callable[[Transaction, Target], None],
    *,
    dry_run: bool,
) -> ForgetReport:
    """`store_pending` brings in the target's messages that are still on their way to memory."""
    try:
        report = _hide(scope, target, store_pending, dry_run=dry_run)
    finally:
        # A second try, after a crash or a full disk, finds no message but owes this.
        notice = None if dry_run else scrub(scope)
    return replace(report, notice=notice)


def _hide(
    scope: Scope,
    target: Target,
    store_pending: Callable[[Transaction, Target], None],
    *,
    dry_run: bool,
) -> ForgetReport:
    with scope.rehearsing() if dry_run else scope.writing() as tx:
        store_pending(tx, target)
        authors = None if target.author is None else accounts_called(tx, target.author)
        doomed = messages_of(tx, target, authors)
        within = None if target.channel is None else channels_called(tx, target.channel)
        whole = within if within and target == Target(channel=target.channel) else ()
        node_ids = experience.tied_to(tx, doomed, whole)
        if target.author and target == Target(channel=target.channel, author=target.author):
            node_ids |= experience.recorded_by(tx, target.author, within)
        if not (doomed or node_ids):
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
            experience.erase(tx, node_ids)
            erase(tx.unrestricted(), doomed)
            erasure.remove_if_silent(tx, whole, ())
    episode_ids = {message.episode_id for message in doomed}
    return ForgetReport(len(doomed), len(episode_ids), citing, dry_run, len(node_ids))


def forget_group(scope: Scope, *, dry_run: bool) -> ForgetReport:
    if scope.reader is not None:
        raise InputError("A reader cannot forget the whole group: open the store without one.")
    with scope.reading() if dry_run else scope.writing() as tx:
        totals, view = authorship.totals(tx), GraphView(tx)
        facts = [period for period in view.everything() if period.predicate != FINISHED]
        node_ids = experience.everything(tx)
        report = ForgetReport(totals.messages, episodes.count(tx), len(facts), dry_run, len(node_ids))
        if not dry_run:
            audit.note(tx, "group.forget", count=totals.messages)
            erasure.clear_group(tx)
            with partition.writing(tx) as recorded:
                erasure.clear_group(recorded)
            tx.group.secret = secrets.token_bytes(32)
            changes.owe_scrub(tx)
    return report if dry_run else replace(report, notice=scrub(scope))


def carry_out(scope: Scope, deletions: Sequence[Deletion]) -> int:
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
            erase(tx, doomed)
    scrub(scope)
    return len(doomed)


def _end_memberships(tx: Transaction, person_ids: Collection[int]) -> None:
    erasure.end_memberships(tx, person_ids)
    leaving = (person for person in directory.all_people(tx) if person.id in person_ids)
    messages.mark_forgotten(tx, (member_mark(tx.group, person.source, person.key) for person in leaving))
