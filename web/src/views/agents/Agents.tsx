import "./agents.css";

import { Bot } from "lucide-react";

import { api } from "@/api/client";
import { idIn, useAddress } from "@/lib/address";
import { SearchBox } from "@/ui/SearchBox";
import { Empty, Loaded } from "@/ui/States";
import { ViewHeader } from "@/ui/ViewHeader";

import { Levels } from "./Levels";
import { NodeDetail } from "./NodeDetail";
import { Matches, Sessions } from "./NodeLists";

export default function Agents() {
  const { params, change } = useAddress();
  const stats = api.useQuery("get", "/api/experience/stats");
  const nodeId = idIn(params.node);
  return (
    <div className="page">
      <ViewHeader title="Agents" about="What agents did, why, and what came of it.">
        <SearchBox label="Search experience" value={params.q} onSearch={(q) => change({ q, node: null })} />
      </ViewHeader>
      <Loaded query={stats}>
        {(found) =>
          found.nodes ? (
            <>
              <Levels stats={found} />
              <div className="master-detail">
                {params.q ? <Matches query={params.q} /> : <Sessions />}
                {nodeId ? (
                  <NodeDetail key={nodeId} id={nodeId} />
                ) : (
                  <Empty icon={Bot} title="Choose one">
                    See its steps, and the reasoning behind each decision.
                  </Empty>
                )}
              </div>
            </>
          ) : (
            <Empty icon={Bot} title="No experience yet">
              Connect an agent through <code>reverie mcp</code>, or import Claude Code or Codex transcripts.
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}
