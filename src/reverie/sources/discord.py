"""DiscordChatExporter's JSON: a file for each channel, thread or part of one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import ConfigDict
from pydantic.alias_generators import to_camel

from reverie.incoming import Channel, Message, Origin, Person, Record
from reverie.sources.chats import has_field
from reverie.sources.files import File
from reverie.sources.parsing import LooseShape, checked
from reverie.sources.reader import EMPTY, SYSTEM_EVENT, DamageError, Options, Reader
from reverie.sources.streaming import JsonItems
from reverie.sources.times import Time

_SPOKEN = ("Default", "Reply", "20", "23")  # the numbers are bots' answers to commands
_MENTION = re.compile(r"<@!?([0-9]+)>")
_DELETED_ACCOUNT = "Deleted User"


class _Object(LooseShape):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True)


class _Place(_Object):
    id: str
    name: str = ""
    type: str = ""


class _Header(_Object):
    guild: _Place
    channel: _Place

    @property
    def is_private(self) -> bool:
        return self.guild.id == "0" or self.channel.type.startswith(("Direct", "GuildPrivate"))


class _Account(_Object):
    id: str
    name: str = ""
    nickname: str = ""
    is_bot: bool = False


class _Reference(_Object):
    message_id: str | None = None


class _Attachment(_Object):
    file_name: str = ""


class _Embed(_Object):
    title: str = ""
    description: str = ""


class _Reaction(_Object):
    count: int = 0


class _Post(_Object):
    id: str
    type: str = "Default"
    timestamp: Time
    timestamp_edited: Time = None
    content: str = ""
    author: _Account
    reference: _Reference | None = None
    mentions: tuple[_Account, ...] = ()
    attachments: tuple[_Attachment, ...] = ()
    embeds: tuple[_Embed, ...] = ()
    reactions: tuple[_Reaction, ...] = ()


def claims(file: File, head: bytes) -> bool:
    return all(has_field(head, field) for field in (rb'"guild"\s*:\s*\{', rb'"messages"\s*:\s*\['))


def reader(files: Sequence[File], options: Options) -> Reader:
    in_order = sorted(files, key=lambda file: (len(file.label), file.label))  # a channel before its parts
    return Reader.of_each("discord", in_order, _Channels(in_order).records)


class _Channels:
    def __init__(self, files: Sequence[File]) -> None:
        self._person = cache(_person)
        self._members: defaultdict[str, dict[str, Person]] = defaultdict(dict)
        self._roots: dict[str, str] = {}  # of each reply, the message that its chain of replies starts with
        for file in files:
            with suppress(DamageError):  # `records` reports all damage
                self._note_members(file)

    def _note_members(self, file: File) -> None:
        """An export lists no members, so those of a private conversation are the people who wrote in it."""
        for header, _, entry in _entries(file):
            if not header.is_private:
                return
            with suppress(DamageError):
                if person := self._person(checked(_Post, entry).author):
                    self._members[header.channel.id][person.key] = person

    def records(self, file: File) -> Iterator[Record]:
        channel = None
        for header, number, entry in _entries(file):
            place = header.channel
            channel = channel or Channel(
                "discord",
                place.id,
                place.name or place.id,
                header.is_private,
                (*self._members[place.id].values(),),
            )
            try:
                yield self._record(checked(_Post, entry), channel, header)
            except DamageError as damage:
                yield damage.skipped(f"Message {number} of {file.label}")

    def _record(self, post: _Post, channel: Channel, header: _Header) -> Record:
        if post.type not in _SPOKEN:
            return SYSTEM_EVENT
        if post.type == "Reply" and post.reference and (parent := post.reference.message_id):
            self._roots[post.id] = self._roots.get(parent, parent)
        if not (text := _text(post)):
            return EMPTY
        guild = "@me" if header.guild.id == "0" else header.guild.id
        return Message(
            channel,
            text,
            source_id=post.id,
            author=self._person(post.author),
            at=post.timestamp,
            thread=channel.key if header.channel.type.endswith("Thread") else self._roots.get(post.id),
            origin=Origin.AGENT if post.author.is_bot else Origin.PERSON,
            edited_at=post.timestamp_edited,
            url=f"https://discord.com/channels/{guild}/{channel.key}/{post.id}",
            reactions=sum(reaction.count for reaction in post.reactions),
            files=len(post.attachments),
        )


def _entries(file: File) -> Iterator[tuple[_Header, int, Any]]:
    items = JsonItems(file, "messages")
    header = None
    for number, entry in enumerate(items, 1):
        header = header or checked(_Header, items.header)
        yield header, number, entry


def _person(account: _Account) -> Person | None:
    """Deleted accounts can share one id, so nobody can be named as the author of theirs."""
    if account.name == _DELETED_ACCOUNT:
        return None
    name, *aliases = dict.fromkeys(filter(None, (account.nickname, account.name or account.id)))
    return Person(account.id, name, tuple(aliases), bot=account.is_bot)


def _text(post: _Post) -> str:
    names = {account.id: account.nickname or account.name for account in post.mentions}
    parts = [_MENTION.sub(lambda mention: f"@{names.get(mention[1], mention[1])}", post.content)]
    if post.author.is_bot:  # a person's embeds are link previews
        parts += (part for embed in post.embeds for part in (embed.title, embed.description))
    parts += (f"[file: {attachment.file_name}]" for attachment in post.attachments if attachment.file_name)
    return "\n".join(filter(None, map(str.strip, parts)))
