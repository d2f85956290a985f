"""Reads what has changed in a workspace. The API lists no changes, so they are found by reading again."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from reverie.errors import ServiceError
from reverie.incoming import Channel, Deletion, Record, Skipped
from reverie.moments import DAY, SECOND
from reverie.sources.parsing import ShapeT, checked
from reverie.sources.reader import DamageError
from reverie.sources.slack.api import Api, RefusalError
from reverie.sources.slack.changes import read_change
from reverie.sources.slack.layout import Folder, Layout
from reverie.sources.slack.posts import Posts, source_id
from reverie.sources.slack.shapes import Conversation, Identity, Post, User
from reverie.sources.slack.survey import Survey

# History costs a request for each thousand messages, and threads one each.
_HISTORY_AGAIN = 90 * DAY
_THREADS_AGAIN = 7 * DAY


@dataclass(frozen=True, slots=True)
class Window:
    """From which moments a channel's history is read, and the threads that have had a reply."""

    history: int
    threads: int

    @classmethod
    def after(cls, synced_at: int | None, since: int) -> "Window":
        reaches = (_HISTORY_AGAIN, _THREADS_AGAIN)
        return cls(*(max(0, since, (synced_at or 0) - reach) for reach in reaches))


class Workspace:
    def __init__(self, api: Api, *, include_private: bool) -> None:
        self.api = api
        identity = _checked(Identity, api.call("auth.test"))
        users = [_checked(User, user) for user in api.items("users.list", "members")]
        kinds = "public_channel,private_channel,mpim,im" if include_private else "public_channel"
        listed = map(self._conversation, api.items("conversations.list", "channels", types=kinds))
        layout = Layout(users, [("", conversation) for conversation in listed])
        self.survey = Survey(layout)
        self.posts = Posts(identity.team_id, identity.url.rstrip("/"), layout, self.survey)
        self.channels = [self.posts.channels.of(Folder("", entry.id)) for _, entry in layout.conversations]

    def _conversation(self, entry: object) -> Conversation:
        conversation = _checked(Conversation, entry)
        conversation.is_private |= conversation.is_im or conversation.is_mpim
        if conversation.is_private:
            members = self.api.items("conversations.members", "members", channel=conversation.id)
            conversation.members = tuple(map(str, members))
        return conversation


class ChannelChanges:
    """One channel's records within a window, and the deletion of those that Slack no longer has.

    `stored` maps the id of each message already kept from that window to its thread, if any.
    `is_complete` says whether `records` was allowed to read it all.
    """

    def __init__(
        self, workspace: Workspace, channel: Channel, window: Window, stored: Mapping[str, str]
    ) -> None:
        self.is_complete = False
        self._workspace = workspace
        self._channel = channel
        self._window = window
        # Notes can be remembered into a Slack channel, and Slack never had those.
        own = re.compile(rf"{re.escape(channel.key)}/[0-9]+\.[0-9]+")
        self._roots = {
            _ts(key): _ts(thread or key)
            for key, thread in stored.items()
            if own.fullmatch(key) and own.fullmatch(thread or key)
        }
        self._stored_replies = Counter(root for ts, root in self._roots.items() if ts != root)
        self._seen: set[str] = set()
        self._threads = {root for ts, root in self._roots.items() if ts != root and _at(ts) >= window.threads}
        self._is_unsure = False

    def records(self) -> Iterator[Record]:
        try:
            yield from self._read("conversations.history", oldest=_as_ts(self._window.history), inclusive=1)
            horizon = self._horizon()
            gone = {root for root in self._roots.values() if root not in self._seen and _at(root) >= horizon}
            self._threads |= gone & self._stored_replies.keys()
            for root in sorted(self._threads):
                yield from self._thread(root)
        except RefusalError as refusal:
            yield Skipped("unreadable channel", f"#{self._channel.name} was not read. {refusal}")
            return
        self.is_complete = True
        for ts, root in self._roots.items():
            was_looked_for = (ts == root or root in self._threads) and (root in self._seen or root in gone)
            if was_looked_for and ts not in self._seen and not self._is_unsure:
                yield Deletion(self._channel, source_id(self._channel, ts))

    def _horizon(self) -> float:
        """From when an absence means deletion. Slack also hides old messages, by plan or retention policy."""
        start = self._window.history
        oldest = min(map(_at, self._seen), default=float("inf"))
        if start and any(start <= _at(root) < oldest for root in self._roots.values()):
            earlier = self._workspace.api.call(
                "conversations.history", channel=self._channel.key, latest=_as_ts(start), limit=1
            )
            return start if earlier.get("messages") else oldest
        return oldest

    def _thread(self, root: str) -> Iterator[Record]:
        try:
            yield from self._read("conversations.replies", ts=root)
        except RefusalError as refusal:
            if refusal.code != "thread_not_found":
                raise

    def _read(self, method: str, **arguments: object) -> Iterator[Record]:
        channel, workspace = self._channel, self._workspace
        for page in workspace.api.pages(method, "messages", channel=channel.key, **arguments):
            workspace.survey.note(Folder("", channel.key), page)
            for entry in page:
                try:
                    yield from self._record(entry)
                except DamageError as damage:
                    self._is_unsure = True  # it may be one of those that seem to be gone
                    yield damage.skipped(f"A message in #{channel.name}")

    def _record(self, entry: Any) -> Iterator[Record]:
        post = checked(Post, entry)
        if post.ts in self._seen:  # a thread repeats its root, and the replies sent to the channel too
            return
        self._seen.add(post.ts)
        has_news = post.latest_reply and _at(post.latest_reply) >= self._window.threads
        if has_news or post.reply_count < self._stored_replies[post.ts]:
            self._threads.add(post.ts)
        elif post.thread_ts and post.thread_ts != post.ts and _at(post.ts) >= self._window.threads:
            self._threads.add(post.thread_ts)
        if (change := read_change(entry)) and change.deletes:
            yield Deletion(self._channel, source_id(self._channel, change.post.ts))
        else:
            yield self._workspace.posts.message(self._channel, post)


def _checked(shape: type[ShapeT], value: object) -> ShapeT:
    try:
        return checked(shape, value)
    except DamageError:
        raise ServiceError("Slack's list of people or channels cannot be read: sync again later.") from None


def _ts(key: str) -> str:
    return key.rpartition("/")[2]


def _at(ts: str) -> int:
    return int(Decimal(ts) * SECOND)


def _as_ts(moment: int) -> str:
    return f"{moment // SECOND}.{moment % SECOND:06}"
