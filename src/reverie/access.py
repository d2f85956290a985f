"""Tokens, each of which opens one group over HTTP, in one role and perhaps as one person."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from reverie import moments
from reverie.errors import InputError, NotFoundError
from reverie.store import tokens
from reverie.store.database import Database
from reverie.store.scope import Scope
from reverie.store.tokens import StoredToken

_NAME = re.compile(r"[\w.-]{1,60}")


class Role(StrEnum):
    """Each includes those before it."""

    READ = "read"
    WRITE = "write"
    REVIEW = "review"

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


@dataclass(frozen=True, slots=True)
class Token:
    name: str
    group: str
    role: Role
    person: str | None
    created_at: datetime | None
    revoked_at: datetime | None


def new_secret() -> str:
    return f"rvr_{secrets.token_urlsafe(32)}"


def digest_of(secret: str) -> str:
    """A secret is 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, group: str, name: str, role: str = Role.READ, person: str | None = None) -> str:
        """Returns the secret, which is not kept. `person` is a full name, or an id in the source."""
        if not _NAME.fullmatch(name):
            raise InputError(f"{name[:60]!r} cannot name a token: use up to 60 letters, digits and dashes.")
        if role not in tuple(Role):
            raise InputError(f"{role[:60]!r} is not a role: use one of {', '.join(Role)}.")
        if person is not None and not (person.strip() and person.isprintable()):
            raise InputError(f"{person[:60]!r} cannot name a person: give their full name or their id.")
        secret = new_secret()
        with Scope(self._database, group, person).writing() as tx:
            if any(known.name == name for known in tokens.of_group(tx.connection, group)):
                raise InputError(f"The group {group} has had a token called {name}: choose another name.")
            tokens.add(
                tx.connection, StoredToken(digest_of(secret), group, name, role, person, moments.now())
            )
        return secret

    def all(self, group: str) -> list[Token]:
        """Oldest first, with those that were revoked."""
        with self._database.transaction(write=False) as connection:
            return list(map(_shown, tokens.of_group(connection, group)))

    def revoke(self, group: str, name: str) -> Token:
        """Every server refuses it from its next request."""
        with self._database.transaction(write=True) as connection:
            found = next((each for each in tokens.of_group(connection, group) if each.name == name), None)
            if not found:
                raise NotFoundError(f"The group {group} has no token {name!r}: see `reverie token list`.")
            found = found._replace(revoked_at=found.revoked_at or moments.now())
            tokens.revoke(connection, found)
        return _shown(found)

    def verify(self, secret: str) -> Token | None:
        with self._database.transaction(write=False) as connection:
            found = tokens.by_digest(connection, digest_of(secret))
        return _shown(found) if found and not found.revoked_at else None

    def any_issued(self) -> bool:
        """Revoked ones count, so that revoking the last does not open the store to everyone."""
        with self._database.transaction(write=False) as connection:
            return tokens.any_issued(connection)


def _shown(token: StoredToken) -> Token:
    times = moments.to_datetime(token.created_at), moments.to_datetime(token.revoked_at)
    return Token(token.name, token.group_name, Role(token.role), token.person, *times)
