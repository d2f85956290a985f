import { Link } from "wouter";

import { api, client } from "@/api/client";
import { usePages } from "@/api/pages";
import type { Node } from "@/api/schema";
import { idIn, useAddress } from "@/lib/address";
import { day, joined, words } from "@/lib/format";
import { More } from "@/ui/More";
import { Loaded } from "@/ui/States";

export function Sessions() {
  const sessions = usePages(["sessions"], (offset) =>
    client.GET("/api/experience/sessions", { params: { query: { offset, limit: 20 } } }),
  );
  return (
    <nav className="choices" aria-label="Sessions">
      <Loaded query={sessions} empty={<p className="muted">No sessions. Search to find other experience.</p>}>
        {(nodes) => nodes.map((node) => <Choice key={node.id} node={node} />)}
      </Loaded>
      <More pages={sessions} />
    </nav>
  );
}

export function Matches({ query }: { query: string }) {
  // Looking is not using, so it must not raise anything's level.
  const found = api.useQuery("post", "/api/experience/search", { body: { query, learn: false } });
  return (
    <nav className="choices" aria-label="Matches">
      <Loaded query={{ ...found, data: found.data?.hits }} empty={<p className="muted">Nothing matches.</p>}>
        {(hits) => hits.map(({ node }) => <Choice key={node.id} node={node} />)}
      </Loaded>
    </nav>
  );
}

function Choice({ node }: { node: Node }) {
  const { params, changed } = useAddress();
  return (
    <Link href={changed({ node: node.id })} aria-current={node.id === idIn(params.node)}>
      <b>{node.title}</b>
      <span className="meta">{joined(words(node.type), node.author, day(node.created_at))}</span>
    </Link>
  );
}
