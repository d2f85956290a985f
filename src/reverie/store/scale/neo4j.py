"""Neo4j: a database for each group, since Cypher can read all of the one that it runs in."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

import neo4j
from neo4j.exceptions import ClientError, DriverError, Neo4jError

from reverie.errors import InputError, LimitError, ServiceError
from reverie.settings import Settings
from reverie.store.scale.engines import TIMEOUT_SECONDS
from reverie.store.scale.protocols import Link, failing_as
from reverie.store.transaction import chunks

MOST_ROWS = 10_000

Properties = dict[str, Any]
Contents = tuple[Mapping[str, Properties], Mapping[int, Properties]]  # entities by key, and facts by id

_OWNER = "MATCH (c:Reverie) RETURN c.copy AS copy"
_LINKS = """
UNWIND $keys AS key MATCH (:Entity {key: key})-[f:FACT]-() WHERE f.starts <= $at AND $at < f.ends
RETURN DISTINCT f.id AS id, f.subject AS subject, f.predicate AS predicate, f.object AS object"""
_DROP_FACTS = "UNWIND $rows AS row MATCH (:Entity {key: row.subject})-[f:FACT {id: row.id}]->() DELETE f"
_DROP_ENTITIES = "UNWIND $rows AS row MATCH (e:Entity {key: row.key}) DETACH DELETE e"
_SAVE_ENTITIES = "UNWIND $rows AS row MERGE (e:Entity {key: row.key}) SET e = row"
_ADD_FACTS = """
UNWIND $rows AS row MATCH (s:Entity {key: row.subject}) MATCH (o:Entity {key: row.object})
CREATE (s)-[f:FACT]->(o) SET f = row"""


class Neo4j:
    def __init__(self, settings: Settings) -> None:
        self._databases = settings.neo4j_databases
        secret = settings.neo4j_password
        with _call():
            self._driver = neo4j.GraphDatabase.driver(
                settings.neo4j_url or "",
                auth=(settings.neo4j_user, secret.get_secret_value()) if secret else None,
                connection_timeout=TIMEOUT_SECONDS,
                connection_acquisition_timeout=TIMEOUT_SECONDS,  # which covers the handshake
                telemetry_disabled=True,
            )

    def close(self) -> None:
        self._driver.close()

    def check(self) -> None:
        for database in self._databases.values():
            with _call(), self._driver.session(database=database) as session:
                session.run("RETURN 1").consume()

    def graph(self, group: str, key: int) -> "Neo4jGraph":
        if group not in self._databases:
            raise ServiceError(
                f"The group {group} has a copy in Neo4j: name its database in NEO4J_DATABASES."
            )
        return Neo4jGraph(self._driver, self._databases[group], f"{key:x}")


@dataclass(frozen=True)
class Neo4jGraph:
    driver: neo4j.Driver
    database: str
    copy: str

    def links(self, entities: Collection[str], at: int) -> list[Link]:
        with self._reading() as tx:
            return [Link(*row) for row in tx.run(_LINKS, keys=list(entities), at=at)]

    def query(self, cypher: str, parameters: Mapping[str, Any]) -> list[dict[str, Any]]:
        with self._reading() as tx:
            try:
                rows = tx.run(cypher, dict(parameters)).fetch(MOST_ROWS + 1)
            except (ClientError, TypeError) as error:
                reason = str(getattr(error, "message", error)).partition("\n")[0][:200]
                raise InputError(f"The query was refused ({reason}): correct it.") from error
        if len(rows) > MOST_ROWS:
            raise LimitError(f"The query gives more than {MOST_ROWS:,} rows: add a LIMIT.")
        return [_plain(dict(row)) for row in rows]

    def is_filled(self) -> bool:
        with _call(), self.driver.session(database=self.database) as session:
            return session.run(_OWNER).value() == [self.copy]

    def replace(self, read: Callable[[], Contents]) -> None:
        """Writes only what differs, in one transaction. `read` runs under its lock, so the last is newest."""
        with _call(), self.driver.session(database=self.database) as session:
            if session.run(_OWNER).value() != [self.copy]:
                if session.run("MATCH (n) RETURN 1 LIMIT 1").value():
                    raise ServiceError(
                        f"The Neo4j database {self.database} holds other data: "
                        "empty it, or name another in NEO4J_DATABASES."
                    )
                for label, name in (("Reverie", "one"), ("Entity", "key")):
                    unique = f"FOR (n:{label}) REQUIRE n.{name} IS UNIQUE"
                    session.run(f"CREATE CONSTRAINT reverie_{name} IF NOT EXISTS {unique}").consume()
            with session.begin_transaction() as tx:
                # This takes a lock, so writers take turns; and the constraint refuses a second owner.
                tx.run("MERGE (c:Reverie {one: 1, copy: $copy}) SET c.one = 1", copy=self.copy).consume()
                entities, facts = read()
                had = {e["key"]: e for e in tx.run("MATCH (e:Entity) RETURN properties(e)").value()}
                held = {f["id"]: f for f in tx.run("MATCH ()-[f:FACT]->() RETURN properties(f)").value()}
                for statement, rows in (
                    (_DROP_FACTS, [fact for id_, fact in held.items() if facts.get(id_) != fact]),
                    (_DROP_ENTITIES, [entity for key, entity in had.items() if key not in entities]),
                    (_SAVE_ENTITIES, [entity for key, entity in entities.items() if had.get(key) != entity]),
                    (_ADD_FACTS, [fact for id_, fact in facts.items() if held.get(id_) != fact]),
                ):
                    for some in chunks(rows):
                        tx.run(statement, rows=some).consume()

    @contextmanager
    def _reading(self) -> Iterator[neo4j.Transaction]:
        """Never committed."""
        session = self.driver.session(database=self.database, default_access_mode=neo4j.READ_ACCESS)
        with _call(), session:
            tx = session.begin_transaction(timeout=TIMEOUT_SECONDS)
            try:
                if tx.run(_OWNER).value() != [self.copy]:
                    raise ServiceError(
                        f"The Neo4j database {self.database} does not hold this group: run `reverie copies`."
                    )
                yield tx
            finally:
                tx.close()


def _plain(value: Any) -> Any:
    """A node or a relationship is its properties, and a path the list of its relationships."""
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | neo4j.graph.Path):
        return [_plain(item) for item in value]
    return value if isinstance(value, str | int | float | None) else str(value)


def _call() -> AbstractContextManager[None]:
    return failing_as("Neo4j", "the NEO4J_ settings", DriverError, Neo4jError, OSError, ValueError)
