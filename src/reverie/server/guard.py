"""Keeps other web pages out, and tells browsers to run only what the server itself sends."""

from collections.abc import Collection
from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from reverie.server.errors import RefusedError, response_to

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """`hosts` are the names that the server answers to. None is any, which is safe only without guests."""

    def __init__(self, app: ASGIApp, hosts: Collection[str] | None) -> None:
        self._app = app
        self._hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        is_data = scope["path"].startswith(("/api/", "/mcp", "/metrics"))

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = {"Cache-Control": "no-store" if is_data else "no-cache"}
                MutableHeaders(scope=message).update(_HEADERS | caching)
            await send(message)

        refusal = self._refusal(Headers(scope=scope), is_data=is_data)
        await (response_to(refusal) if refusal else self._app)(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers, *, is_data: bool) -> RefusedError | None:
        host = headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if self._hosts is not None and name not in self._hosts:
            return RefusedError(
                HTTPStatus.FORBIDDEN, "This server does not go by that name: start it with --allow-host NAME."
            )
        is_foreign = headers.get("origin") not in (None, f"http://{host}", f"https://{host}")
        # A browser sends no Origin for an image or a link, but says where the request came from.
        if is_foreign or (is_data and headers.get("sec-fetch-site") in ("cross-site", "same-site")):
            return RefusedError(
                HTTPStatus.FORBIDDEN, "Another site's page may not use this server: open its own address."
            )
        return None
