import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { bodyOf, client, isNotFound } from "@/api/client";
import type { GraphNeighbourhood, paths } from "@/api/schema";
import { idIn, listIn, useAddress } from "@/lib/address";

type Query = paths["/api/system2/graph"]["get"]["parameters"]["query"];

const NODES_AT_FIRST = 18;
const NODES_AN_EXPANSION = 12;

/** The neighbourhood that the address names, united with those of the nodes that were expanded. */
export function useGraph() {
  const { around, centre, as_of, history, expanded } = useAddress().params;
  const time = { as_of, history: Boolean(history) };
  const first = { ...time, around, entity_id: idIn(centre), limit: NODES_AT_FIRST };
  const expansions = listIn(expanded).map((id) => ({
    ...time,
    entity_id: Number(id),
    limit: NODES_AN_EXPANSION,
  }));
  return useQuery({
    queryKey: ["graph", first, expansions],
    queryFn: async () => {
      const parts = await Promise.all([
        neighbourhood(first),
        ...expansions.map((query) => neighbourhood(query).catch(skipIfGone)),
      ]);
      return unite(parts.flat());
    },
    placeholderData: keepPreviousData,
  });
}

function neighbourhood(query: Query): Promise<GraphNeighbourhood> {
  return bodyOf(client.GET("/api/system2/graph", { params: { query } }));
}

/** A node that was expanded may since have been forgotten, or merged into another. */
function skipIfGone(error: unknown): [] {
  if (isNotFound(error)) return [];
  throw error;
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
