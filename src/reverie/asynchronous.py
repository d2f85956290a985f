"""`Memory` for async code: the same methods, each run in a thread."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Generator
from functools import wraps
from typing import Any, Self

from reverie.chat import Chats
from reverie.curation import Graph
from reverie.experience import Agent
from reverie.experience.shelf import Shelf
from reverie.memory import Memory
from reverie.skills.workbench import Skills

_AREAS = (Agent, Chats, Graph, Shelf, Skills)


class _Offloaded:
    def __init__(self, wrapped: object) -> None:
        self._wrapped = wrapped

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        found = getattr(self._wrapped, name)
        return _in_a_thread(found) if callable(found) else _adapted(found)

    def __dir__(self) -> list[str]:
        return [name for name in dir(self._wrapped) if not name.startswith("_")]


class AsyncMemory(_Offloaded):
    """Takes what `Memory` takes, or a `Memory`. Await its methods and its areas'; a stream is `async for`.

    A call that is cancelled still finishes in its thread, so a write is never left half done.
    """

    def __init__(self, db: Any = None, *arguments: Any, **keywords: Any) -> None:
        super().__init__(db if isinstance(db, Memory) else Memory(db, *arguments, **keywords))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def _in_a_thread(method: Callable[..., object]) -> Callable[..., Any]:
    @wraps(method)
    async def call(*arguments: Any, **keywords: Any) -> Any:
        return _adapted(await asyncio.to_thread(method, *arguments, **keywords))

    return call


def _adapted(value: object) -> Any:
    if isinstance(value, _AREAS):
        return _Offloaded(value)
    return _streamed(value) if isinstance(value, Generator) else value


async def _streamed(stream: Generator[Any, None, None]) -> AsyncIterator[Any]:
    end, turn = object(), threading.Lock()  # a cancelled step goes on, and closing must wait for it

    def in_turn(action: Callable[[], object]) -> object:
        with turn:
            return action()

    try:
        while (item := await asyncio.to_thread(in_turn, lambda: next(stream, end))) is not end:
            yield item
    finally:
        await asyncio.to_thread(in_turn, stream.close)
