"""The experience that goes when messages are forgotten."""

from collections import Counter
from collections.abc import Collection, Sequence

from reverie.awake.calls import session_mark
from reverie.store import directory, skills
from reverie.store.erasure import Doomed
from reverie.store.experience import erasure, nodes, partition
from reverie.store.transaction import Transaction


def tied_to(home: Transaction, doomed: Sequence[Doomed], whole_channels: Collection[int] = ()) -> set[int]:
    """The tool calls that these messages asked for, and all that is in the `whole_channels`.

    A transcript's other calls go with the last of its messages.
    """
    tx = partition.reading(home)
    if not tx.group.passage_count:
        return set()
    return {
        *asked_for_by(home, doomed),
        *nodes.ids_where(tx, "channel_id", whole_channels),
        *erasure.stranded(tx, Counter(message.channel_id for message in doomed)),
    }


def asked_for_by(home: Transaction, doomed: Sequence[Doomed]) -> set[int]:
    """The sessions that these messages began, with their steps."""
    tx = partition.reading(home)
    marks = (session_mark(home.group, each.source, each.channel_key, each.source_id) for each in doomed)
    sessions = list(nodes.ids_by_key(tx, (mark.hex() for mark in marks)).values())
    return {*sessions, *nodes.ids_where(tx, "session_id", sessions)}


def recorded_by(home: Transaction, author: str, channel_ids: Collection[int] | None) -> set[int]:
    """Under this name or another of the same person's, in the channels if any are given."""
    tx, name = partition.reading(home), home.group.redact(author)
    accounts = (person for person in directory.all_people(home) if person.answers_to(name))
    names = {name.strip(" @"), *(each for one in accounts for each in (one.key, one.name, *one.aliases))}
    folded = {each.casefold() for each in names}
    own = set(nodes.ids_where(tx, "author", [by for by in nodes.authors(tx) if by.casefold() in folded]))
    return own if channel_ids is None else own.intersection(nodes.ids_where(tx, "channel_id", channel_ids))


def everything(home: Transaction) -> list[int]:
    return nodes.all_ids(partition.reading(home))


def erase(home: Transaction, node_ids: Collection[int]) -> None:
    if node_ids:
        skills.erase_derived(home, node_ids)
        with partition.writing(home) as tx:
            erasure.erase(tx, node_ids)
