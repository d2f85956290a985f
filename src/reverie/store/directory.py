"""People, channels, and who is in which."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, insert, select, update

from reverie.errors import InputError
from reverie.incoming import Channel, Person
from reverie.language.names import headings, whole_heading
from reverie.settings import NOBODY
from reverie.store import authorship, changes, verdicts
from reverie.store.schema import channels, members, messages, people, person_names
from reverie.store.transaction import Transaction, chunks


class StoredPerson(NamedTuple):
    id: int
    source: str
    key: str
    name: str
    aliases: list[str]
    public: bool

    def answers_to(self, name: str) -> bool:
        wanted = name.strip().removeprefix("@").casefold()
        return wanted in map(str.casefold, (self.name, self.key, f"{self.source}/{self.key}", *self.aliases))


class StoredChannel(NamedTuple):
    id: int
    source: str
    key: str
    name: str
    private: bool

    def answers_to(self, name: str) -> bool:
        wanted = name.strip().removeprefix("#").casefold()
        known = (self.name.removeprefix("#"), self.key, f"{self.source}/{self.key}")
        return wanted in map(str.casefold, known)


_PEOPLE = select(*(people.c[name] for name in StoredPerson._fields))
_PEOPLE_BY_ID = _PEOPLE.where(people.c.id.in_(bindparam("among", expanding=True)))
_PEOPLE_BY_KEY = _PEOPLE.where(people.c.group_id == bindparam("group"), people.c.key == bindparam("key"))
_FILED = select(person_names.c.person_id).where(
    person_names.c.group_id == bindparam("group"),
    person_names.c.heading.in_(bindparam("among", expanding=True)),
)
_PEOPLE_BY_HEADING = _PEOPLE.where(people.c.id.in_(_FILED))
_UNFILE = delete(person_names).where(person_names.c.person_id == bindparam("person"))
_CHANNELS = select(*(channels.c[name] for name in StoredChannel._fields))
_PRIVATE = select(channels.c.id).where(channels.c.group_id == bindparam("group"), channels.c.private)


def all_people(tx: Transaction) -> list[StoredPerson]:
    return [StoredPerson(*row) for row in tx.rows(_PEOPLE.where(tx.owns(people.c.id)))]


def people_seen(tx: Transaction) -> list[StoredPerson]:
    """Those who write or belong where the reader may look."""
    if not tx.hidden_channels:
        return all_people(tx)
    fellows = select(members.c.person_id).where(tx.may_see(members.c.channel_id))
    seen = authorship.has_written(tx, people.c.id) | people.c.id.in_(fellows)
    return [StoredPerson(*row) for row in tx.rows(_PEOPLE.where(tx.owns(people.c.id), seen))]


def people_among(tx: Transaction, ids: Iterable[int]) -> list[StoredPerson]:
    return [StoredPerson(*row) for some in chunks(ids) for row in tx.rows(_PEOPLE_BY_ID, among=some)]


def people_filed_under(tx: Transaction, wanted: Iterable[str]) -> list[StoredPerson]:
    """A heading only narrows them down: compare their names to be sure."""
    found = (
        row for some in chunks(wanted) for row in tx.rows(_PEOPLE_BY_HEADING, group=tx.group.id, among=some)
    )
    return [StoredPerson(*row) for row in found]


def people_known_as(tx: Transaction, name: str) -> list[StoredPerson]:
    """Those who have exactly this id in their source, or this name, in the order in which they came."""
    found = [StoredPerson(*row) for row in tx.rows(_PEOPLE_BY_KEY, group=tx.group.id, key=name)]
    found += (each for each in people_filed_under(tx, [whole_heading(name)]) if each.key != name == each.name)
    return sorted(found)


def people_named(tx: Transaction, source: str, name: str) -> list[StoredPerson]:
    accounts = [person for person in people_known_as(tx, name) if person.source == source]
    return [person for person in accounts if person.key == name] or accounts


def all_channels(tx: Transaction) -> list[StoredChannel]:
    visible = _CHANNELS.where(tx.owns(channels.c.id), tx.may_see(channels.c.id))
    return [StoredChannel(*row) for row in tx.rows(visible)]


def channels_among(tx: Transaction, ids: Collection[int]) -> list[StoredChannel]:
    return [
        StoredChannel(*row)
        for some in chunks(ids)
        for row in tx.rows(_CHANNELS.where(channels.c.id.in_(some)))
    ]


def channels_hidden_from(tx: Transaction, reader: str) -> frozenset[int]:
    """A reader is named by their id in the source or by their full name. Nicknames are too easy to take."""
    private = frozenset(tx.values(_PRIVATE, group=tx.group.id))
    if reader == NOBODY:
        return private
    called = tx.group.redact(reader)  # a member may have been listed by e-mail address
    accounts = people_known_as(tx, called)
    if len({account.source for account in accounts}) < len(accounts):
        raise InputError(f"Several people are called {reader}: name the reader by their id in the source.")
    joined = select(members.c.channel_id).where(members.c.person_id.in_([account.id for account in accounts]))
    return private.difference(tx.values(joined))


def save_people(
    tx: Transaction, source: str, seen: Iterable[Person], *, public: bool, renames: bool = True
) -> dict[str, int]:
    """Returns their ids by key. Someone who was renamed keeps the old name as an alias."""
    by_key = {person.key: person for person in seen}
    in_source = _PEOPLE.where(people.c.group_id == tx.group.id, people.c.source == source)
    stored = {
        row.key: StoredPerson(*row)
        for keys in chunks(by_key)
        for row in tx.rows(in_source.where(people.c.key.in_(keys)))
    }
    # A reader is known by name, so one who could rename a member could take their place.
    is_news = any(known.name != by_key[key].name for key, known in stored.items())
    insiders = _members_of(tx, tx.hidden_channels) if is_news else set()
    ids, changed = {}, []
    for key, person in by_key.items():
        old = stored.get(key) or StoredPerson(tx.group.new_id(), source, key, person.name, [], public)
        name = person.name if renames and old.id not in insiders else old.name
        aliases = sorted({old.name, person.name, *old.aliases, *person.aliases} - {name})
        new = old._replace(name=name, aliases=aliases, public=public or old.public)
        ids[key] = new.id
        if new != stored.get(key):
            changed.append(new)
    if changed:
        rows = [{**person._asdict(), "group_id": tx.group.id} for person in changed]
        tx.upsert(people, rows)
        file_names(tx, rows)
        tx.group.people_revision += 1
        changes.record(tx, [changes.Consumer.NAMES], {person.id: 0 for person in changed})
    return ids


def file_names(tx: Transaction, rows: Sequence[Mapping[str, Any]]) -> None:
    """For these rows of `people`."""
    unfile_names(tx, [person["id"] for person in rows])
    filed = [
        {"group_id": tx.group.id, "heading": heading, "person_id": person["id"]}
        for person in rows
        for heading in headings(person["name"], list(map(str, person["aliases"])))
    ]
    tx.run_each(insert(person_names), filed)


def unfile_names(tx: Transaction, person_ids: Iterable[int]) -> None:
    tx.run_each(_UNFILE, [{"person": person_id} for person_id in person_ids])


def _members_of(tx: Transaction, channel_ids: Collection[int]) -> set[int]:
    listed = (select(members.c.person_id).where(members.c.channel_id.in_(ids)) for ids in chunks(channel_ids))
    return {person_id for query in listed for person_id in tx.values(query.distinct())}


def find_channel(tx: Transaction, channel: Channel) -> StoredChannel | None:
    keyed = (
        channels.c.group_id == tx.group.id,
        channels.c.source == channel.source,
        channels.c.key == channel.key,
    )
    return next((StoredChannel(*row) for row in tx.rows(_CHANNELS.where(*keyed))), None)


def save_channel(tx: Transaction, channel: Channel) -> int:
    """A channel that was once private stays so: an older export must not open it."""
    old = find_channel(tx, channel)
    if old and old.id in tx.hidden_channels:
        raise InputError("That channel is not open to this reader: write to another.")
    channel_id = old.id if old else tx.group.new_id()
    private = channel.private or bool(old and old.private)
    new = StoredChannel(channel_id, channel.source, channel.key, channel.name, private)
    if old is None:
        tx.run(insert(channels).values(group_id=tx.group.id, **new._asdict()))
    elif new != old:
        tx.run(update(channels).where(channels.c.id == channel_id).values(name=new.name, private=private))
        if private and not old.private:
            _withdraw_names(tx, channel_id)
    if channel.private and channel.members:
        member_ids = save_people(tx, channel.source, channel.members, public=False).values()
        tx.run(delete(members).where(members.c.channel_id == channel_id))
        tx.upsert(members, [{"channel_id": channel_id, "person_id": member} for member in member_ids])
    return channel_id


def _withdraw_names(tx: Transaction, channel_id: int) -> None:
    """What a channel that has turned private said of names may no longer bear on other channels."""
    verdicts.retract_aliases(tx, channel_id)
    writers = select(messages.c.author_id).distinct().where(messages.c.channel_id == channel_id)
    hidden = hide_unheard(tx, filter(None, tx.values(writers)))
    tx.group.people_revision += 1
    changes.record(tx, [changes.Consumer.NAMES], dict.fromkeys([channel_id, *hidden], 0))


def hide_unheard(tx: Transaction, person_ids: Iterable[int]) -> list[int]:
    """Those of these people who have no public message left are no longer public. Returns their ids."""
    private = frozenset(tx.values(_PRIVATE, group=tx.group.id))
    is_heard = authorship.has_written(replace(tx, hidden_channels=private), people.c.id)
    hide = update(people).where(people.c.public, ~is_heard).values(public=False).returning(people.c.id)
    hidden = [id_ for ids in chunks(person_ids) for id_ in tx.values(hide.where(people.c.id.in_(ids)))]
    if hidden:
        tx.group.people_revision += 1
    return hidden


def keep_members(tx: Transaction, channel_id: int, keys: Collection[str]) -> None:
    """Removes the channel's other members."""
    listed = select(people.c.id).where(people.c.group_id == tx.group.id, people.c.key.in_(keys))
    tx.run(delete(members).where(members.c.channel_id == channel_id, members.c.person_id.not_in(listed)))
