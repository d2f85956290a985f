"""Deletes messages with all that was derived from them, and mends the graph around the gap."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from reverie.awake.bundle import rebundle
from reverie.awake.intake import forgotten_mark
from reverie.graph.names import Family, read_name
from reverie.sleep import consolidate, enrichment, findings
from reverie.sleep.people import names_of
from reverie.store import (
    assertions,
    changes,
    chats,
    corrections,
    directory,
    erasure,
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
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction, chunks


def erase_messages(tx: Transaction, ids: Collection[int]) -> None:
    """Leaves a scrub owed."""
    everything = tx.unrestricted()
    erase(everything, erasure.messages_where(everything, "id", ids))


def erase(tx: Transaction, doomed: Sequence[Doomed]) -> None:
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
    extract_again(tx, channel_ids | judged_in)
    authors = {each.author_id for each in doomed if each.author_id}
    gone = erasure.remove_if_silent(tx, channel_ids, authors)
    hidden = directory.people_among(tx, directory.hide_unheard(tx, authors))
    consolidate.people_called(tx, names_of([*gone, *hidden]))
    _drop_corrections_of_nothing(tx)
    enrichment.drop_unfounded(tx)
    retrievals.remove_all(tx)
    skills.erase_derived(tx, ids)
    changes.owe_scrub(tx)


def withdraw_private_names(scope: Scope) -> None:
    """Outsiders must not go on seeing, until the next sleep, names from a channel that has turned private."""
    with scope.whole_group().writing() as tx:
        waiting = changes.waiting(tx, Consumer.NAMES)
        if directory.channels_among(tx, [change.item_id for change in waiting]):
            extract_again(tx, [channel.id for channel in directory.all_channels(tx)])
            consolidate.directory_changes(tx, changes.settle(tx, Consumer.NAMES, waiting))


def extract_again(tx: Transaction, channel_ids: Collection[int]) -> None:
    """A name may have come from a message that is not cited, so whole episodes are read again."""
    for ids in chunks(assertions.outdated_episodes(tx, channel_ids), 256):
        asserted = (row.id for row in assertions.rows_of_episodes(tx, ids))
        uses = mentions.occurrences(tx, "assertion_id", asserted)
        consolidate.episodes(tx, ids, findings.read(findings.load(tx, ids)))
        # A described entity outlives its mentions, and nothing would then say that it was private.
        private = {key for use in uses if use.private_channel for key in (use.key, use.entity) if key}
        nodes.remove_unmentioned(tx, private)


def _drop_corrections_of_nothing(tx: Transaction) -> None:
    lost = [made for made in corrections.history(tx) if _has_lost_its_subject(tx, made)]
    corrections.remove(tx, (made.id for made in lost))
    merged = {key for made in lost if made.kind == Kind.MERGE for key in made.targets}
    consolidate.names(tx, {use.key for use in mentions.occurrences(tx, "entity", merged)})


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
