"""Counts, times and logs requests by operation, and never by path or query, which hold users' words."""

import logging
import time
from http import HTTPStatus

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from reverie.server.errors import response_to

log = logging.getLogger("reverie")


class Observer:
    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        ProcessCollector(registry=registry)
        self._requests = Counter("reverie_requests", "Requests.", ["operation", "status"], registry=registry)
        self._seconds = Histogram("reverie_request_seconds", "Durations.", ["operation"], registry=registry)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = time.perf_counter(), None

        async def send_and_note(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, send_and_note)
        except Exception as error:
            if status is not None:  # too late for a reply of ours
                raise
            log.exception("request failed")
            await response_to(error)(scope, receive, send_and_note)
        finally:
            self._record(
                scope, int(status or HTTPStatus.INTERNAL_SERVER_ERROR), time.perf_counter() - started
            )

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        operation = "mcp" if scope["path"] == "/mcp" else getattr(scope.get("route"), "name", "other")
        self._requests.labels(operation, status).inc()
        self._seconds.labels(operation).observe(seconds)
        caller = scope.get("state", {}).get("caller")
        who = {"caller": caller.name or caller.kind, "group": caller.group} if caller else {}
        log.info(
            "request", extra={"operation": operation, "status": status, "ms": round(seconds * 1e3, 1), **who}
        )
