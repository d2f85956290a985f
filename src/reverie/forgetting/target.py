"""What someone asks to have forgotten, and the messages that it means."""

from collections.abc import Collection
from dataclasses import dataclass

from reverie.errors import InputError
from reverie.language.text import storable
from reverie.store import (
    directory,
    episodes,
    erasure,
)
from reverie.store.erasure import Doomed
from reverie.store.transaction import Transaction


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


def messages_of(tx: Transaction, target: Target, authors: set[int] | None) -> list[Doomed]:
    criteria: dict[str, Collection[int | str]] = {}
    if target.source_id is not None:
        criteria["source_id"] = {storable(target.source_id)}
    if target.episode is not None:
        criteria["episode_id"] = {episodes.current_id(tx, target.episode) or 0}
    if target.channel is not None:
        criteria["channel_id"] = channels_called(tx, target.channel)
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


def accounts_called(tx: Transaction, name: str) -> set[int]:
    redacted = tx.group.redact(name)  # an author may have been an e-mail address
    accounts = [person for person in directory.people_seen(tx) if person.answers_to(redacted)]
    if len({person.source for person in accounts}) < len(accounts) or len({p.name for p in accounts}) > 1:
        listing = ", ".join(f"{person.name} ({person.source}/{person.key})" for person in accounts)
        raise InputError(f"{name!r} could be {listing}: give the id in brackets.")
    return {person.id for person in accounts}


def channels_called(tx: Transaction, name: str) -> set[int]:
    named = [channel for channel in directory.all_channels(tx) if channel.answers_to(name)]
    if named[1:]:
        listing = " or ".join(f"{channel.source}/{channel.key}" for channel in named)
        raise InputError(f"Several channels are called {name!r}: give {listing}.")
    return {channel.id for channel in named}
