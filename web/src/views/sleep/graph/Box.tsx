import { Handle, type NodeProps, Position } from "@xyflow/react";
import { Plus } from "lucide-react";

import { idIn, listIn, useAddress } from "@/lib/address";
import { words } from "@/lib/format";
import { toneOfType } from "@/memory/entities";
import { IconButton } from "@/ui/IconButton";

import type { BoxNode } from "./elements";

export function Box({ data: { name, type, entityId, factId, expandable } }: NodeProps<BoxNode>) {
  const { params, change } = useAddress();
  const expanded = listIn(params.expanded);
  return (
    <div className={`box tone-${toneOfType(type)}`}>
      <Handle type="target" position={Position.Left} />
      <button
        title={name}
        aria-pressed={entityId !== undefined && idIn(params.node) === entityId}
        onClick={() => change({ node: entityId, fact: factId }, { replace: true })}
      >
        <small>{words(type)}</small> <span>{name}</span>
      </button>
      {expandable && !expanded.includes(String(entityId)) && (
        <IconButton
          icon={Plus}
          label={`Expand ${name}`}
          onClick={() => change({ expanded: [...expanded, entityId].join() })}
        />
      )}
      <Handle type="source" position={Position.Right} />
    </div>
  );
}
