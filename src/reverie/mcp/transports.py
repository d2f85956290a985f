"""Serves the MCP server over standard input and output, or over streamable HTTP."""

from collections.abc import Callable
from typing import Any

import anyio
from mcp.server import NotificationOptions, Server
from mcp.server.stdio import stdio_server
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette

from reverie.listening import listen
from reverie.mcp.announcing import announce_prompt_changes

_LOOPBACK = "127.0.0.1"


def serve_stdio(server: Server[Any]) -> None:
    announce_prompt_changes(server)
    options = server.create_initialization_options(NotificationOptions(prompts_changed=True))

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, options)

    anyio.run(serve)


def http_app(server: Server[Any], security: TransportSecuritySettings | None = None) -> Starlette:
    """Answers at /mcp, and by default refuses any Host or Origin but loopback's.

    An application that mounts it must enter `server.session_manager.run()` in its own lifespan.
    """
    return server.streamable_http_app(stateless_http=True, json_response=True, transport_security=security)


def serve_http(server: Server[Any], port: int, on_listening: Callable[[str], None]) -> None:
    """Port 0 takes any that is free."""
    import uvicorn

    listener, address = listen(_LOOPBACK, port)
    with listener:
        on_listening(f"{address}/mcp")
        uvicorn.Server(uvicorn.Config(http_app(server), log_level="warning")).run([listener])
