"""Reads a Slack export's day files as messages."""

from collections import defaultdict
from collections.abc import Iterator

from reverie.incoming import Channel, Deletion, Message, Origin, Record, Skipped
from reverie.sources.files import File, Files
from reverie.sources.parsing import checked
from reverie.sources.reader import EMPTY, DamageError
from reverie.sources.slack.changes import Change, ChangeLog, read_change
from reverie.sources.slack.channels import Channels
from reverie.sources.slack.content import content
from reverie.sources.slack.layout import Layout, find_layout, read_array
from reverie.sources.slack.markup import Markup
from reverie.sources.slack.people import People
from reverie.sources.slack.shapes import Post, moment
from reverie.sources.slack.survey import Survey
from reverie.sources.slack.workspace import found_address, given_address, workspace_id

_SPOKEN = {
    "",
    "thread_broadcast",
    "reply_broadcast",
    "me_message",
    "file_share",
    "file_comment",
    "bot_message",
}
_SYSTEM_EVENT = Skipped("system event")
_EDIT_RECORD = Skipped("edit record")
_DELETED = Skipped("deleted")


def recognise(files: Files, workspace_url: str | None) -> "SlackReader | None":
    layout = find_layout(files)
    if layout is None:
        return None
    return SlackReader(layout, given_address(workspace_url) if workspace_url else None)


class SlackReader:
    format = "slack"

    def __init__(self, layout: Layout, address: str | None) -> None:
        survey = Survey(layout)
        team = workspace_id(layout, survey)
        self.workspace = f"slack:{team}"
        self.message_files = [day for days in layout.days.values() for day in days]
        self._address = address or found_address(layout, survey, team)
        self._people = People(layout.users, survey)
        self._channels = Channels(self.workspace, layout, survey, self._people)
        self._markup = Markup(self._people.name, self._channels.name)
        self._days: defaultdict[Channel, list[File]] = defaultdict(list)
        self._logs: defaultdict[Channel, ChangeLog] = defaultdict(ChangeLog)
        for folder, days in layout.days.items():
            channel = self._channels.of(folder)
            self._days[channel] += days
            for change in survey.changes[folder]:
                self._logs[channel].add(change)

    def records(self) -> Iterator[Record]:
        for channel, days in self._days.items():
            yield from self._channel_records(channel, sorted(days, key=lambda day: day.parts[-1]))

    def _channel_records(self, channel: Channel, days: list[File]) -> Iterator[Record]:
        log = self._logs[channel]
        unapplied = dict(log.edits)
        for day in days:
            for entry in _entries(day):
                if isinstance(entry, Post):
                    unapplied.pop(entry.ts, None)
                    yield self._message(channel, log.latest(entry))
                elif isinstance(entry, Change):
                    yield (
                        Deletion(channel, _source_id(channel, entry.post.ts))
                        if entry.deletes
                        else _EDIT_RECORD
                    )
                else:
                    yield entry
        # These edit messages from before the export's first day, which an earlier import may have stored.
        for post in unapplied.values():
            yield self._message(channel, post)

    def _message(self, channel: Channel, post: Post) -> Message | Skipped:
        if post.ts in self._logs[channel].deleted:
            return _DELETED
        if post.subtype not in _SPOKEN:
            return _SYSTEM_EVENT
        author = self._people.author(post)
        by_bot = bool(author and author.bot)
        text = self._markup.to_text(content(post, by_bot=by_bot))
        if not text:
            return EMPTY
        return Message(
            channel,
            text,
            source_id=_source_id(channel, post.ts),
            author=author,
            at=moment(post.ts),
            thread=post.thread_ts and _source_id(channel, post.thread_ts),
            origin=Origin.AGENT if by_bot else Origin.PERSON,
            edited_at=post.edited_at,
            url=self._permalink(channel, post),
            reactions=sum(max(reaction.count, len(reaction.users)) for reaction in post.reactions),
            files=len(post.uploads),
        )

    def _permalink(self, channel: Channel, post: Post) -> str | None:
        if self._address and self._channels.has_id(channel):
            return f"{self._address}/archives/{channel.key}/p{post.ts.replace('.', '')}"
        return None


def _entries(day: File) -> Iterator[Post | Change | Skipped]:
    try:
        records = read_array(day)
    except DamageError as damage:
        yield damage.skipped(day.label)
        return
    for number, record in enumerate(records, 1):
        try:
            yield read_change(record) or checked(Post, record)
        except DamageError as damage:
            yield damage.skipped(f"Record {number} of {day.label}")


def _source_id(channel: Channel, ts: str) -> str:
    return f"{channel.key}/{ts}"
