"""Puts the application together."""

import threading
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from anyio.to_thread import run_sync
from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from prometheus_client import CollectorRegistry

from reverie.access import Tokens, new_secret
from reverie.errors import InputError, ReverieError
from reverie.pool import MemoryPool
from reverie.server import errors, reference
from reverie.server.agents import McpEndpoint
from reverie.server.gate import Gate
from reverie.server.guard import Guard
from reverie.server.health import Monitor
from reverie.server.jobs import Jobs
from reverie.server.observer import Observer
from reverie.server.routes import (
    asking,
    chat,
    corrections,
    experience,
    exporting,
    graph,
    messages,
    skills,
    system,
    transfer,
)
from reverie.server.services import Services
from reverie.server.shapes import Problem
from reverie.worker import Worker

LOOPBACK = frozenset({"127.0.0.1", "::1", "localhost"})
LARGEST_BODY = 2**20
WORKBENCH = Path(__file__).with_name("static")

_AREAS = (system, asking, messages, graph, corrections, transfer, exporting, experience, skills, chat)


@dataclass(frozen=True)
class Options:
    """`host` is the address that is bound, and `allowed_hosts` further names, such as a proxy's."""

    host: str = "127.0.0.1"
    allowed_hosts: Collection[str] = ()
    owner_secret: str = field(default_factory=new_secret, repr=False)
    rate_limit: int = 3_000  # requests a minute, for each token
    with_worker: bool = True
    workbench: Path = WORKBENCH

    @property
    def is_local(self) -> bool:
        return LOOPBACK.issuperset([self.host, *self.allowed_hosts])

    @property
    def host_names(self) -> set[str] | None:
        if self.host not in LOOPBACK and not self.allowed_hosts:
            return None
        return {*LOOPBACK, self.host, *map(str.lower, self.allowed_hosts)}


def create_app(pool: MemoryPool, options: Options | None = None) -> FastAPI:
    options = options or Options()
    if not (options.is_local or Tokens(pool.database).any_issued()):
        raise InputError(
            "Serving beyond loopback without tokens would open the memory to everyone: "
            "run `reverie token create` first."
        )
    gate = Gate(pool, options.owner_secret, admits_guests=options.is_local, rate_limit=options.rate_limit)
    services, mcp = Services(pool, gate, Jobs(), Monitor(pool)), McpEndpoint(pool, gate)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        services.monitor.warm_up()
        async with _background(services, with_worker=options.with_worker), mcp.server.session_manager.run():
            yield

    app = _api(lifespan)
    app.state.services, app.state.metrics = services, CollectorRegistry()
    app.router.add_route("/mcp", mcp, methods=["POST"], include_in_schema=False)  # type: ignore[arg-type]  # it takes an ASGI application too
    if (options.workbench / "index.html").exists():
        app.frontend("/", directory=options.workbench, fallback="index.html")
    app.add_middleware(Observer, app.state.metrics)
    app.add_middleware(Guard, options.host_names)
    return app


def openapi() -> dict[str, Any]:
    """The OpenAPI document, without a store."""
    return _api(None).openapi()


def _api(lifespan: Any) -> FastAPI:
    app = FastAPI(
        title="Reverie",
        description="A memory for teams and their AI agents: cited answers from your conversations.",
        version=version("reverie"),
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        max_body_size=LARGEST_BODY,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={ReverieError: errors.handle, RequestValidationError: errors.handle},
        responses={"4XX": {"model": Problem, "description": "Refused"}},
    )
    for area in _AREAS:
        app.include_router(area.router, prefix="/api")
    app.include_router(system.pages)
    generate = app.openapi
    app.openapi = cache(lambda: reference.polished(generate()))  # type: ignore[method-assign]  # FastAPI's way
    return app


@asynccontextmanager
async def _background(services: Services, *, with_worker: bool) -> AsyncIterator[None]:
    worker = Worker(services.pool.database, services.pool.settings)
    thread = threading.Thread(target=worker.run, name="worker", daemon=True)
    if with_worker:
        thread.start()
    try:
        yield
    finally:
        worker.stop()
        await run_sync(services.jobs.stop)
        if with_worker:
            await run_sync(thread.join)
