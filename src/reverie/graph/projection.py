"""The graph as Neo4j holds it: facts and agents' experience, as someone in no private channel sees them."""

import json
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from reverie import moments
from reverie.assertions import FINISHED
from reverie.graph.view import GraphView
from reverie.settings import NOBODY
from reverie.store import nodes
from reverie.store.changes import Consumer
from reverie.store.experience import edges
from reverie.store.experience import nodes as recorded
from reverie.store.experience.edges import StoredEdge
from reverie.store.experience.nodes import StoredNode
from reverie.store.experience.partition import ExperienceScope, Partition
from reverie.store.scale import following
from reverie.store.scale.following import EVERYTHING
from reverie.store.scale.protocols import Experience, Facts, GraphCopy, Properties
from reverie.store.scope import Scope
from reverie.store.transaction import chunks

_PAGE = 512
_LONGEST_TEXT = 2_000


def bring_up(scope: Scope, items: Sequence[int]) -> None:
    """Facts are compared whole. Experience is too large for that, so `items` are the nodes that changed."""
    copy, public = copy_of(scope), ExperienceScope(scope.database, scope.group, NOBODY)
    if not isinstance(scope, ExperienceScope):
        copy.replace(partial(_facts, public))
        return
    if EVERYTHING in items:
        copy.clear_experience()
        with public.reading() as tx:
            items = recorded.all_ids(tx)
    for ids in chunks(items, _PAGE):
        copy.update_experience(partial(_experience, public, ids))


def has_lost_data(scope: Scope, waiting: int) -> bool:
    copy = copy_of(scope)
    if not isinstance(scope, ExperienceScope):
        return not copy.is_filled()
    held = copy.count_experience()
    with ExperienceScope(scope.database, scope.group, NOBODY).reading() as tx:
        return abs(held - sum(row[-1] for row in recorded.counts(tx))) > waiting


def copy_of(scope: Scope) -> GraphCopy:
    """The group's own key claims the database for its experience too."""
    with Scope(scope.database, scope.group).reading() as tx:
        key = following.keys(tx)[Consumer.NEO4J]
    return scope.database.engines.neo4j.graph(scope.group, key)


def _facts(public: ExperienceScope) -> Facts:
    with public.reading() as tx:
        periods = [period for period in GraphView(tx.home).everything() if period.predicate != FINISHED]
        sides = {side.key: side.name for period in periods for side in (period.subject, period.object)}
        known = nodes.by_key(tx.home, sides)
        links = _links(tx, edges.touching(tx, [node.id for node in known.values()]))
    entities: dict[str, Properties] = {
        key: {"key": key, "name": name, "type": "value"} for key, name in sides.items()
    }
    entities |= {key: {**entities[key], "id": node.id, "type": node.type} for key, node in known.items()}
    facts = {
        period.claims[0].id: _without_nulls(
            id=period.claims[0].id,
            subject=period.subject.key,
            predicate=period.predicate,
            object=period.object.key,
            starts=period.start,
            ends=period.end,
            valid_at=_written(period.start),
            invalid_at=_written(period.end),
            reason=period.reason,
        )
        for period in periods
    }
    return Facts(entities, facts, links, tx.hidden_channels)


def _experience(public: ExperienceScope, ids: Collection[int]) -> Experience:
    with public.reading() as tx:
        found = recorded.openings(tx, ids)
        links = _links(tx, edges.touching(tx, found))
    return Experience(list(map(_properties, found.values())), links, sorted(set(ids) - found.keys()))


def _links(tx: Partition, found: Sequence[StoredEdge]) -> list[Properties]:
    """Those whose ends are both public. An end is a node's id, or an entity's key."""
    ids = {end for edge in found for end in (edge.source_id, edge.target_id)}
    ends: dict[int, int | str] = {id_: id_ for id_ in recorded.standings(tx, ids)}
    ends |= {
        node.id: node.key for node in nodes.by_id(tx.home, (id_ for id_ in ids if id_ in tx.home.group.ids))
    }
    return [
        {
            "source": ends[edge.source_id],
            "target": ends[edge.target_id],
            "kind": edge.kind,
            "weight": edge.weight,
            "origin": edge.origin,
        }
        for edge in found
        if edge.source_id in ends and edge.target_id in ends
    ]


def _properties(node: StoredNode) -> Properties:
    own = _without_nulls(
        id=node.id,
        type=node.type,
        title=node.title,
        content=node.content[:_LONGEST_TEXT],
        tags=node.tags,
        author=node.author,
        channel=node.channel_id,
        created_at=_written(node.created_at),
        successes=node.successes,
        failures=node.failures,
    )
    return {name: _scalar(value) for name, value in node.properties.items() if name} | own


def _scalar(value: Any) -> Any:
    """Neo4j has no nested values, and its integers have 64 bits."""
    if isinstance(value, float) or (isinstance(value, int) and value.bit_length() < 64):
        return value
    return (value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))[:_LONGEST_TEXT]


def _written(moment: int) -> str | None:
    return time.isoformat() if (time := moments.to_datetime(moment)) else None


def _without_nulls(**properties: Any) -> Properties:
    return {name: value for name, value in properties.items() if value is not None}
