"""All of a group's experience as one document."""

import json
from collections import defaultdict
from collections.abc import Iterator

from reverie.errors import InputError
from reverie.experience.records import Edge, Neighbourhood, Node
from reverie.experience.reports import entities_among
from reverie.language.markdown import inline, verbatim
from reverie.serialise import jsonable
from reverie.store.experience import edges, nodes
from reverie.store.experience.partition import Partition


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
        target = f"{inline(titles[edge.target_id])} ({edge.target_id})"
        leaving[edge.source_id].append(f"- {edge.kind}: {target}, {edge.origin}, weight {edge.weight:.2f}")
    yield "# Experience"
    for node in graph.nodes:
        yield f"## {inline(node.title)}"
        yield (
            f"{node.type} {node.id}, by {inline(node.author)} on {node.created_at:%Y-%m-%d}. {node.level}, "
            f"{node.successes} succeeded, {node.failures} failed{', dormant' if node.dormant else ''}."
        )
        described = {**node.properties, "tags": node.tags, "aliases": node.aliases}
        details = [f"{name}: {value}" for name, value in described.items() if value != []]
        if text := "\n".join([*details, node.content]).strip():
            yield verbatim(text)
        if leaving[node.id]:
            yield "\n".join(leaving[node.id])
    for entity in graph.entities:
        yield "\n\n".join([f"## {inline(entity.name)}", f"{entity.type} {entity.id}", *leaving[entity.id]])
