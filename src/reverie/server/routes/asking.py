"""Questions, searches and topics."""

from typing import Annotated

from anyio.to_thread import run_sync
from fastapi import APIRouter, Query, Request
from pydantic import Field

from reverie.access import Role
from reverie.recall.bubbles import Bubble
from reverie.recall.context import DEFAULT_BUDGET, Context
from reverie.records import Answer, Brief, Hit
from reverie.server.services import GroupId, Reading, Server
from reverie.server.shapes import Body, Ids, Line, Name, Names, Page, Paging, When

router = APIRouter(tags=["asking"])


class Question(Body):
    """Without `learn`, nothing is written back or logged."""

    query: Line
    as_of: When | None = None
    channel: Names | None = None
    author: Names | None = None
    since: When | None = None
    until: When | None = None
    learn: bool = True


class Task(Body):
    """`budget` is in tokens. `pinned` message ids are relevant whatever the query."""

    query: Line
    budget: int = Field(DEFAULT_BUDGET, ge=0, le=200_000)
    as_of: When | None = None
    pinned: Ids = Field(default_factory=list)


@router.post("/recall")
async def recall(request: Request, server: Server, group_id: GroupId, body: Question) -> Answer:
    """A short cited answer. A miss is not an error: its `answer` is null."""

    def answer() -> Answer:
        memory = server.gate.open(request, group_id, Role.READ)
        return memory.recall(body.query, **body.model_dump(exclude={"query"}))

    return await run_sync(answer)  # one hand-over to a thread, where the other routes' way takes three


@router.get("/search")
def search(
    memory: Reading,
    paging: Paging,
    query: Line,
    channel: Annotated[Names | None, Query()] = None,
    author: Annotated[Names | None, Query()] = None,
    since: When | None = None,
    until: When | None = None,
) -> Page[Hit]:
    """Messages, best first."""
    return paging.fetch(
        lambda limit, offset: memory.search(
            query, offset + limit, channel=channel, author=author, since=since, until=until
        )[offset:]
    )


@router.get("/brief")
def get_brief(memory: Reading, topic: Name, as_of: When | None = None) -> Brief:
    """A topic's owner, open tasks, blockers and recent decisions."""
    return memory.brief(topic, as_of)


@router.post("/context")
def pack_context(memory: Reading, body: Task) -> Context:
    """A dated, cited `<memory>` block for a model's prompt."""
    return memory.context(**body.model_dump())


@router.get("/explore")
def explore(
    memory: Reading,
    query: Line | None = None,
    limit: Annotated[int, Query(ge=1, le=50)] = 12,
    hops: int = 2,
    wait: Annotated[float, Query(ge=0, le=30, description="Seconds for a chat model's labels.")] = 0,
) -> list[Bubble]:
    """Topic bubbles, best first, with or without a query."""
    return memory.explore(query, limit, hops=hops, wait=wait)
