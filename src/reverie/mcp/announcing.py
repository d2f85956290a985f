"""Tells a client when the prompts change. Skills are reviewed in another process, so it has to look."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import anyio
import mcp_types as types
from mcp import MCPError
from mcp.server import Server, ServerRequestContext
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, PromptsListChanged

_LOOK_EVERY_SECONDS = 2

_Context = ServerRequestContext[Any, Any]


def announce_prompt_changes(server: Server[Any]) -> None:
    """Older clients are told from the handshake on, and newer ones while they listen."""
    listing = server.get_request_handler("prompts/list")
    assert listing

    async def watch(ctx: _Context, announce: Callable[[], Awaitable[None]]) -> None:
        known = None
        while True:
            with suppress(MCPError):  # the store may be back by the next look
                before, known = known, await listing.handler(ctx, None)
                if before not in (None, known):
                    await announce()
            await anyio.sleep(_LOOK_EVERY_SECONDS)

    async def on_initialized(ctx: _Context, _: object) -> None:
        await watch(ctx, ctx.session.send_prompt_list_changed)

    async def on_listen(
        ctx: _Context, params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        bus = InMemorySubscriptionBus()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(watch, ctx, lambda: bus.publish(PromptsListChanged()))
            result = await ListenHandler(bus)(ctx, params)
            tasks.cancel_scope.cancel()
        return result

    server.add_notification_handler("notifications/initialized", types.NotificationParams, on_initialized)
    server.add_request_handler("subscriptions/listen", types.SubscriptionsListenRequestParams, on_listen)
