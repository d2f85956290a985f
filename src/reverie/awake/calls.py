"""Pairs each tool call in a transcript with the message that asked for it, and gives both their marks."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from reverie.awake.ingest import Outcome
from reverie.awake.intake import Draft, forgotten_mark
from reverie.incoming import Channel, Message, Origin, Skipped, ToolCall
from reverie.store.transaction import Group, Transaction

_REQUESTS_KEPT = 256


class Call(NamedTuple):
    """`channel` and `request` are redacted; `record` is not yet."""

    record: ToolCall
    channel: Channel
    request: Draft | None


StoreCalls = Callable[[Transaction, Sequence[Call]], Sequence[Outcome | Skipped]]


def skip_calls(_: Transaction, calls: Sequence[Call]) -> list[Skipped]:
    return [Skipped("tool call")] * len(calls)


class Requests:
    """A request counts only if it was imported as a message, so that forgetting that message reaches it."""

    def __init__(self) -> None:
        self._latest: deque[tuple[Message, Draft]] = deque(maxlen=_REQUESTS_KEPT)

    def note(self, message: Message, draft: Draft) -> None:
        if message.origin is not Origin.ASSISTANT:
            self._latest.appendleft((message, draft))

    def behind(self, call: ToolCall) -> Draft | None:
        fitting = (
            draft
            for said, draft in self._latest
            if (said.channel.key, said.text) == (call.channel.key, call.request)
        )
        return next(fitting, None)


def call_mark(group: Group, source: str, channel_key: str, call_id: str) -> bytes:
    return forgotten_mark(group, source, channel_key, f"call\0{call_id}")


def session_mark(group: Group, source: str, channel_key: str, request_id: str) -> bytes:
    return forgotten_mark(group, source, channel_key, f"session\0{request_id}")
