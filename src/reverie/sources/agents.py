"""What the transcripts of coding agents share: a growing file of JSON lines, with calls and results."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime
from pathlib import PureWindowsPath
from typing import Any

from reverie.incoming import Channel, Message, Origin, Person, Record, Skipped, ToolCall
from reverie.language import recalled
from reverie.sources import limits
from reverie.sources.chats import USER
from reverie.sources.files import File
from reverie.sources.keys import key_of
from reverie.sources.parsing import parse_json
from reverie.sources.reader import DamageError

INJECTED = Skipped("injected context")
UNFINISHED = Skipped("unfinished")

_FIRST_LINE = re.compile(rb'\s*\{[ \t]*"')


def has_line(file: File, head: bytes, *patterns: re.Pattern[bytes]) -> bool:
    """Whether this is JSON Lines, and one of its first lines has all of the patterns."""
    if not (file.suffix == ".jsonl" or _FIRST_LINE.match(head)) or not patterns[0].search(head):
        return False
    return any(all(pattern.search(line) for pattern in patterns) for line in head.split(b"\n"))


def transcript(file: File, read: Callable[[dict[str, Any]], Iterable[Record]]) -> Iterator[Record]:
    """A last line that is not yet whole is no damage: the next import will have it."""
    lines = file.lines(limits.LARGEST_DOCUMENT)  # one can hold the images and documents that were read
    line: bytes | None = next(lines)
    number = 0
    while line is not None:
        number, following = number + 1, next(lines, None)
        try:
            if line and not line.isspace():
                entry = parse_json(line, file.label)
                if not isinstance(entry, dict):
                    raise DamageError("is not a JSON object: correct it or remove it")
                yield from read(entry)
        except DamageError as damage:
            yield UNFINISHED if following is None else damage.skipped(f"Line {number} of {file.label}")
        line = following


def text_of(content: object) -> str:
    """The words of a string, or of a list of blocks."""
    return "\n\n".join(texts_of(content))


def texts_of(content: object) -> list[str]:
    blocks = content if isinstance(content, list) else [content]
    texts = (block.get("text") if isinstance(block, dict) else block for block in blocks)
    return [text for text in texts if text and isinstance(text, str)]


class Session:
    """One session's records. Its channel is named after the folder in which the agent worked."""

    def __init__(self, source: str, agent: Person, key: str, folder: str) -> None:
        self.channel = Channel(source, key, PureWindowsPath(folder).name or source)  # splits at either slash
        self.request: str | None = None
        self.history = key  # stands for the session that it was first forked from, and all said since
        self._agent = agent
        self._waiting: dict[str, ToolCall] = {}

    def asked(self, text: str, source_id: str | None, at: datetime | None) -> Message:
        self.request = text
        return self._known(Message(self.channel, text, source_id, USER, at, self.channel.key))

    def answered(self, text: str, source_id: str | None, at: datetime | None, thread: str = "") -> Message:
        thread = thread or self.channel.key
        return self._known(Message(self.channel, text, source_id, self._agent, at, thread, Origin.ASSISTANT))

    def given(self, text: str, source_id: str | None, at: datetime | None, thread: str = "") -> Message:
        """What memory told the agent. The importer keeps none of it, but then knows an echo of it."""
        block = recalled.as_block(text, date.min)
        thread = thread or self.channel.key
        return self._known(Message(self.channel, block, source_id, None, at, thread, Origin.RECALLED))

    def called(self, call_id: str, tool: str, arguments: object, at: datetime | None) -> None:
        named = arguments if isinstance(arguments, dict) else {"input": arguments} if arguments else {}
        self._waiting[call_id] = ToolCall(self.channel, call_id, tool, named, "", at=at, request=self.request)

    def returned(self, call_id: str, result: str, *, failed: bool) -> Record:
        """A result that names no call belongs to the latest."""
        call = self._waiting.pop(call_id or next(reversed(self._waiting), ""), None)
        return replace(call, result=result, failed=failed) if call else Skipped("result without a call")

    def unanswered(self) -> list[Skipped]:
        return [UNFINISHED] * len(self._waiting)

    def _known(self, message: Message) -> Message:
        """A fork copies a message with its id. Without ids, it is known by all that led up to it."""
        if message.source_id:
            message.fingerprint = key_of(message.source_id, message.at)
        else:
            message.fingerprint = self.history = key_of(self.history, message.origin, message.text.strip())
        return message
