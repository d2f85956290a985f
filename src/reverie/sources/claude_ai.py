"""Claude.ai's data export, and single conversations saved from the web app."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from reverie.incoming import Channel, Message, Origin, Person, Record
from reverie.sources.chats import OTHER_BRANCH, USER, branch, conversations, has_field, not_before
from reverie.sources.files import File
from reverie.sources.parsing import LooseShape, checked
from reverie.sources.reader import EMPTY, SYSTEM_EVENT, DamageError, Options, Reader
from reverie.sources.tags import without_elements
from reverie.sources.times import Time

_SPEAKERS = {"human": (USER, Origin.PERSON), "assistant": (Person("assistant", "Claude"), Origin.ASSISTANT)}
_SPOKEN = ("text", "voice_note")


class _Conversation(LooseShape):
    uuid: str
    name: str = "Untitled"
    created_at: Time = None
    current_leaf_message_uuid: str | None = None
    chat_messages: tuple[Any, ...] = ()


class _Upload(LooseShape):
    file_name: str = ""


class _Turn(LooseShape):
    uuid: str
    parent_message_uuid: str | None = None
    sender: str
    created_at: Time = None
    text: str = ""
    content: tuple[Any, ...] = ()
    attachments: tuple[_Upload, ...] = ()
    files: tuple[_Upload, ...] = ()


def claims(file: File, head: bytes) -> bool:
    return has_field(head, rb'"chat_messages"\s*:')


def is_manifest(file: File, head: bytes) -> bool:
    return file.stem.startswith("manifest") and file.suffix == ".json" and b"http" in head


def reader(files: Sequence[File], options: Options) -> Reader:
    return Reader.of_each("claude-ai", files, partial(conversations, _records))


def _records(value: object, where: str) -> Iterator[Record]:
    conversation = checked(_Conversation, value)
    channel = Channel("claude-ai", conversation.uuid, conversation.name)
    turns = []
    for number, entry in enumerate(conversation.chat_messages, 1):
        try:
            turns.append(checked(_Turn, entry))
        except DamageError as damage:
            yield damage.skipped(f"Message {number} in {where}")
    shown = _shown(turns, conversation.current_leaf_message_uuid)
    yield from [OTHER_BRANCH] * (len(turns) - len(shown))
    at = None
    for turn in shown:
        at = not_before(turn.created_at, at) or conversation.created_at
        if turn.sender not in _SPEAKERS:
            yield SYSTEM_EVENT
        elif text := _text(turn):
            author, origin = _SPEAKERS[turn.sender]
            url = f"https://claude.ai/chat/{channel.key}"
            yield Message(channel, text, turn.uuid, author, at, channel.key, origin, url=url)
        else:
            yield EMPTY


def _shown(turns: list[_Turn], leaf: str | None) -> list[_Turn]:
    """Where a turn's parent is missing, the turn before it stands in."""
    if not any(turn.parent_message_uuid for turn in turns):
        return turns
    by_id = {turn.uuid: turn for turn in turns}
    root = turns[0].parent_message_uuid
    parents: dict[str, str | None] = {}
    previous = None
    for key, turn in by_id.items():
        parent = turn.parent_message_uuid
        parents[key] = parent if parent and (parent in by_id or parent == root) else previous
        previous = key
    return [by_id[key] for key in branch(parents, leaf if leaf in by_id else previous)]


def _text(turn: _Turn) -> str:
    blocks = [block for block in turn.content if isinstance(block, dict)]
    said = [block.get("text") for block in blocks if block.get("type") in _SPOKEN]
    text = "\n\n".join(part.strip() for part in said if part and isinstance(part, str))
    # Beside reasoning and tool blocks, `text` repeats them or holds a placeholder.
    if not text and not any(block.get("type") in ("thinking", "tool_use", "tool_result") for block in blocks):
        text = turn.text
    if turn.sender == "assistant":
        text = without_elements(text, ("antThinking", "antArtifact"))
    names = dict.fromkeys(upload.file_name for upload in (*turn.attachments, *turn.files) if upload.file_name)
    return "\n".join([text.strip(), *(f"[file: {name}]" for name in names)]).strip()
