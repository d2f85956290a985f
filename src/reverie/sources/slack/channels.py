"""One `Channel` for each conversation, matched to the folders that hold its messages."""

import re
from unicodedata import normalize

from reverie.incoming import Channel
from reverie.sources.slack.layout import FILE_COMMENTS, Folder, Layout
from reverie.sources.slack.people import People
from reverie.sources.slack.shapes import Conversation
from reverie.sources.slack.survey import Survey

_DIRECT_MESSAGES = re.compile(r"mpdm-.*|D[A-Z0-9]{8,}")


class Channels:
    def __init__(self, source: str, layout: Layout, survey: Survey, people: People) -> None:
        self._source = source
        self._people = people
        # Private entries come last, so that they win where two indexes list one conversation.
        listed = sorted(layout.conversations, key=lambda entry: entry[1].is_private)
        self._by_id = {conversation.id: self._listed(conversation) for _, conversation in listed}
        self._has_private = any(channel.private for channel in self._by_id.values())
        self._unlisted_by_key: dict[str, Channel] = {}
        self._by_folder = {
            _comparable(Folder(team, name)): self._by_id[conversation.id]
            for team, conversation in listed
            for name in (conversation.id, conversation.name)
        }
        # An export unpacked over an older one still has the folders of channels' former names.
        renames = [(Folder(team, entry.id), entry.previous_names) for team, entry in listed]
        for folder, names in [*renames, *survey.former_names.items()]:
            if channel := self._by_folder.get(_comparable(folder)):
                for name in names:
                    self._by_folder.setdefault(_comparable(Folder(folder.team, name)), channel)

    def of(self, folder: Folder) -> Channel:
        if channel := self._by_folder.get(_comparable(folder)):
            return channel
        channel = self._unlisted(folder)
        return self._unlisted_by_key.setdefault(channel.key, channel)

    def name(self, channel_id: str) -> str | None:
        """A private channel's name is withheld, since the message that mentions it may be public."""
        channel = self._by_id.get(channel_id)
        return channel.name if channel and not channel.private else None

    def has_id(self, channel: Channel) -> bool:
        return channel.key in self._by_id

    def _listed(self, conversation: Conversation) -> Channel:
        members = tuple(map(self._people.member, conversation.members))
        name = conversation.name or ", ".join(sorted(member.name for member in members)) or conversation.id
        return Channel(self._source, conversation.id, name, conversation.is_private, members)

    def _unlisted(self, folder: Folder) -> Channel:
        """No index says who may read this folder, so it is public only if the whole export is."""
        name = normalize("NFKC", folder.name)
        if comments := FILE_COMMENTS.match(name):
            return Channel(self._source, comments["id"], comments["title"] or comments["id"], private=True)
        key = f"{folder.team}:{name}" if folder.team else name
        return Channel(self._source, key, name, self._has_private or bool(_DIRECT_MESSAGES.fullmatch(name)))


def _comparable(folder: Folder) -> Folder:
    return Folder(folder.team, normalize("NFKC", folder.name))
