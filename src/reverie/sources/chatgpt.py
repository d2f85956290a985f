"""ChatGPT's data export: conversations.json, whole or in numbered parts."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Any

from reverie.incoming import Channel, Message, Origin, Person, Record, Skipped
from reverie.sources.chats import OTHER_BRANCH, USER, branch, conversations, has_field, not_before
from reverie.sources.files import File
from reverie.sources.parsing import LooseShape, checked
from reverie.sources.reader import EMPTY, DamageError, Options, Reader
from reverie.sources.times import Time

_SPEAKERS = {"user": (USER, Origin.PERSON), "assistant": (Person("assistant", "ChatGPT"), Origin.ASSISTANT)}
_SPOKEN = ("text", "multimodal_text", "code")
_MARKER = re.compile(" ?\ue200(?!entity)[^\ue200\ue201]*\ue201| ?【[^【】†]*†[^【】]*】|[\ue203\ue204\ue206]")
# The name of a person or product stands in the sentence, inside such a marker.
_ENTITY = re.compile('\ue200entity\ue202\\["[^"]*", ?"(?P<name>[^"]*)"[^\ue200\ue201]*\ue201')
_HIDDEN = Skipped("hidden")
_NOT_TO_REMEMBER = Skipped("marked do not remember")


class _Node(LooseShape):
    parent: str | None = None
    children: tuple[str, ...] = ()
    message: Any = None


class _Conversation(LooseShape):
    id: str = ""
    conversation_id: str = ""
    title: str = "Untitled"
    create_time: Time = None
    current_node: str | None = None
    is_do_not_remember: bool = False
    mapping: dict[str, _Node]


class _Author(LooseShape):
    role: str


class _Content(LooseShape):
    content_type: str = "text"
    parts: tuple[Any, ...] = ()
    text: Any = None


class _Turn(LooseShape):
    author: _Author
    content: _Content | None = None
    create_time: Time = None
    recipient: str = "all"
    metadata: dict[str, Any] | None = None


def claims(file: File, head: bytes) -> bool:
    return has_field(head, rb'"mapping"\s*:\s*\{') and has_field(
        head, rb'"(?:parent|current_node|author)"\s*:'
    )


def reader(files: Sequence[File], options: Options) -> Reader:
    return Reader.of_each("chatgpt", files, partial(conversations, _records))


def _records(value: object, where: str) -> Iterator[Record]:
    conversation = checked(_Conversation, value)
    turns = {key: node.message for key, node in conversation.mapping.items() if node.message}
    if conversation.is_do_not_remember:
        yield from [_NOT_TO_REMEMBER] * len(turns)
        return
    given_id = conversation.conversation_id or conversation.id
    channel = Channel("chatgpt", given_id or min(turns, default=""), conversation.title)
    url = f"https://chatgpt.com/c/{given_id}" if given_id else None
    at = None
    shown = [key for key in _shown_branch(conversation) if key in turns]
    yield from [OTHER_BRANCH] * (len(turns) - len(shown))
    for key in shown:
        try:
            turn = checked(_Turn, turns[key])
        except DamageError as damage:
            yield damage.skipped(f"A message in {where}")
            continue
        at = not_before(turn.create_time, at)
        yield _record(turn, key, channel, at or conversation.create_time, url)


def _shown_branch(conversation: _Conversation) -> list[str]:
    nodes = conversation.mapping
    by_child = {child: key for key, node in nodes.items() for child in node.children}
    parents = {key: node.parent if node.parent in nodes else by_child.get(key) for key, node in nodes.items()}
    leaf = conversation.current_node
    if leaf not in nodes:
        inner = set(parents.values())
        leaves = [key for key in nodes if key not in inner] or list(nodes)
        leaf = max(reversed(leaves), key=lambda key: _written_at(nodes[key]), default=None)
    return branch(parents, leaf)


def _written_at(node: _Node) -> int | Decimal:
    match node.message:
        case {"create_time": int() | Decimal() as seconds}:
            return seconds
    return 0


def _record(turn: _Turn, key: str, channel: Channel, at: datetime | None, url: str | None) -> Record:
    content, metadata = turn.content or _Content(), turn.metadata or {}
    if (
        turn.author.role not in _SPEAKERS
        or turn.recipient != "all"
        or content.content_type not in _SPOKEN
        or metadata.get("is_visually_hidden_from_conversation")
    ):
        return _HIDDEN
    parts = (part.get("text") if isinstance(part, dict) else part for part in (*content.parts, content.text))
    text = "\n".join(part for part in parts if part and isinstance(part, str))
    if not (text := _MARKER.sub("", _ENTITY.sub(r"\g<name>", text)).strip()):
        return EMPTY
    author, origin = _SPEAKERS[turn.author.role]
    return Message(channel, text, key, author, at, channel.key, origin, url=url)
