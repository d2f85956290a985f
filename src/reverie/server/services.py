"""What an application holds, and the dependencies through which routes reach it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query, Request

from reverie.access import Role
from reverie.memory import Memory
from reverie.pool import MemoryPool
from reverie.server.gate import Caller, Gate
from reverie.server.health import Monitor
from reverie.server.jobs import Jobs


@dataclass(frozen=True)
class Services:
    pool: MemoryPool
    gate: Gate
    jobs: Jobs
    monitor: Monitor


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Server = Annotated[Services, Depends(_services)]
GroupId = Annotated[str, Query(min_length=1, max_length=200, description="Whose memory.")]


def _caller(request: Request, server: Server) -> Caller:
    return server.gate.identify(request)


def _memory_for(role: Role) -> Callable[..., Memory]:
    def memory(request: Request, server: Server, group_id: GroupId) -> Memory:
        return server.gate.open(request, group_id, role)

    return memory


Who = Annotated[Caller, Depends(_caller)]
Reading = Annotated[Memory, Depends(_memory_for(Role.READ))]
Writing = Annotated[Memory, Depends(_memory_for(Role.WRITE))]
Reviewing = Annotated[Memory, Depends(_memory_for(Role.REVIEW))]
