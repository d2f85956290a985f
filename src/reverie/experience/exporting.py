"""All of a group's experience as one document."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator

from reverie.errors import InputError
from reverie.experience.records import Edge, Neighbourhood, Node
from reverie.experience.reports import entities_among
from reverie.serialise import jsonable
from reverie.store.experience import edges, nodes
from reverie.store.experience.partition import Partition

_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~]")
_LINE_BREAK = re.compile(r"\r\n?|\n")


def export(tx: Partition, format_name: str) -> str:
    if format_name not in ("markdown", "json"):
        raise InputError(f"{format_name[:80]!r} is not a format: use markdown or json.")
    graph = _graph(tx)
    if format_name == "markdown":
        return "\n\n".join(_markdown(graph)) + "\n"
    parts = {name: part for name, part in jsonable(graph).items() if name != "truncated"}
    return json.dumps(parts, ensure_ascii=False, indent=1)


def _graph(tx: Partition) -> Neighbourhood:
    all_nodes, all_edges = nodes.everything(tx), edges.everything(tx)
    entities = entities_among(tx, {end for edge in all_edges for end in (edge.source_id, edge.target_id)})
    seen = {node.id for node in all_nodes} | {entity.id for entity in entities}
    shown = [Edge.of(edge) for edge in all_edges if {edge.source_id, edge.target_id} <= seen]
    return Neighbourhood([Node.of(node) for node in all_nodes], entities, shown, truncated=False)


def _markdown(graph: Neighbourhood) -> Iterator[str]:
    titles = {node.id: node.title for node in graph.nodes} | {each.id: each.name for each in graph.entities}
    leaving = defaultdict(list)
    for edge in graph.edges:
        target = f"{_inline(titles[edge.target_id])} ({edge.target_id})"
        leaving[edge.source_id].append(f"- {edge.kind}: {target}, {edge.origin}, weight {edge.weight:.2f}")
    yield "# Experience"
    for node in graph.nodes:
        yield f"## {_inline(node.title)}"
        yield (
            f"{node.type} {node.id}, by {_inline(node.author)} on {node.created_at:%Y-%m-%d}. {node.level}, "
            f"{node.successes} succeeded, {node.failures} failed{', dormant' if node.dormant else ''}."
        )
        described = {**node.properties, "tags": node.tags, "aliases": node.aliases}
        details = [f"{name}: {value}" for name, value in described.items() if value != []]
        if text := "\n".join([*details, node.content]).strip():
            yield "\n".join(f"    {line}" for line in _LINE_BREAK.split(text))  # indented, it stays text
        if leaving[node.id]:
            yield "\n".join(leaving[node.id])
    for entity in graph.entities:
        yield "\n\n".join([f"## {_inline(entity.name)}", f"{entity.type} {entity.id}", *leaving[entity.id]])


def _inline(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
