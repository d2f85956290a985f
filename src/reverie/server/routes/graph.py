"""Facts, entities and the sleep that makes them."""

from dataclasses import dataclass
from datetime import UTC, datetime

from fastapi import APIRouter

from reverie.graph.neighbourhood import Neighbourhood
from reverie.ontology import Predicate, TypeDef
from reverie.records import Entity, Fact, FactChange, Reflection, SleepRun
from reverie.server.services import Reading, Writing
from reverie.server.shapes import Id, Name, Page, Paging, When

router = APIRouter(tags=["graph"])

_UNDATED = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class EntityProfile:
    """`timeline` is every period of every fact about it, oldest first."""

    entity: Entity
    timeline: list[Fact]
    reflections: list[Reflection]


@dataclass(frozen=True, slots=True)
class Vocabulary:
    types: list[TypeDef]
    predicates: list[Predicate]


@router.get("/facts")
def list_facts(
    memory: Reading,
    paging: Paging,
    as_of: When | None = None,
    history: bool = False,
    about: Name | None = None,
    predicate: Name | None = None,
) -> Page[Fact]:
    """The facts that hold now or `as_of` a date. With `history`, every period known by then."""
    return paging.of(memory.facts(as_of, history, about=about, predicate=predicate))


@router.get("/changes")
def list_changes(memory: Reading, paging: Paging, since: When, until: When | None = None) -> Page[FactChange]:
    """The facts that started or ended in a period."""
    return paging.of(memory.changes(since, until))


@router.get("/entities")
def list_entities(memory: Reading, paging: Paging, type: Name | None = None) -> Page[Entity]:  # noqa: A002  # the ontology's word
    return paging.of(memory.graph.entities(type))


@router.get("/entities/{entity_id}")
def get_entity(memory: Reading, entity_id: Id) -> EntityProfile:
    entity = memory.graph.entity(entity_id)
    timeline = sorted(memory.facts(history=True, about=entity.name), key=lambda f: f.valid_at or _UNDATED)
    return EntityProfile(entity, timeline, memory.graph.reflections(entity.name))


@router.get("/reflections")
def list_reflections(memory: Reading, paging: Paging, about: Name | None = None) -> Page[Reflection]:
    """Patterns across episodes."""
    return paging.of(memory.graph.reflections(about))


@router.get("/ontology")
def get_ontology(memory: Reading) -> Vocabulary:
    ontology = memory.graph.ontology
    return Vocabulary(list(ontology.types.values()), list(ontology.predicates.values()))


@router.get("/system2/graph")
def get_graph(
    memory: Reading,
    entity_id: Id | None = None,
    around: Name | None = None,
    as_of: When | None = None,
    history: bool = False,
    limit: int = 40,
) -> Neighbourhood:
    """Up to `limit` (at most 500) entities: near one given by id or name, or else of the latest facts."""
    centre = around if entity_id is None else entity_id
    return memory.graph.neighbourhood(centre, as_of=as_of, limit=limit, history=history)


@router.post("/system2/consolidate")
def consolidate(memory: Writing) -> SleepRun:
    """Runs a sleep cycle and waits for it. POST /api/jobs/sleep does not wait."""
    return memory.sleep()


@router.get("/system2/runs")
def list_runs(memory: Reading, paging: Paging) -> Page[SleepRun]:
    """Sleep runs with their diffs, newest first."""
    return paging.fetch(lambda limit, offset: memory.runs(offset + limit)[offset:])
