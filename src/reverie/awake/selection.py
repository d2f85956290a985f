"""Chooses what an import keeps: by kind of author and channel, by date, and by signal."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import NamedTuple

from reverie import moments
from reverie.awake.bundle import ends_episode
from reverie.awake.signal import signal_score
from reverie.errors import InputError
from reverie.incoming import Channel, Message, Person, Record, Skipped, ToolCall
from reverie.moments import When

_FOR = " for "


@dataclass(frozen=True)
class Selection:
    """`min_score`, `limit` and `per_channel` count whole conversations: threads, and runs of other talk.

    With `private_to`, what would be public goes into channels that only this reader is in.
    """

    include_bots: bool = False
    include_private: bool = False
    skip_deactivated: bool = False
    channels: Collection[str] = ()
    since: When | None = None
    min_score: int | None = None
    limit: int | None = None
    per_channel: int | None = None
    private_to: str | None = None

    def __post_init__(self) -> None:
        if self.private_to is not None and not self.private_to.strip():
            raise InputError("The reader to keep this private to has no name: give one.")
        for name, cap in (("limit", self.limit), ("per-channel limit", self.per_channel)):
            if cap is not None and cap < 1:
                raise InputError(f"The {name} is {cap}: give 1 or more.")

    @property
    def needs_scores(self) -> bool:
        return (self.min_score, self.limit, self.per_channel) != (None, None, None)

    def filter(self, records: Iterable[Record], zone: tzinfo) -> Iterator[Record]:
        """Replaces each message that is not wanted with the reason."""
        since = None if self.since is None else moments.start_of(self.since, zone)
        wanted = {name.removeprefix("#").casefold() for name in self.channels}
        for record in records:
            reason = isinstance(record, Message | ToolCall) and self._reason_to_skip(
                record, wanted, since, zone
            )
            yield Skipped(reason) if reason else self._placed(record)

    def _placed(self, record: Record) -> Record:
        """The key is the reader's own, or two people's mail would share one channel."""
        if not (reader := self.private_to) or isinstance(record, Skipped) or record.channel.private:
            return record
        key, members = f"{record.channel.key}{_FOR}{reader}", (Person(reader, reader),)
        if isinstance(record, Message) and record.fingerprint:
            record = replace(record, fingerprint=f"{record.fingerprint}{_FOR}{reader}")
        return replace(record, channel=replace(record.channel, key=key, private=True, members=members))

    def _reason_to_skip(
        self, message: Message | ToolCall, channels: set[str], since: int | None, zone: tzinfo
    ) -> str | None:
        if message.channel.private and not self.include_private:
            return "private"
        if channels and message.channel.name.removeprefix("#").casefold() not in channels:
            return "other channel"
        author = message.author if isinstance(message, Message) else None
        if author and author.bot and not self.include_bots:
            return "bot"
        if author and author.deactivated and self.skip_deactivated:
            return "deactivated"
        if since is not None and moments.from_datetime(message.at, zone) < since:
            return "too early"
        return None

    def choose(self, records: Iterable[Record], zone: tzinfo) -> set[int]:
        """The places, in the stream of records, of the messages in the best conversations.

        Channels take turns, each giving its best conversation, so that the largest does not fill the limit.
        """
        turns: Counter[str] = Counter()
        queue = []
        for talk in sorted(
            _conversations(records, zone), key=lambda talk: (-talk.score, -talk.at, talk.channel)
        ):
            if talk.score >= (self.min_score or 0) and turns[talk.channel] != self.per_channel:
                turns[talk.channel] += 1
                queue.append((turns[talk.channel], talk))
        queue.sort(key=lambda entry: entry[0])
        return {place for _, talk in queue[: self.limit] for place in talk.places}


def key_in_source(channel_key: str) -> str:
    """Without the reader that it was kept private to."""
    return channel_key.partition(_FOR)[0]


class _Conversation(NamedTuple):
    channel: str
    at: int
    score: int
    places: list[int]


class _Said(NamedTuple):
    at: int
    place: int
    message: Message


def _conversations(records: Iterable[Record], zone: tzinfo) -> Iterator[_Conversation]:
    by_channel: defaultdict[Channel, list[_Said]] = defaultdict(list)
    for place, record in enumerate(records):
        if isinstance(record, Message):
            by_channel[record.channel].append(_Said(moments.from_datetime(record.at, zone), place, record))
    for channel, said in by_channel.items():
        for threaded, run in _runs(sorted(said)):
            score = signal_score(
                [each.message.text for each in run],
                threaded=threaded and len(run) > 1,
                reactions=sum(each.message.reactions for each in run),
                files=sum(each.message.files for each in run),
            )
            yield _Conversation(channel.key, run[0].at, score, [each.place for each in run])


def _runs(in_order: list[_Said]) -> Iterator[tuple[bool, list[_Said]]]:
    threads: dict[str | None, list[_Said]] = {
        each.message.thread: [] for each in in_order if each.message.thread
    }
    run: list[_Said] = []
    for each in in_order:
        if (key := each.message.thread or each.message.source_id) in threads:
            threads[key].append(each)
            continue
        if run and ends_episode(len(run), run[-1].at, each.at, threaded=False):
            yield False, run
            run = []
        run.append(each)
    if run:
        yield False, run
    for thread in threads.values():
        yield True, thread
