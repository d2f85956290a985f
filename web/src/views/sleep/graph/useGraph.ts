import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { bodyOf, client } from "@/api/client";
import type { GraphNeighbourhood } from "@/api/schema";
import { idIn, listIn, useAddress } from "@/lib/address";

const NODES_AT_FIRST = 18;
const NODES_AN_EXPANSION = 12;

/** The neighbourhood that the address names, united with those of the nodes that were expanded. */
export function useGraph() {
  const { around, centre, as_of, history, expanded } = useAddress().params;
  const time = { as_of, history: Boolean(history) };
  const queries = [
    { ...time, around, entity_id: idIn(centre), limit: NODES_AT_FIRST },
    ...listIn(expanded).map((id) => ({ ...time, entity_id: Number(id), limit: NODES_AN_EXPANSION })),
  ];
  return useQuery({
    queryKey: ["graph", queries],
    queryFn: async () =>
      unite(
        await Promise.all(
          queries.map((query) => bodyOf(client.GET("/api/system2/graph", { params: { query } }))),
        ),
      ),
    placeholderData: keepPreviousData,
  });
}

function unite(parts: GraphNeighbourhood[]): GraphNeighbourhood {
  const nodes = new Map(parts.flatMap((part) => part.nodes).map((node) => [node.id, node]));
  const edges = new Map(parts.flatMap((part) => part.edges).map((edge) => [edge.fact.id, edge]));
  const isWhole = (id: number) =>
    parts.some((part) => part.nodes.some((node) => node.id === id) && !part.expandable.includes(id));
  return {
    nodes: [...nodes.values()],
    edges: [...edges.values()],
    centre: parts[0]?.centre ?? null,
    expandable: [...nodes.keys()].filter((id) => !isWhole(id)),
  };
}
