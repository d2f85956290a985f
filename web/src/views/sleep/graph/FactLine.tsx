import type { Point } from "@dagrejs/dagre";
import { BaseEdge, EdgeLabelRenderer, type EdgeProps } from "@xyflow/react";

import { idIn, useAddress } from "@/lib/address";
import { words } from "@/lib/format";

import type { FactEdge } from "./elements";

export function FactLine({ data, markerEnd }: EdgeProps<FactEdge>) {
  const { params, change } = useAddress();
  if (!data) return null;
  const { fact, points, label } = data;
  return (
    <>
      <BaseEdge
        path={curveThrough(points)}
        markerEnd={markerEnd}
        strokeDasharray={fact.current ? undefined : "4 4"}
      />
      <EdgeLabelRenderer>
        <button
          className="edge-label nopan"
          style={{ left: label.x, top: label.y }}
          aria-label={`${fact.subject} ${words(fact.predicate)} ${fact.object}`}
          aria-pressed={idIn(params.fact) === fact.id}
          data-ended={!fact.current || undefined}
          onClick={() => change({ fact: fact.id, node: null }, { replace: true })}
        >
          {words(fact.predicate)}
        </button>
      </EdgeLabelRenderer>
    </>
  );
}

function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const from = points[index - 1];
      if (!from) return `M ${x} ${y}`;
      const between = (from.x + x) / 2;
      return `C ${between} ${from.y} ${between} ${y} ${x} ${y}`;
    })
    .join(" ");
}
