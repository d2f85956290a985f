"""Puts a node's passages into the index that messages use. Vectors follow from the change log."""

import json
import re
from collections.abc import Sequence
from typing import Any

from reverie.language.passages import Range
from reverie.language.passages import passages as cut
from reverie.language.terms import terms
from reverie.store import changes, passages
from reverie.store.changes import Consumer
from reverie.store.experience.nodes import StoredNode
from reverie.store.experience.partition import Partition
from reverie.store.passages import Passage
from reverie.store.schema import PASSAGE_BITS, experience

_BOOKKEEPING = frozenset({"agent_id", "status", "tool_name", "success", "duration_ms"})
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # in tools' output, glued to the words that matter most


def index(tx: Partition, new: Sequence[StoredNode]) -> None:
    rows = []
    for node in new:
        text = body(node)
        for number, (start, stop) in enumerate(_ranges(node, text)):
            found = terms(under_title(node, text[start:stop]))
            rows.append(Passage((node.id << PASSAGE_BITS) + number, start, stop, 0, f" {' '.join(found)} "))
    passages.add(tx, rows)
    changes.record(tx, [Consumer.VECTORS], {node.id: node.updated_at for node in new})
    tx.indexed += (node.id for node in new)


def reindex(tx: Partition, node: StoredNode) -> None:
    passages.remove(tx, [node.id], experience)
    index(tx, [node])


def body(node: StoredNode) -> str:
    described = [_as_text(value) for name, value in node.properties.items() if name not in _BOOKKEEPING]
    return "\n".join(filter(None, [", ".join(node.aliases), *described, node.content, ", ".join(node.tags)]))


def under_title(node: StoredNode, passage: str) -> str:
    """The title says what each of the passages is about."""
    text = passage if passage.startswith(node.title.removesuffix("…")) else f"{node.title}\n{passage}"
    return _COLOUR_CODE.sub("", text)


def _ranges(node: StoredNode, text: str) -> list[Range]:
    """A tool's output can be huge, and says what happened at its start and at its end."""
    ranges = cut(text)
    return [ranges[0], ranges[-1]] if node.type == "tool_call" and ranges[2:] else ranges


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_as_text(item)}" for name, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_as_text, value))
    return value if isinstance(value, str) else json.dumps(value)
