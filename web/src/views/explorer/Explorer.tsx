import "./explorer.css";

import { Orbit } from "lucide-react";

import { api } from "@/api/client";
import { idIn, useAddress } from "@/lib/address";
import { SearchBox } from "@/ui/SearchBox";
import { Empty, Loaded } from "@/ui/States";
import { ViewHeader } from "@/ui/ViewHeader";

import { Sky } from "./Sky";
import { TopicPanel } from "./TopicPanel";

const LABEL_POLL_MILLISECONDS = 2_000;

export default function Explorer() {
  const { params, change } = useAddress();
  const bubbles = api.useQuery(
    "get",
    "/api/explore",
    { params: { query: { query: params.q } } },
    {
      refetchInterval: ({ state }) =>
        state.data?.some((each) => each.label_pending) ? LABEL_POLL_MILLISECONDS : false,
    },
  );
  const chosen = bubbles.data?.find(({ id }) => id === idIn(params.topic));
  const choose = (topic: number | null) => change({ topic }, { replace: true });
  const empty = (
    <Empty icon={Orbit} title="No topics">
      {params.q
        ? "Memory holds nothing on that. Try other words."
        : "Import some conversations, and their topics gather here."}
    </Empty>
  );
  return (
    <div className="stage">
      <ViewHeader
        title="Explorer"
        about={params.q ? "Topics, the most relevant in the middle." : "What has been on everyone’s mind."}
      >
        <SearchBox label="Explore a subject" value={params.q} onSearch={(q) => change({ q, topic: null })} />
      </ViewHeader>
      <div className="split">
        <Loaded query={bubbles} empty={empty}>
          {(found) => <Sky bubbles={found} chosen={chosen} onChoose={choose} />}
        </Loaded>
        {chosen && <TopicPanel key={chosen.id} bubble={chosen} onClose={() => choose(null)} />}
      </div>
    </div>
  );
}
