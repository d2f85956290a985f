"""Messages and the episodes that they form."""

from http import HTTPStatus
from typing import Any, Literal

from fastapi import APIRouter

from reverie.access import Role
from reverie.awake.notes import DEFAULT_CHANNEL
from reverie.incoming import Origin
from reverie.records import Episode, Extent, Margin, StoredMessage
from reverie.server.gate import GUESTS_NAME, Caller
from reverie.server.services import Reading, Who, Writing
from reverie.server.shapes import Body, Id, Line, Name, Page, Paging, Text, When

router = APIRouter(tags=["messages"])


class _Said(Body):
    author: Name | None = None
    at: When | None = None
    channel: Name = DEFAULT_CHANNEL
    origin: Literal["person", "assistant", "agent"] = "person"

    def by(self, caller: Caller) -> dict[str, Any]:
        """A person's token writes in no other name. A write token that names nobody speaks as an agent."""
        said = {**self.model_dump(), "author": caller.person or self.author}
        if caller.kind == "guest":  # any process on the machine is one, so its word is never a person's
            origin = Origin.AGENT if self.origin == "person" else self.origin
            return {**said, "author": self.author or GUESTS_NAME, "origin": origin}
        is_unsigned = not said["author"] and "origin" not in self.model_fields_set
        if is_unsigned and caller.name and caller.role is Role.WRITE:
            return {**said, "author": f"{caller.name} (agent)", "origin": Origin.AGENT}
        return said


class NewMessage(_Said):
    """With `extract`, its facts hold on return. Otherwise they follow in the background."""

    text: Text
    thread: Name | None = None
    source_id: Name | None = None
    extract: bool = False


class NewFact(_Said):
    subject: Name
    predicate: Name
    object: Name
    ends: bool = False
    reason: Line | None = None
    subject_type: Name | None = None
    object_type: Name | None = None


@router.post("/remember", status_code=HTTPStatus.CREATED)
def remember(memory: Writing, caller: Who, body: NewMessage) -> StoredMessage:
    """Stores one message, redacted."""
    return memory.remember(**body.by(caller))


@router.post("/facts", status_code=HTTPStatus.CREATED)
def state_fact(memory: Writing, caller: Who, body: NewFact) -> StoredMessage:
    """States that a relation starts, or `ends`. It is stored as a message, and holds on return."""
    return memory.state(**body.by(caller))


@router.get("/episodes")
def list_episodes(
    memory: Reading, paging: Paging, channel: Name | None = None, intent: Name | None = None
) -> Page[Episode]:
    """Newest first."""
    return paging.fetch(lambda limit, offset: memory.episodes(limit, offset, channel=channel, intent=intent))


@router.get("/episodes/{episode_id}")
def get_episode(memory: Reading, episode_id: Id) -> Episode:
    return memory.episode(episode_id)


@router.get("/episodes/{episode_id}/margin")
def get_margin(memory: Reading, episode_id: Id) -> Margin:
    """The facts that an episode started or ended, and the notes on its messages."""
    return memory.graph.margin(episode_id)


@router.get("/extent")
def get_extent(memory: Reading) -> Extent:
    """The period that memory covers."""
    return memory.extent()


@router.get("/channels")
def list_channels(memory: Reading, paging: Paging) -> Page[str]:
    """The names of the channels that the caller may see."""
    return paging.of(memory.channels())
