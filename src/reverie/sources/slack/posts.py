"""Turns Slack's records into messages, the same way whether they come from an export or from the API."""

from reverie.incoming import Channel, Message, Origin, Skipped
from reverie.sources.reader import EMPTY, SYSTEM_EVENT
from reverie.sources.slack.channels import Channels
from reverie.sources.slack.content import content
from reverie.sources.slack.layout import Layout
from reverie.sources.slack.markup import Markup
from reverie.sources.slack.people import People
from reverie.sources.slack.shapes import Post, moment
from reverie.sources.slack.survey import Survey

_SPOKEN = {
    "",
    "thread_broadcast",
    "reply_broadcast",
    "me_message",
    "file_share",
    "file_comment",
    "bot_message",
}


class Posts:
    def __init__(self, team: str, address: str, layout: Layout, survey: Survey) -> None:
        self.workspace = f"slack:{team}"
        self._address = address
        self._people = People(layout.users, survey)
        self.channels = Channels(self.workspace, layout, survey, self._people)
        self._markup = Markup(self._people.name, self.channels.name)

    def message(self, channel: Channel, post: Post) -> Message | Skipped:
        if post.subtype not in _SPOKEN:
            return SYSTEM_EVENT
        author = self._people.author(post)
        by_bot = bool(author and author.bot)
        text = self._markup.to_text(content(post, by_bot=by_bot))
        if not text:
            return EMPTY
        return Message(
            channel,
            text,
            source_id=source_id(channel, post.ts),
            author=author,
            at=moment(post.ts),
            thread=post.thread_ts and source_id(channel, post.thread_ts),
            origin=Origin.AGENT if by_bot else Origin.PERSON,
            edited_at=post.edited_at,
            url=self._permalink(channel, post),
            reactions=sum(max(reaction.count, len(reaction.users)) for reaction in post.reactions),
            files=len(post.uploads),
        )

    def _permalink(self, channel: Channel, post: Post) -> str | None:
        if self._address and self.channels.has_id(channel):
            return f"{self._address}/archives/{channel.key}/p{post.ts.replace('.', '')}"
        return None


def source_id(channel: Channel, ts: str) -> str:
    return f"{channel.key}/{ts}"
