"""The graph as Neo4j holds it, and which Cypher may be run on it."""

import re
from typing import TYPE_CHECKING, Any

from reverie import moments
from reverie.assertions import FINISHED
from reverie.errors import InputError
from reverie.graph.view import GraphView
from reverie.settings import NOBODY
from reverie.store import nodes
from reverie.store.scope import Scope

if TYPE_CHECKING:
    from reverie.store.scale.neo4j import Contents

_LONGEST_QUERY = 10_000
_OPENING = re.compile(r"\s*(?:MATCH|OPTIONAL|RETURN|UNWIND|WITH)\b", re.IGNORECASE)
# Strings are searched too, so that nothing rests on parsing a query as the server does.
_FORBIDDEN = re.compile(
    r"""(?<![a-z_])(?:ALTER|CALL|CREATE|DELETE|DETACH|DROP|FOREACH|INSERT|LOAD|MERGE|REMOVE|SET|SHOW|TERMINATE|USE)
        (?![a-z_])
        | [\\`;] | // | /\* | \b0x | [^\s -~]  # whatever could disguise a word
        | \.\s*\w+\s*\(                        # a plug-in's function""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)


def require_read_only(query: str) -> None:
    """Refuses whatever writes, leaves the group's database, or runs code that is not Cypher."""
    if len(query) > _LONGEST_QUERY or not _OPENING.match(query):
        raise InputError(
            f"The query is not one that reads: start with MATCH, in at most {_LONGEST_QUERY:,} characters."
        )
    if found := _FORBIDDEN.search(query):
        raise InputError(f"A query may not hold {found[0]!r}: only read, and pass text as parameters.")


def bring_up(scope: Scope, key: int) -> None:
    scope.database.engines.neo4j.graph(scope.group, key).replace(lambda: _contents(scope))


def _contents(scope: Scope) -> "Contents":
    """Every period of every fact, as someone in no private channel sees them."""
    with Scope(scope.database, scope.group, NOBODY).reading() as tx:
        periods = [period for period in GraphView(tx).everything() if period.predicate != FINISHED]
        sides = {side.key: side.name for period in periods for side in (period.subject, period.object)}
        types = {each: node.type for each, node in nodes.by_key(tx, sides).items()}
    entities = {
        each: {"key": each, "name": name, "type": types.get(each, "value")} for each, name in sides.items()
    }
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
    return entities, facts


def _written(moment: int) -> str | None:
    return time.isoformat() if (time := moments.to_datetime(moment)) else None


def _without_nulls(**properties: Any) -> dict[str, Any]:
    return {name: value for name, value in properties.items() if value is not None}
