import type { Node } from "@/api/schema";
import { words } from "@/lib/format";
import { Badge } from "@/ui/Badge";
import { Properties } from "@/ui/Properties";

import { NodeMenu } from "./NodeMenu";

export function NodeItem({ node, folded }: { node: Node; folded?: boolean }) {
  const { success, ...properties } = node.properties;
  const unsaid = Object.entries(properties).filter(
    ([, value]) => value !== node.content && value !== node.title,
  );
  const body = (
    <>
      {node.content !== node.title && <p className="verbatim muted">{node.content}</p>}
      <Properties values={Object.fromEntries(unsaid)} />
    </>
  );
  return (
    <div className="node">
      <div className="row">
        <span className="eyebrow">{words(node.type)}</span>
        <b className="grow">{node.title}</b>
        {success === true && <Badge tone="green">Succeeded</Badge>}
        {success === false && <Badge tone="red">Failed</Badge>}
        <Badge>{node.dormant ? `${node.level}, dormant` : node.level}</Badge>
        <NodeMenu node={node} />
      </div>
      {folded ? (
        <details>
          <summary className="meta">Details</summary>
          {body}
        </details>
      ) : (
        body
      )}
    </div>
  );
}
