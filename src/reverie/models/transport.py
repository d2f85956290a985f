"""An HTTP client with which no reply can take for ever, however slowly or endlessly it comes."""

import time
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import httpx2
import openai

_LARGEST_REPLY = 64 * 2**20


# The SDK passes errors of its own kind on, and would retry any other.
class OverdueError(openai.OpenAIError):
    """A reply, or the next event of a stream, did not come in time."""


class EndlessError(openai.OpenAIError):
    """A reply is larger than any that was asked for."""


class BoundedClient(openai.DefaultHttpxClient):
    def __init__(self, seconds: float) -> None:
        super().__init__()
        self._seconds = seconds

    def send(self, request: httpx2.Request, *, stream: bool = False, **options: Any) -> httpx2.Response:
        try:
            response = super().send(request, stream=True, **options)
        except httpx2.TimeoutException:
            raise OverdueError from None
        assert isinstance(response.stream, httpx2.SyncByteStream)
        response.stream = _Body(response.stream, self._seconds, is_events=stream)
        if not stream:
            with closing(response):
                response.read()
        return response


class _Body(httpx2.SyncByteStream):
    """The library's timeout is for one read, so the blanks that keep a connection alive would defeat it."""

    def __init__(self, content: httpx2.SyncByteStream, seconds: float, *, is_events: bool) -> None:
        self._content = content
        self._seconds = seconds
        self._is_events = is_events

    def __iter__(self) -> Iterator[bytes]:
        size, deadline = 0, time.monotonic() + self._seconds
        try:
            for piece in self._content:
                size += len(piece)
                if size > _LARGEST_REPLY:
                    raise EndlessError
                is_news = self._is_events and b"{" in piece
                if not is_news and time.monotonic() > deadline:
                    raise OverdueError
                yield piece
                if is_news:
                    deadline = time.monotonic() + self._seconds
        except httpx2.TimeoutException:
            raise OverdueError from None

    def close(self) -> None:
        self._content.close()
