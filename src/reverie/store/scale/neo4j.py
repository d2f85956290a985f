"""Neo4j: a database for each group, since Cypher can read all of the one that it runs in."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import product
from typing import Any

import neo4j
from neo4j.exceptions import ClientError, DriverError, Neo4jError

from reverie.errors import InputError, LimitError, ServiceError
from reverie.settings import Settings
from reverie.store.scale.engines import TIMEOUT_SECONDS
from reverie.store.scale.protocols import Experience, Facts, Link, Properties, failing_as
from reverie.store.transaction import chunks

MOST_ROWS = 10_000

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
_UNLINK_ENTITIES = "UNWIND $rows AS row MATCH (:Entity {key: row.key})-[l:LINK]-() DELETE l"
_DROP_EXPERIENCE = "UNWIND $rows AS row MATCH (x:Experience {id: row}) DETACH DELETE x"
_ADD_EXPERIENCE = "UNWIND $rows AS row CREATE (x:Experience {id: row.id}) SET x = row"
_CLOSED = "MATCH (c:Reverie) RETURN c.closed"
_DROP_PRIVATE = "MATCH (x:Experience) WHERE x.channel IN $channels DETACH DELETE x"
_ADD_LINKS = """
UNWIND $rows AS row MATCH (s:%s: row.source}) MATCH (t:%s: row.target})
CREATE (s)-[:LINK {kind: row.kind, weight: row.weight, origin: row.origin}]->(t)"""
_ENDS = {int: "Experience {id", str: "Entity {key"}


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

    def replace(self, read: Callable[[], Facts]) -> None:
        """Writes only what differs, in one transaction."""
        with self._writing() as tx:
            entities, facts, links, closed = read()
            had = {e["key"]: e for e in tx.run("MATCH (e:Entity) RETURN properties(e)").value()}
            held = {f["id"]: f for f in tx.run("MATCH ()-[f:FACT]->() RETURN properties(f)").value()}
            changed = {key: entity for key, entity in entities.items() if had.get(key) != entity}
            _each(tx, _DROP_FACTS, [fact for id_, fact in held.items() if facts.get(id_) != fact])
            _each(tx, _DROP_ENTITIES, [entity for key, entity in had.items() if key not in entities])
            _each(tx, _SAVE_ENTITIES, changed.values())
            _each(tx, _ADD_FACTS, [fact for id_, fact in facts.items() if held.get(id_) != fact])
            _each(tx, _UNLINK_ENTITIES, changed.values())
            _link(tx, [link for link in links if link["source"] in changed or link["target"] in changed])
            if newly := closed.difference(tx.run(_CLOSED).value()[0] or ()):
                tx.run(_DROP_PRIVATE, channels=list(newly)).consume()
                tx.run("MATCH (c:Reverie) SET c.closed = $channels", channels=sorted(closed)).consume()

    def update_experience(self, read: Callable[[], Experience]) -> None:
        with self._writing() as tx:
            nodes, links, gone = read()
            _each(tx, _DROP_EXPERIENCE, [*gone, *(node["id"] for node in nodes)])
            _each(tx, _ADD_EXPERIENCE, nodes)
            _link(tx, links)

    def clear_experience(self) -> None:
        """A part at a time, as a transaction is held in the server's memory."""
        while True:
            with self._writing() as tx:
                if not (ids := tx.run("MATCH (x:Experience) RETURN x.id LIMIT 5000").value()):
                    return
                _each(tx, _DROP_EXPERIENCE, ids)

    def count_experience(self) -> int:
        with self._reading() as tx:
            return int(tx.run("MATCH (x:Experience) RETURN count(x)").value()[0])

    @contextmanager
    def _writing(self) -> Iterator[neo4j.Transaction]:
        """Claims the database if it is empty."""
        with _call(), self.driver.session(database=self.database) as session:
            is_ours = session.run(_OWNER).value() == [self.copy]
            if not is_ours and session.run("MATCH (n) RETURN 1 LIMIT 1").value():
                raise ServiceError(
                    f"The Neo4j database {self.database} holds other data: "
                    "empty it, or name another in NEO4J_DATABASES."
                )
            for label, name in (("Reverie", "one"), ("Entity", "key"), ("Experience", "id")):
                unique = f"FOR (n:{label}) REQUIRE n.{name} IS UNIQUE"
                session.run(f"CREATE CONSTRAINT reverie_{name} IF NOT EXISTS {unique}").consume()
            with session.begin_transaction() as tx:
                # This takes a lock, so writers take turns; and the constraint refuses a second owner.
                tx.run("MERGE (c:Reverie {one: 1, copy: $copy}) SET c.one = 1", copy=self.copy).consume()
                yield tx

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


def _each(tx: neo4j.Transaction, statement: str, rows: Iterable[Any]) -> None:
    for some in chunks(rows):
        tx.run(statement, rows=some).consume()


def _link(tx: neo4j.Transaction, links: Sequence[Properties]) -> None:
    """A link whose other end has yet to come is made when it does."""
    for source, target in product(_ENDS, repeat=2):
        alike = (link for link in links if (type(link["source"]), type(link["target"])) == (source, target))
        _each(tx, _ADD_LINKS % (_ENDS[source], _ENDS[target]), alike)


def _plain(value: Any) -> Any:
    """A node or a relationship is its properties, and a path the list of its relationships."""
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | neo4j.graph.Path):
        return [_plain(item) for item in value]
    return value if isinstance(value, str | int | float | None) else str(value)


def _call() -> AbstractContextManager[None]:
    return failing_as("Neo4j", "the NEO4J_ settings", DriverError, Neo4jError, OSError, ValueError)
