import "./awake.css";

import { useQuery } from "@tanstack/react-query";
import { Sun } from "lucide-react";

import { client } from "@/api/client";
import { allPages, usePages } from "@/api/pages";
import { useAddress } from "@/lib/address";
import { day, words } from "@/lib/format";
import { More } from "@/ui/More";
import { Select } from "@/ui/Select";
import { Empty, Loaded } from "@/ui/States";
import { ViewHeader } from "@/ui/ViewHeader";

import { EpisodeRow } from "./EpisodeRow";
import { INTENTS } from "./intents";

export default function Awake() {
  const { params, change } = useAddress();
  const { channel, intent } = params;
  const channels = useQuery({
    queryKey: ["channels"],
    queryFn: () =>
      allPages((offset) => client.GET("/api/channels", { params: { query: { offset, limit: 500 } } })),
  });
  const episodes = usePages(["episodes", channel, intent], (offset) =>
    client.GET("/api/episodes", { params: { query: { channel, intent, offset, limit: 20 } } }),
  );
  const empty = (
    <Empty icon={Sun} title="No episodes">
      {channel || intent
        ? "None matches these filters."
        : "Import some conversations, and they appear here at once."}
    </Empty>
  );
  return (
    <div className="page">
      <ViewHeader title="Awake" about="Conversations as they were taken in, newest first.">
        <Select
          label="Channel"
          any="All channels"
          options={channels.data ?? []}
          value={channel}
          onChange={(chosen) => change({ channel: chosen })}
        />
        <Select
          label="Intent"
          any="All intents"
          options={Object.keys(INTENTS)}
          nameOf={words}
          value={intent}
          onChange={(chosen) => change({ intent: chosen })}
        />
      </ViewHeader>
      <Loaded query={episodes} empty={empty}>
        {(items) =>
          [...Map.groupBy(items, (episode) => day(episode.started_at))].map(([date, ofTheDay]) => (
            <section key={date} className="day">
              <h2>{date}</h2>
              <div className="day-episodes">
                {ofTheDay.map((episode) => (
                  <EpisodeRow key={episode.id} episode={episode} />
                ))}
              </div>
            </section>
          ))
        }
      </Loaded>
      <More pages={episodes} />
    </div>
  );
}
