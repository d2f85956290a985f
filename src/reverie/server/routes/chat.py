"""The caller's own chats, with replies as server-sent events."""

from collections.abc import Iterator
from contextlib import closing
from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Depends
from fastapi.sse import EventSourceResponse
from pydantic import Field

from reverie.chat.records import Chat, ChatMessage, Event, Thread
from reverie.server.services import Reading, Writing
from reverie.server.shapes import Body, Id, Ids, Line, Name, Page, Paging, Text

router = APIRouter(tags=["chat"])


class NewChat(Body):
    """`about` is message ids, such as a bubble's. `author` names the owner, who has no name otherwise."""

    about: Ids = Field(default_factory=list)
    title: Line = ""
    author: Name | None = None


class Utterance(Body):
    text: Text


class Branch(Body):
    kind: Literal["parallel", "temporary"] = "parallel"


class Title(Body):
    title: Line


# As dependencies, these are refused with a status before the stream starts, and closed however it ends.
def _sent(memory: Writing, thread_id: Id, body: Utterance) -> Iterator[Iterator[Event]]:
    with closing(memory.chat.send(thread_id, body.text)) as events:
        yield events


def _retried(memory: Writing, thread_id: Id) -> Iterator[Iterator[Event]]:
    with closing(memory.chat.retry(thread_id)) as events:
        yield events


@router.get("/chats")
def list_chats(memory: Reading, paging: Paging, archived: bool | None = None) -> Page[Chat]:
    """The most recently used first."""
    return paging.fetch(lambda limit, offset: memory.chat.all(limit, offset, archived=archived))


@router.post("/chats", status_code=HTTPStatus.CREATED)
def start_chat(memory: Writing, body: NewChat) -> Chat:
    return memory.chat.start(**body.model_dump())


@router.get("/chats/{chat_id}")
def get_chat(memory: Reading, chat_id: Id) -> Chat:
    return memory.chat.get(chat_id)


@router.post("/chats/{chat_id}/open")
def open_chat(memory: Writing, chat_id: Id) -> Chat:
    """Brings it back from the archive."""
    return memory.chat.open(chat_id)


@router.post("/chats/{chat_id}/close")
def close_chat(memory: Writing, chat_id: Id) -> Chat:
    """Saves it to memory and archives it."""
    return memory.chat.close(chat_id)


@router.delete("/chats/{chat_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_chat(memory: Writing, chat_id: Id) -> None:
    """Removes it for good, and forgets what memory took from it."""
    memory.chat.delete(chat_id)


@router.get("/threads/{thread_id}/messages")
def list_chat_messages(memory: Reading, paging: Paging, thread_id: Id) -> Page[ChatMessage]:
    """Oldest first."""
    return paging.of(memory.chat.messages(thread_id))


@router.post("/threads/{thread_id}/messages", response_class=EventSourceResponse)
def send_message(events: Annotated[Iterator[Event], Depends(_sent)]) -> Iterator[Event]:
    """Stores the message and streams the reply. If the stream drops, what there is of the reply is kept."""
    yield from events


@router.post("/threads/{thread_id}/retry", response_class=EventSourceResponse)
def retry_reply(events: Annotated[Iterator[Event], Depends(_retried)]) -> Iterator[Event]:
    """Streams another reply to the thread's last message."""
    yield from events


@router.post("/threads/{thread_id}/stop", status_code=HTTPStatus.NO_CONTENT)
def stop_reply(memory: Writing, thread_id: Id) -> None:
    memory.chat.stop(thread_id)


@router.post("/threads/{thread_id}/branch", status_code=HTTPStatus.CREATED)
def branch_thread(memory: Writing, thread_id: Id, body: Branch) -> Thread:
    return memory.chat.branch(thread_id, body.kind)


@router.post("/threads/{thread_id}/end")
def end_thread(memory: Writing, thread_id: Id) -> Thread:
    """A parallel thread is saved to memory. A temporary one is gone."""
    return memory.chat.end(thread_id)


@router.post("/threads/{thread_id}/merge")
def merge_thread(memory: Writing, thread_id: Id) -> Thread:
    """Ends a parallel thread and brings it into the main one's history, once."""
    return memory.chat.merge(thread_id)


@router.patch("/threads/{thread_id}")
def rename_thread(memory: Writing, thread_id: Id, body: Title) -> Thread:
    return memory.chat.rename(thread_id, body.title)
