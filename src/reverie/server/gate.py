"""Who is calling, and what they may do. HTTP routes and MCP both get their `Memory` here."""

import math
import secrets
import threading
import time
from dataclasses import dataclass
from http import HTTPStatus
from typing import Literal

from starlette.requests import Request

from reverie.access import Role, Token, Tokens, digest_of
from reverie.memory import Memory
from reverie.pool import MemoryPool
from reverie.server.errors import RefusedError

GUESTS_NAME = "guest (agent)"


@dataclass(frozen=True, slots=True)
class Caller:
    """The "owner" holds the link that `serve` printed, and a "guest" nothing. Without a `group`, any."""

    kind: Literal["owner", "guest", "token"]
    role: Role
    name: str | None = None
    group: str | None = None
    person: str | None = None

    @property
    def reader(self) -> str | None:
        """One who is not a person is in no private channel, and has chats of their own."""
        if self.kind == "owner":
            return None
        return self.person or (f"(token {self.name})" if self.name else "(guest)")

    @property
    def agent_name(self) -> str | None:
        """For what is recorded as an agent's experience. The owner has none of their own."""
        return GUESTS_NAME if self.kind == "guest" else self.person or self.name

    def require(self, role: Role, group: str | None = None) -> None:
        if group is not None and self.group not in (None, group):
            raise RefusedError(HTTPStatus.FORBIDDEN, f"This token opens only the group {self.group}: use it.")
        if self.role.includes(role):
            return
        if self.kind == "guest":
            raise unauthorised("Reviewing and forgetting need a token: use the link that `serve` printed.")
        raise RefusedError(
            HTTPStatus.FORBIDDEN, f"This token's role is {self.role}: ask for one whose role is {role}."
        )


_OWNER = Caller("owner", Role.REVIEW)
_GUEST = Caller("guest", Role.WRITE)


class Gate:
    """Guests are let in only by a server that `admits_guests`, and only until the first token is issued."""

    def __init__(self, pool: MemoryPool, owner_secret: str, *, admits_guests: bool, rate_limit: int) -> None:
        self._pool = pool
        self._tokens = Tokens(pool.database)
        self._owner_digest = digest_of(owner_secret)
        self._admits_guests = admits_guests
        self._limit = _RateLimit(rate_limit)

    def identify(self, request: Request) -> Caller:
        """Once for each request, which counts against the token's rate."""
        if not hasattr(request.state, "caller"):
            request.state.caller = self._identify(request)
        caller: Caller = request.state.caller
        return caller

    def holder_of(self, secret: str) -> Caller:
        if caller := self._find(secret):
            return caller
        raise unauthorised("The token is unknown or revoked: ask for a new one, or use the newest link.")

    def open(self, request: Request, group: str, role: Role) -> Memory:
        caller = self.identify(request)
        caller.require(role, group)
        return self._pool.get(group, caller.reader)

    def _identify(self, request: Request) -> Caller:
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return self.holder_of(secret.strip())
        cookie = request.cookies.get(cookie_name(request))
        if caller := cookie and self._find(cookie):  # one from before a restart counts as none
            return caller
        if self._admits_guests and not self._tokens.any_issued():
            return _GUEST
        raise unauthorised("This server needs a token: sign in, or send `Authorization: Bearer TOKEN`.")

    def _find(self, secret: str) -> Caller | None:
        if secrets.compare_digest(digest_of(secret), self._owner_digest):
            return _OWNER
        if not (token := self._tokens.verify(secret)):
            return None
        self._limit.spend(token)
        return Caller("token", token.role, token.name, token.group, token.person)


def cookie_name(request: Request) -> str:
    """A browser shares cookies between ports, and two servers must not sign each other out."""
    return f"reverie-{request.url.port or 'token'}"


def unauthorised(detail: str) -> RefusedError:
    return RefusedError(HTTPStatus.UNAUTHORIZED, detail, {"WWW-Authenticate": "Bearer"})


class _RateLimit:
    """A bucket for each token, which holds a minute's requests and refills evenly."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._full_at: dict[Token, float] = {}
        self._lock = threading.Lock()

    def spend(self, token: Token) -> None:
        with self._lock:
            now = time.monotonic()
            owed = max(self._full_at.get(token, now) - now, 0) + 60 / self._per_minute
            if owed > 60:
                wait = str(math.ceil(owed - 60))
                raise RefusedError(
                    HTTPStatus.TOO_MANY_REQUESTS,
                    f"This token is past its {self._per_minute:,} requests a minute: wait {wait} s.",
                    {"Retry-After": wait},
                )
            self._full_at[token] = now + owed
