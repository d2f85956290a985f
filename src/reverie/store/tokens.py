"""Access tokens. They belong to the store, so they outlast a group that is forgotten."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, insert, select, update

from reverie.store.schema import tokens


class StoredToken(NamedTuple):
    digest: str
    group_name: str
    name: str
    role: str
    person: str | None
    created_at: int
    revoked_at: int | None = None


_BY_DIGEST = select(tokens).where(tokens.c.digest == bindparam("digest"))
_ANY = select(tokens.c.digest).limit(1)


def add(connection: Connection, token: StoredToken) -> None:
    connection.execute(insert(tokens), token._asdict())


def by_digest(connection: Connection, digest: str) -> StoredToken | None:
    row = connection.execute(_BY_DIGEST, {"digest": digest}).first()
    return StoredToken(*row) if row else None


def of_group(connection: Connection, group: str) -> list[StoredToken]:
    query = select(tokens).where(tokens.c.group_name == group).order_by(tokens.c.created_at)
    return [StoredToken(*row) for row in connection.execute(query)]


def revoke(connection: Connection, token: StoredToken) -> None:
    connection.execute(
        update(tokens).where(tokens.c.digest == token.digest).values(revoked_at=token.revoked_at)
    )


def any_issued(connection: Connection) -> bool:
    return connection.scalar(_ANY) is not None
