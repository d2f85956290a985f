"""Reads a Slack export's day files as messages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from reverie.incoming import Channel, Deletion, Message, Record, Skipped
from reverie.sources.files import File
from reverie.sources.parsing import checked
from reverie.sources.reader import DamageError, Options, Reader
from reverie.sources.slack.changes import Change, ChangeLog, read_change
from reverie.sources.slack.layout import Layout, find_layout, read_array
from reverie.sources.slack.posts import Posts, source_id
from reverie.sources.slack.shapes import Post
from reverie.sources.slack.survey import Survey
from reverie.sources.slack.workspace import found_address, given_address, workspace_id

_EDIT_RECORD = Skipped("edit record")
_DELETED = Skipped("deleted")


def reader(files: Sequence[File], options: Options) -> Reader | None:
    layout = find_layout(files)
    if layout is None:
        return None
    address = options.workspace_url and given_address(options.workspace_url)
    survey = Survey(layout)
    team = workspace_id(layout, survey)
    posts = Posts(team, address or found_address(layout, survey, team), layout, survey)
    return Reader("slack", _Days(layout, survey, posts).records, posts.workspace)


class _Days:
    def __init__(self, layout: Layout, survey: Survey, posts: Posts) -> None:
        self._posts = posts
        self._days: defaultdict[Channel, list[File]] = defaultdict(list)
        self._logs: defaultdict[Channel, ChangeLog] = defaultdict(ChangeLog)
        for folder, days in layout.days.items():
            channel = posts.channels.of(folder)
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
                        Deletion(channel, source_id(channel, entry.post.ts))
                        if entry.deletes
                        else _EDIT_RECORD
                    )
                else:
                    yield entry
        # These edit messages from before the export's first day, which an earlier import may have stored.
        for post in unapplied.values():
            yield self._message(channel, post)

    def _message(self, channel: Channel, post: Post) -> Message | Skipped:
        return _DELETED if post.ts in self._logs[channel].deleted else self._posts.message(channel, post)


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
