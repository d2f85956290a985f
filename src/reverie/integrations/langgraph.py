"""LangGraph's long-term store, kept in a `Memory`."""

import asyncio
import operator
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
)

from reverie.errors import InputError
from reverie.experience.shelf import Shelved
from reverie.memory import Memory

_COMPARISONS = {f"${name}": getattr(operator, name) for name in ("eq", "ne", "gt", "lt")}
_COMPARISONS |= {"$gte": operator.ge, "$lte": operator.le}


class ReverieStore(BaseStore):
    """Items are redacted, durable, and searched by meaning with no embedding model to set up."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self._shelf = memory.agent.shelf

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return [self._run(op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _run(self, op: Op) -> Result:
        match op:
            case GetOp(namespace, key):
                if found := self._shelf.get(path := (*namespace, key)):
                    return Item(**_fields(replace(found, path=path)))
            case PutOp(namespace, key, None):
                self._shelf.remove((*namespace, key))
            case PutOp(namespace, key, dict(value)):
                self._shelf.put((*namespace, key), value)
            case SearchOp():
                return self._search(op)
            case ListNamespacesOp():
                return self._namespaces(op)
            case _:
                raise InputError("The store cannot keep that value: give a dictionary.")
        return None

    def _search(self, op: SearchOp) -> list[SearchItem]:
        below = self._shelf.under(op.namespace_prefix, op.query)
        wanted = self._shelf.as_stored(op.filter) if op.filter else {}
        passing = [each for each in below if _passes(each.value, wanted)]
        return [SearchItem(**_fields(each), score=each.score) for each in passing[op.offset :][: op.limit]]

    def _namespaces(self, op: ListNamespacesOp) -> list[tuple[str, ...]]:
        namespaces = {
            each.path[:-1][: op.max_depth]
            for each in self._shelf.under()
            if all(_meets(each.path[:-1], condition) for condition in op.match_conditions or ())
        }
        return sorted(namespaces)[op.offset :][: op.limit]


def _fields(found: Shelved) -> dict[str, Any]:
    return {
        "namespace": found.path[:-1],
        "key": found.path[-1],
        "value": found.value,
        "created_at": found.created_at,
        "updated_at": found.updated_at,
    }


def _passes(value: Any, wanted: Any) -> bool:
    if not isinstance(wanted, Mapping):
        return bool(value == wanted)
    return all(
        _compares(value, name, part)
        if name.startswith("$")
        else isinstance(value, Mapping) and _passes(value.get(name), part)
        for name, part in wanted.items()
    )


def _compares(value: Any, comparison: str, bound: Any) -> bool:
    if comparison not in _COMPARISONS:
        raise InputError(f"{comparison!r} is not a comparison: use one of {', '.join(_COMPARISONS)}.")
    try:
        return bool(_COMPARISONS[comparison](value, bound))
    except TypeError:  # the field is missing, or of another kind
        return False


def _meets(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    step = 1 if condition.match_type == "prefix" else -1
    pairs = zip(namespace[::step], condition.path[::step], strict=False)
    return len(namespace) >= len(condition.path) and all(wanted in ("*", label) for label, wanted in pairs)
