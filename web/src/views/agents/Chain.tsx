import type { ReasoningChain } from "@/api/schema";
import { EntityLinks } from "@/memory/EntityLinks";

import { NodeItem } from "./NodeItem";

/** From what a decision rested on, through what came of it, to what was learnt. */
export function Chain({
  chain: { context, entities, decision, outcomes, lessons },
}: {
  chain: ReasoningChain;
}) {
  return (
    <ol className="reasoning">
      {entities.length > 0 && (
        <li>
          <EntityLinks entities={entities} />
        </li>
      )}
      {[...context, decision, ...outcomes, ...lessons].map((node, index) => (
        <li key={index}>
          <NodeItem node={node} />
        </li>
      ))}
    </ol>
  );
}
