"""Updates a channel from the export that brings its messages, unless the store knows better."""

from dataclasses import replace
from typing import NamedTuple

from reverie.awake.intake import Draft, member_mark
from reverie.incoming import Channel, Person
from reverie.store import directory, episodes, messages
from reverie.store.messages import Known
from reverie.store.transaction import Transaction


class Arrival(NamedTuple):
    """`is_late` if the channel holds a later message, so that the export's names may be out of date."""

    channel: Channel
    channel_id: int
    known: dict[str, Known]
    is_late: bool


def arrive(tx: Transaction, channel: Channel, drafts: list[Draft]) -> Arrival:
    """An older export lets nobody back in. One that brings new messages may still shut someone out."""
    channel = replace(channel, members=_remembered_members(tx, channel, drafts))
    if not (stored := directory.find_channel(tx, channel)):
        return Arrival(channel, directory.save_channel(tx, channel), {}, is_late=False)
    known = messages.known(tx, stored.id, (draft.source_id for draft in drafts))
    newest = max(drafts, key=lambda draft: draft.at)
    latest = episodes.latest_at(tx, stored.id)
    if latest is None or newest.at >= latest:
        return Arrival(channel, directory.save_channel(tx, channel), known, is_late=False)
    joining = () if stored.private else channel.members
    directory.save_channel(tx, replace(channel, name=stored.name, members=joining))
    if channel.members and newest.source_id not in known:
        directory.keep_members(tx, stored.id, [member.key for member in channel.members])
    return Arrival(channel, stored.id, known, is_late=True)


def _remembered_members(tx: Transaction, channel: Channel, drafts: list[Draft]) -> tuple[Person, ...]:
    """Someone who was forgotten is a member again only once they have written again."""
    if not channel.members:
        return ()
    marks = {member.key: member_mark(tx.group, channel.source, member.key) for member in channel.members}
    forgotten = messages.forgotten_among(tx, marks.values())
    writing = {draft.author.key for draft in drafts if draft.author}
    return tuple(
        member
        for member in channel.members
        if marks[member.key] not in forgotten
        or member.key in writing
        or directory.people_named(tx, channel.source, member.key)
    )
