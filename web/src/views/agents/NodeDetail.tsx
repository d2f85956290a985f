import { api, client } from "@/api/client";
import { usePages } from "@/api/pages";
import { count, joined, moment } from "@/lib/format";
import { Meter } from "@/ui/Meter";
import { More } from "@/ui/More";
import { Section } from "@/ui/Section";
import { Loaded } from "@/ui/States";

import { Chain } from "./Chain";
import { NodeItem } from "./NodeItem";

export function NodeDetail({ id }: { id: number }) {
  const node = api.useQuery("get", "/api/experience/nodes/{node_id}", { params: { path: { node_id: id } } });
  return (
    <Loaded query={node} subject="experience">
      {(found) => (
        <article className="card detail" aria-label={found.title}>
          <header className="stack">
            <NodeItem node={found} />
            <p className="spread meta">
              {joined(
                found.author,
                moment(found.created_at),
                count(found.accesses, "use"),
                count(found.successes, "success", "successes"),
                count(found.failures, "failure"),
              )}
              <Meter label="Vitality" value={found.vitality} />
            </p>
          </header>
          {["session", "decision", "outcome", "lesson"].includes(found.type) && <Chains nodeId={id} />}
          {found.type === "session" && <Steps sessionId={id} />}
        </article>
      )}
    </Loaded>
  );
}

function Chains({ nodeId }: { nodeId: number }) {
  const chains = api.useQuery("get", "/api/experience/nodes/{node_id}/chains", {
    params: { path: { node_id: nodeId } },
  });
  return (
    <Loaded query={chains}>
      {({ items }) => (
        <Section title="Reasoning chains" items={items}>
          {(chain) => <Chain chain={chain} />}
        </Section>
      )}
    </Loaded>
  );
}

function Steps({ sessionId }: { sessionId: number }) {
  const steps = usePages(["steps", sessionId], (offset) =>
    client.GET("/api/experience/sessions/{session_id}/steps", {
      params: { path: { session_id: sessionId }, query: { offset } },
    }),
  );
  return (
    <section className="section" aria-label="Steps">
      <h2 className="eyebrow">Steps</h2>
      <Loaded query={steps} empty={<p className="muted">None was recorded.</p>}>
        {(nodes) => (
          <ol className="items">
            {nodes.map((node) => (
              <li key={node.id}>
                <NodeItem node={node} folded />
              </li>
            ))}
          </ol>
        )}
      </Loaded>
      <More pages={steps} />
    </section>
  );
}
