"""The connection to an OpenAI-compatible server, with every failure as a `ModelError`."""

from collections.abc import Generator, Mapping
from functools import cached_property
from http import HTTPStatus
from json import JSONDecodeError
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel, SecretStr, ValidationError

from reverie.errors import ModelError

if TYPE_CHECKING:
    import openai

Reply = TypeVar("Reply", bound=BaseModel)

_NO_SUCH_ROUTE = (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED, HTTPStatus.NOT_IMPLEMENTED)
_LONGEST_REASON = 200


class UnavailableError(ModelError):
    """Any other request would fail in the same way."""


class SilenceError(UnavailableError):
    """The server took the request, and gave no reply in time."""


class ServerReportedError(ModelError):
    """`reason` is all that the server said, which may repeat the request. `unquoted` has none of it."""

    def __init__(self, problem: str, said: str, remedy: str, reason: str) -> None:
        super().__init__(f"{problem} ({_as_clause(said)}): {remedy}.")
        self.unquoted = f"{problem}: {remedy}."
        self.reason = reason


class RejectedRequestError(ServerReportedError):
    """The server found fault with the request itself."""


class Endpoint:
    """A server named by the settings that start with `prefix`. Brief failures are retried twice."""

    def __init__(self, prefix: str, base_url: str, api_key: SecretStr | None, timeout: float) -> None:
        self._prefix = prefix
        self._base_url = base_url
        self._key = api_key.get_secret_value().strip() if api_key else ""
        self._timeout = timeout
        self._server = f"The server at {prefix}_BASE_URL"  # the address itself may hold a password

    def post(self, path: str, body: Mapping[str, object], reply: type[Reply]) -> Reply:
        try:
            return reply.model_validate_json(self._client.post(path, body=body, cast_to=bytes))
        except _failures() as error:
            failure = self._failure(error)
        raise failure  # outside the handler, so that no chained error carries the key

    def check(self) -> None:
        """Raises unless the server answers and takes the key. It need not list its models."""
        import openai

        try:
            self._client.get("/models", cast_to=bytes, options={"max_retries": 0})
            return
        except _failures() as error:
            if isinstance(error, openai.APIStatusError) and error.status_code in _NO_SUCH_ROUTE:
                return
            failure = self._failure(error)
        raise failure

    def stream(
        self, path: str, body: Mapping[str, object], chunk: type[Reply]
    ) -> Generator[Reply, None, None]:
        """Server-sent events, or else the whole reply as one."""
        import openai

        try:
            with self._client.post(
                path, body=body, cast_to=object, stream=True, stream_cls=openai.Stream[object]
            ) as events:
                if "event-stream" in events.response.headers.get("content-type", ""):
                    yield from map(chunk.model_validate, events)
                else:
                    yield chunk.model_validate_json(events.response.read())
            return
        except _failures() as error:
            failure = self._failure(error)
        raise failure

    def _failure(self, error: Exception) -> ModelError:
        import openai

        from reverie.models.transport import EndlessError, OverdueError

        if isinstance(error, openai.APIStatusError):
            return self._explain(error)
        if isinstance(error, OverdueError):
            return SilenceError(
                f"{self._server} gave no reply in {self._timeout:g} seconds: "
                f"use a faster model or raise {self._prefix}_TIMEOUT."
            )
        if isinstance(error, ValidationError | JSONDecodeError | RecursionError | EndlessError):
            return UnavailableError(
                f"{self._server} did not reply as an OpenAI-compatible server does: "
                "check the address, which usually ends in /v1."
            )
        if type(error) is openai.APIError:  # an error event within a stream
            return ModelError(f"{self._server} broke off its reply: try again, or see the server's log.")
        return UnavailableError(
            f"{self._server} cannot be reached: check that it is running, "
            f"and that the address and {self._prefix}_API_KEY are typed correctly."
        )

    @cached_property
    def _client(self) -> "openai.OpenAI":
        import openai

        from reverie.models.transport import BoundedClient

        class Client(openai.OpenAI):
            @property
            def default_headers(self) -> dict[str, str | openai.Omit]:
                """Without those from OPENAI_* variables, which are meant for another server."""
                return {
                    "Accept": "application/json",
                    "Content-Type": "application/json",
                    "User-Agent": "reverie",
                }

        # The SDK insists on a key, and would take OPENAI_API_KEY or OPENAI_ADMIN_KEY for a missing one.
        return Client(
            base_url=self._base_url,
            api_key=self._key or "none",
            admin_api_key="",
            timeout=self._timeout,
            http_client=BoundedClient(self._timeout),
        )

    def _explain(self, error: "openai.APIStatusError") -> ModelError:
        status = error.status_code
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):  # its words may quote part of the key
            return UnavailableError(
                f"{self._server} denied access (HTTP {status}): check {self._prefix}_API_KEY."
            )
        body = error.body
        said = (body.get("message") or body.get("detail")) if isinstance(body, dict) else None
        remedy = f"check the address and {self._prefix}_MODEL"
        if status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            remedy = "try again later, or see the server's log"
        is_rejected = status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)
        return (RejectedRequestError if is_rejected else ServerReportedError)(
            f"{self._server} answered HTTP {status}",
            self._without_key(said or body),
            remedy,
            self._without_key(body),
        )

    def _without_key(self, said: object) -> str:
        return str(said).replace(self._key, "[key]") if self._key else str(said)


def _failures() -> tuple[type[Exception], ...]:
    import httpx2
    import openai

    return openai.OpenAIError, httpx2.HTTPError, httpx2.InvalidURL, RecursionError, ValueError


def _as_clause(said: str) -> str:
    """A server's words, made fit to stand inside one sentence on a terminal."""
    printable = "".join(filter(str.isprintable, " ".join(said.split())))
    return printable[:_LONGEST_REASON].rstrip(".").replace(". ", "; ") or "no reason given"
