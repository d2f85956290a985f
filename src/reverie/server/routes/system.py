"""Health, configuration, groups and signing in."""

from dataclasses import dataclass, replace
from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from reverie.models.encoder import encoder_name
from reverie.recall.search.answerability import ENOUGH
from reverie.records import Status
from reverie.server import reference
from reverie.server.gate import Caller, cookie_name
from reverie.server.health import Health
from reverie.server.services import Reading, Server, Who
from reverie.server.shapes import Body, Name, Page, Paging

router = APIRouter(tags=["system"])
pages = APIRouter(include_in_schema=False)


@dataclass(frozen=True, slots=True)
class Config:
    """Below a chance of `retrieval_threshold` that a message answers a question, recall does not cite it."""

    embedding_model: str
    embedding_dimensions: int | None
    chat_model: str | None
    retrieval_threshold: float


class SignIn(Body):
    token: Name


@router.get("/health", responses={503: {"model": Health, "description": "The store is down"}})
def get_health(server: Server, response: Response) -> Health:
    """The store, the models and the workers' heartbeat. Needs no token."""
    health = server.monitor.health()
    if health.status == "down":
        response.status_code = HTTPStatus.SERVICE_UNAVAILABLE
    return health


@router.get("/config")
def get_config(server: Server, _: Who) -> Config:
    settings = server.pool.settings
    chat_model = settings.chat_model if settings.chat_base_url else None
    return Config(encoder_name(settings), server.monitor.dimensions(), chat_model, ENOUGH)


@router.get("/me")
def get_me(caller: Who) -> Caller:
    """Who the server takes the caller for. 401 means that they must sign in."""
    return caller


@router.post("/sign-in")
def sign_in(server: Server, request: Request, response: Response, body: SignIn) -> Caller:
    """Keeps a token, such as the one after `#token=` in the link, in a cookie that scripts cannot read."""
    caller = server.gate.holder_of(body.token.strip())
    is_https = request.headers.get("origin", str(request.url)).startswith("https:")
    response.set_cookie(
        cookie_name(request), body.token.strip(), httponly=True, samesite="strict", secure=is_https
    )
    return caller


@router.post("/sign-out", status_code=HTTPStatus.NO_CONTENT)
def sign_out(request: Request, response: Response) -> None:
    response.delete_cookie(cookie_name(request))


@router.get("/groups")
def list_groups(server: Server, caller: Who, paging: Paging) -> Page[str]:
    """The groups that the caller may open. Writing to any other name creates it."""
    return paging.of([caller.group] if caller.group else server.pool.groups())


@router.get("/status")
def get_status(memory: Reading, caller: Who) -> Status:
    """What the group holds, and what is pending. Only the owner is told where the store is."""
    status = memory.status()
    return status if caller.kind == "owner" else replace(status, store="")


@pages.get("/docs")
def read_reference(request: Request) -> HTMLResponse:
    return HTMLResponse(reference.page(request.app.openapi()))


@pages.get("/metrics")
def get_metrics(request: Request, _: Who) -> Response:
    return Response(generate_latest(request.app.state.metrics), media_type=CONTENT_TYPE_LATEST)
