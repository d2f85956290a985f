"""MCP over HTTP, behind the same gate as the API."""

from typing import Any

from anyio.to_thread import run_sync
from mcp.server import Server
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from reverie.access import Role
from reverie.mcp.server import Access, build_server
from reverie.mcp.toolbox import Effect
from reverie.mcp.transports import http_app
from reverie.memory import Memory
from reverie.pool import MemoryPool
from reverie.server.gate import Gate
from reverie.settings import NOBODY

_ROLES = {Effect.READS: Role.READ, Effect.ADDS: Role.WRITE, Effect.DESTROYS: Role.REVIEW}


class McpEndpoint:
    def __init__(self, pool: MemoryPool, gate: Gate) -> None:
        self._pool = pool
        self._gate = gate
        self.server: Server[Any] = build_server(self._memory_for)
        guarded_already = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        self._app = http_app(self.server, guarded_already)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await run_sync(self._gate.identify, Request(scope))
        await self._app(scope, receive, send)

    def _memory_for(self, access: Access) -> Memory:
        assert access.http  # only stdio has no request
        caller = self._gate.identify(access.http)
        caller.require(_ROLES[access.effect], access.group)
        return self._pool.get(access.group, caller.person or NOBODY)
