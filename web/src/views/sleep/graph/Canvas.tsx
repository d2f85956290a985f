import "@xyflow/react/dist/style.css";

import { Background, Controls, MiniMap, ReactFlow } from "@xyflow/react";
import { useMemo } from "react";

import type { GraphNeighbourhood } from "@/api/schema";
import { listIn } from "@/lib/address";
import { toneOfType } from "@/memory/entities";

import { Box } from "./Box";
import { type BoxNode, elementsOf } from "./elements";
import { FactLine } from "./FactLine";

const NODE_TYPES = { box: Box };
const EDGE_TYPES = { fact: FactLine };
const READABLE = { minZoom: 0.6, maxZoom: 1.1, padding: 0.06 };

export function Canvas({ graph, hide }: { graph: GraphNeighbourhood; hide: string | undefined }) {
  const { nodes, edges } = useMemo(() => elementsOf(graph, listIn(hide)), [graph, hide]);
  return (
    <div className="canvas">
      {/* Other elements are another picture, which is fitted afresh. */}
      <ReactFlow
        key={[...nodes, ...edges].map(({ id }) => id).join()}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        nodeOrigin={[0.5, 0.5]}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        minZoom={0.15}
        fitView
        fitViewOptions={READABLE}
      >
        <Background gap={22} />
        <Controls showInteractive={false} />
        <MiniMap<BoxNode> pannable zoomable nodeClassName={({ data }) => `tone-${toneOfType(data.type)}`} />
      </ReactFlow>
    </div>
  );
}
