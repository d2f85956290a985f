"""Brings a group's copies up to date. One that cannot be reached keeps its place in the change log."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from reverie.errors import InputError, ServiceError, StoreError
from reverie.graph import cypher, projection
from reverie.store import changes
from reverie.store.changes import Consumer
from reverie.store.experience.partition import ExperienceScope
from reverie.store.scale import following, long_texts, vector_copies
from reverie.store.scale.engines import SWITCHES
from reverie.store.scale.following import OF_VECTORS
from reverie.store.scope import Scope

_BATCH = 512
_MOST_RACES_LOST = 3

log = logging.getLogger("reverie")


@dataclass(frozen=True, slots=True)
class Copy:
    """`waiting` counts the changes that it has yet to follow, and `problem` says why it could not."""

    engine: str
    waiting: int
    problem: str | None = None


def catch_up(scope: Scope, *, verify: bool = False, rebuild: bool = False) -> list[Copy]:
    """Starts the copies that the settings ask for. With `verify`, one that has lost data is made again."""
    problems = {}
    for part in _parts(scope):
        for engine in _start_wanted(part):
            try:
                _follow(part, engine, verify=verify, rebuild=rebuild)
            except (ServiceError, StoreError) as error:
                problems[engine] = str(error)
    for engine, problem in problems.items():
        log.warning(
            f"The copy in {engine} is behind, and keeps anything forgotten until it catches up. {problem}"
        )
    return [Copy(engine, waiting, problems.get(engine)) for engine, waiting in backlogs(scope).items()]


def backlogs(scope: Scope) -> dict[Consumer, int]:
    found: dict[Consumer, int] = {}
    for part in _parts(scope):
        with part.reading() as tx:
            for engine in following.keys(tx):
                found[engine] = found.get(engine, 0) + changes.count(tx, engine)
    return found


def detach(scope: Scope, engine: str) -> None:
    if engine not in (Consumer.QDRANT, Consumer.NEO4J):
        raise InputError(f"{engine!r} cannot be detached: name qdrant or neo4j.")
    engines = scope.database.engines
    if engines.has_graph_of(scope.group) if engine == Consumer.NEO4J else engine in engines.on:
        # A new copy would start at once, and the old one be left where no `forget` could reach it.
        raise InputError(f"{engine} is still switched on: unset {SWITCHES[Consumer(engine)]} first.")
    for part in reversed(_parts(scope)):  # experience follows Neo4j under the group's key
        with part.writing() as tx:
            following.stop(tx, Consumer(engine))


def run_cypher(scope: Scope, query: str, parameters: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Never on a copy that is behind, which may hold what was forgotten or made private."""
    cypher.require_read_only(query)
    if not scope.database.engines.has_graph_of(scope.group):
        raise InputError(f"Cypher needs a Neo4j database for {scope.group}: set {SWITCHES[Consumer.NEO4J]}.")
    for part in _parts(scope):
        if Consumer.NEO4J in _start_wanted(part) and not _follow(part, Consumer.NEO4J, verify=True):
            raise ServiceError("Neo4j is behind, as the graph keeps changing: try again shortly.")
    return projection.copy_of(scope).query(query, parameters)


def _parts(scope: Scope) -> tuple[Scope, Scope]:
    return Scope(scope.database, scope.group), ExperienceScope(scope.database, scope.group)


def _start_wanted(scope: Scope) -> list[Consumer]:
    """Returns all the copies that the group has."""
    engines = scope.database.engines
    with scope.reading() as tx:
        started, wanted = list(following.keys(tx)), [engines.for_vectors(tx.group.vector_count)]
    if engines.has_graph_of(scope.group) and (
        tx.group.passage_count or not isinstance(scope, ExperienceScope)
    ):
        wanted.append(Consumer.NEO4J)
    if Consumer.BUCKET in engines.on and tx.group.passage_count:
        wanted.append(Consumer.BUCKET)
    for engine in wanted:
        if engine and engine not in started and (engine != Consumer.HNSW or engines.hnsw.install()):
            with scope.writing() as tx:
                following.start(tx, engine)
            started.append(engine)
    return started


def _follow(scope: Scope, engine: Consumer, *, verify: bool, rebuild: bool = False) -> bool:
    """Returns whether the copy has all that was written before the call."""
    with scope.reading() as tx:
        key, waiting = following.keys(tx)[engine], changes.count(tx, engine)
        is_far_behind = engine in OF_VECTORS and waiting > tx.group.vector_count / 2
    if rebuild or is_far_behind or (verify and _has_lost_data(scope, engine, key, waiting)):
        with scope.writing() as tx:
            following.start(tx, engine)
    races_lost = 0
    while races_lost < _MOST_RACES_LOST:
        with scope.reading() as tx:
            batch = following.next_batch(tx, engine, _BATCH)
        if not batch:
            return True
        _bring_up(scope, engine, key, [change.item_id for change in batch])
        with scope.writing() as tx:
            races_lost += not following.settle(tx, engine, batch)
    return False


def _has_lost_data(scope: Scope, engine: Consumer, key: int, waiting: int) -> bool:
    engines = scope.database.engines
    if engine not in OF_VECTORS:
        return engine == Consumer.NEO4J and projection.has_lost_data(scope, waiting)
    held = engines.vectors(engine).count(key)
    with scope.reading() as tx:
        return abs(held - tx.group.vector_count) > max(waiting, changes.count(tx, engine))


def _bring_up(scope: Scope, engine: Consumer, key: int, items: Sequence[int]) -> None:
    if engine == Consumer.NEO4J:
        projection.bring_up(scope, items)
    elif engine == Consumer.BUCKET:
        long_texts.bring_up(scope, key, items)
    else:
        vector_copies.bring_up(scope, scope.database.engines.vectors(engine), key, items)
