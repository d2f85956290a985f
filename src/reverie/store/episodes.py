"""Episodes, and the ordered walks over messages that bundling needs."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, cast

from sqlalchemy import ColumnElement, ScalarSelect, bindparam, delete, func, select, tuple_, update

from reverie import moments
from reverie.assertions import Utterance
from reverie.records import Episode, StoredMessage
from reverie.store import changes
from reverie.store import messages as message_store
from reverie.store.changes import Consumer
from reverie.store.schema import channels, episodes, messages, people
from reverie.store.transaction import AnyRow, Transaction, chunks

Place = tuple[int, int]  # a message's time and id: its order within a lane

_FIRST_PAGE, _LARGEST_PAGE = 128, 4096


class Lane(NamedTuple):
    """One thread, or with an empty `thread` all of a channel's talk outside threads."""

    channel_id: int
    thread: str


class Member(NamedTuple):
    at: int
    id: int
    episode_id: int | None
    position: int | None
    anchor: int | None
    text: str


_IN_LANE = (messages.c.channel_id == bindparam("channel_id")) & (messages.c.thread == bindparam("thread"))
_PLACE = tuple_(messages.c.at, messages.c.id)
_GIVEN = tuple_(bindparam("at", type_=messages.c.at.type), bindparam("id", type_=messages.c.id.type))
_MEMBERS = select(*(messages.c[name] for name in Member._fields)).where(_IN_LANE)
_ONWARD = _MEMBERS.where(_PLACE >= _GIVEN).order_by(messages.c.at, messages.c.id).limit(bindparam("page"))
_OPENER = (
    select(messages.c.at, messages.c.id)
    .where(_IN_LANE, _PLACE < _GIVEN, messages.c.position == 0)
    .order_by(messages.c.at.desc(), messages.c.id.desc())
    .limit(1)
)


def members_around(tx: Transaction, lane: Lane, place: Place) -> Iterator[Member]:
    """A lane's messages in order, from the start of the last episode that opens before `place`."""
    openers = tx.rows(_OPENER, **lane._asdict(), at=place[0], id=place[1])
    at, message_id = openers[0] if openers else (-moments.UNDATED, 0)
    page = _FIRST_PAGE
    while True:
        rows = tx.rows(_ONWARD, **lane._asdict(), at=at, id=message_id, page=page)
        yield from map(Member._make, rows)
        if len(rows) < page:
            return
        at, message_id, page = rows[-1].at, rows[-1].id + 1, min(page * 2, _LARGEST_PAGE)


def save(tx: Transaction, rows: Sequence[Mapping[str, Any]]) -> None:
    tx.upsert(episodes, rows)


def amend(tx: Transaction, episode_id: int, **values: Any) -> None:
    tx.run(update(episodes).where(episodes.c.id == episode_id).values(values))


def remove_empty(tx: Transaction, among: Collection[int]) -> list[int]:
    is_empty = ~select(messages.c.id).where(messages.c.episode_id == episodes.c.id).exists()
    remove = delete(episodes).returning(episodes.c.id)
    return [
        gone for ids in chunks(among) for gone in tx.values(remove.where(episodes.c.id.in_(ids), is_empty))
    ]


class Transcript(NamedTuple):
    """An episode as sleep reads it. `claims` holds the relations stated outright, by message."""

    channel_id: int
    channel: str
    salience: float
    utterances: list[Utterance]
    claims: dict[int, list[dict[str, Any]]]


def transcripts(tx: Transaction, episode_ids: Collection[int]) -> dict[int, Transcript]:
    said = (
        messages.c.id,
        messages.c.author_id,
        people.c.name,
        messages.c.at,
        messages.c.origin,
        messages.c.text,
    )
    query = (
        select(episodes.c.id, channels.c.id, channels.c.name, episodes.c.salience, messages.c.claims, *said)
        .join_from(episodes, messages, messages.c.episode_id == episodes.c.id)
        .join(channels, channels.c.id == episodes.c.channel_id)
        .outerjoin(people, people.c.id == messages.c.author_id)
        .where(episodes.c.id.in_(episode_ids))
        .order_by(messages.c.episode_id, messages.c.position)
    )
    found: dict[int, Transcript] = {}
    for episode_id, channel_id, channel, salience, claims, *utterance in tx.rows(query):
        transcript = found.get(episode_id) or found.setdefault(
            episode_id, Transcript(channel_id, channel, salience, [], {})
        )
        transcript.utterances.append(Utterance(*utterance))
        if claims:
            transcript.claims[utterance[0]] = claims
    return found


def end_times(tx: Transaction) -> dict[int, int]:
    return {
        row.id: row.ended_at
        for row in tx.rows(select(episodes.c.id, episodes.c.ended_at).where(_visible(tx)))
    }


def current_id(tx: Transaction, episode_id: int) -> int | None:
    """An episode is numbered after a message of its own, so an id that was merged away leads to its heir."""
    if episode_id not in tx.group.ids:
        return None
    itself = select(episodes.c.id).where(episodes.c.id == episode_id, tx.may_see(episodes.c.channel_id))
    heir = select(messages.c.episode_id).where(messages.c.id == episode_id, tx.may_see(messages.c.channel_id))
    return cast(int | None, tx.value(itself) or tx.value(heir))


def count(tx: Transaction) -> int:
    return int(tx.value(select(func.count()).where(_visible(tx))))


def earliest_at(tx: Transaction) -> int | None:
    return _extreme(tx, func.min, episodes.c.started_at, None)


def latest_at(tx: Transaction, channel_id: int | None = None) -> int | None:
    """The time of the newest message that the reader may see, in one channel or in any."""
    return _extreme(tx, func.max, episodes.c.ended_at, channel_id)


def _extreme(
    tx: Transaction, pick: Callable[..., ColumnElement[int]], time: ColumnElement[int], channel_id: int | None
) -> int | None:
    dated = (episodes.c.channel_id == channels.c.id) & (time < moments.UNDATED)
    in_channel = select(pick(time)).where(dated).scalar_subquery()
    query = select(pick(in_channel)).select_from(channels)
    among = tx.owns(channels.c.id) if channel_id is None else channels.c.id == channel_id
    return cast(int | None, tx.value(query.where(among, tx.may_see(channels.c.id))))


def by_id(tx: Transaction, episode_id: int) -> Episode:
    return _load(tx, episodes.c.id == episode_id, limit=1, offset=0)[0]


def newest(
    tx: Transaction, *, channel_ids: Collection[int] | None, intent: str | None, limit: int, offset: int
) -> list[Episode]:
    wanted = _visible(tx)
    if channel_ids is not None:
        wanted &= episodes.c.channel_id.in_(channel_ids)
    if intent is not None:
        wanted &= episodes.c.intent == intent
    return _load(tx, wanted, limit, offset)


def _visible(tx: Transaction) -> ColumnElement[bool]:
    """By channel, so that an index answers and no row is read."""
    return episodes.c.channel_id.in_(
        select(channels.c.id).where(tx.owns(channels.c.id), tx.may_see(channels.c.id))
    )


def _load(tx: Transaction, wanted: ColumnElement[bool], limit: int, offset: int) -> list[Episode]:
    order = (episodes.c.started_at.desc(), episodes.c.id.desc())
    page = tx.values(select(episodes.c.id).where(wanted).order_by(*order).limit(limit).offset(offset))
    linked = select(
        episodes,
        channels.c.source,
        _adjacent(later=False).label("previous_id"),
        _adjacent(later=True).label("next_id"),
    ).join_from(episodes, channels, channels.c.id == episodes.c.channel_id)
    unembedded, unslept = (
        {change.item_id for change in changes.waiting(tx, consumer, among=page)}
        for consumer in (Consumer.VECTORS, Consumer.SLEEP)
    )
    said = defaultdict(list)
    for message in message_store.in_episodes(tx, page):
        said[message.episode_id].append(message)
    return [
        _episode(row, said[row.id], embedded=row.id not in unembedded, slept=row.id not in unslept)
        for row in tx.rows(linked.where(episodes.c.id.in_(page)).order_by(*order))
    ]


def _adjacent(*, later: bool) -> ScalarSelect[int]:
    """Consecutive episodes of a channel are linked by their order, which nothing can put out of date."""
    other = episodes.alias()
    own, theirs = tuple_(episodes.c.started_at, episodes.c.id), tuple_(other.c.started_at, other.c.id)
    order = (other.c.started_at, other.c.id) if later else (other.c.started_at.desc(), other.c.id.desc())
    beside = (other.c.channel_id == episodes.c.channel_id) & (theirs > own if later else theirs < own)
    return select(other.c.id).where(beside).order_by(*order).limit(1).scalar_subquery()


def _episode(row: AnyRow, said: list[StoredMessage], *, embedded: bool, slept: bool) -> Episode:
    return Episode(
        id=row.id,
        channel=said[0].channel,
        started_at=moments.to_datetime(row.started_at),
        ended_at=moments.to_datetime(row.ended_at),
        intent=row.intent,
        salience=row.salience,
        summary=row.summary,
        participants=list(dict.fromkeys(message.author for message in said if message.author)),
        mentions=row.mentions,
        tags=row.tags,
        provider=row.provider,
        milliseconds=row.milliseconds,
        previous_id=row.previous_id,
        next_id=row.next_id,
        messages=said,
        source=row.source,
        slept=slept,
        embedded=embedded,
    )
