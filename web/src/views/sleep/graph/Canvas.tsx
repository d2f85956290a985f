import "@xyflow/react/dist/style.css";

import { Background, Controls, MiniMap, ReactFlow, useReactFlow, useViewportStore } from "@xyflow/react";
import { useEffect, useMemo } from "react";

import type { GraphNeighbourhood } from "@/api/schema";
import { listIn } from "@/lib/address";
import { toneOfType } from "@/memory/entities";

import { Box } from "./Box";
import { type BoxNode, elementsOf } from "./elements";
import { FactLine } from "./FactLine";

const NODE_TYPES = { box: Box };
const EDGE_TYPES = { fact: FactLine };
const READABLE = { minZoom: 0.5, maxZoom: 1.1, padding: "40px" } as const;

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
        <Controls showInteractive={false} position="top-right" />
        <FitOnResize />
        <MiniMap<BoxNode> pannable zoomable nodeClassName={({ data }) => `tone-${toneOfType(data.type)}`} />
      </ReactFlow>
    </div>
  );
}

/** A panel that opens takes room from the canvas, and must not cover what was chosen. */
function FitOnResize() {
  const { fitView } = useReactFlow();
  const width = useViewportStore((state) => state.width);
  useEffect(() => void fitView(READABLE), [fitView, width]);
  return null;
}
