/** Turns a neighbourhood into React Flow's nodes and edges. */

import type { Point } from "@dagrejs/dagre";
import { type Edge, MarkerType, type Node } from "@xyflow/react";

import type { Fact, GraphNeighbourhood } from "@/api/schema";

import { BOX, draw } from "./layout";

/** An entity, or a value such as a due date, which has no `entityId`. */
export type BoxNode = Node<
  { name: string; type: string; entityId?: number; expandable?: boolean; factId?: number },
  "box"
>;
export type FactEdge = Edge<{ fact: Fact; points: Point[]; label: Point }, "fact">;

export function elementsOf(graph: GraphNeighbourhood, hiddenTypes: string[]) {
  const boxes = new Map<string, BoxNode["data"]>();
  for (const { id, name, type } of graph.nodes) {
    if (!hiddenTypes.includes(type))
      boxes.set(`${id}`, { name, type, entityId: id, expandable: graph.expandable.includes(id) });
  }
  for (const { source, target, fact } of graph.edges) {
    if (target === null && boxes.has(`${source}`))
      boxes.set(`value-${fact.id}`, { name: fact.object, type: "value", factId: fact.id });
  }
  const links = graph.edges
    .map(({ source, target, fact }) => ({
      id: `${fact.id}`,
      source: `${source}`,
      target: `${target ?? `value-${fact.id}`}`,
      fact,
    }))
    .filter(({ source, target }) => boxes.has(source) && boxes.has(target));

  const picture = draw([...boxes.keys()], links);
  const nodes = [...boxes].flatMap(([id, data]): BoxNode[] => {
    const position = picture.boxes.get(id);
    return position ? [{ id, type: "box", position, data, ...BOX }] : [];
  });
  const edges = links.flatMap(({ fact, ...link }): FactEdge[] => {
    const route = picture.routes.get(link.id);
    return route
      ? [{ ...link, type: "fact", data: { fact, ...route }, markerEnd: { type: MarkerType.ArrowClosed } }]
      : [];
  });
  return { nodes, edges };
}
