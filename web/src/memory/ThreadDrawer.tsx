import "./memory.css";

import { ArrowLeft, ArrowRight } from "lucide-react";
import { useHistoryState } from "wouter/use-browser-location";

import { api } from "@/api/client";
import type { Episode } from "@/api/schema";
import { idIn, leaveFor, useAddress } from "@/lib/address";
import { count, day, joined } from "@/lib/format";
import { Modal } from "@/ui/Modal";
import { Section } from "@/ui/Section";
import { Failure, Loaded } from "@/ui/States";

import { EpisodeMenu } from "./EpisodeMenu";
import { FactItem } from "./FactItem";
import type { QuoteState } from "./Quote";
import { ThreadMessage } from "./ThreadMessage";

/** The episode that the address names, over whichever view is open. */
export function ThreadDrawer() {
  const { params, change } = useAddress();
  const episodeId = idIn(params.episode);
  if (!episodeId) return null;
  return (
    <Modal
      title="Thread"
      shape="drawer"
      onClose={() => change({ episode: null, message: null }, { replace: true })}
    >
      <Thread episodeId={episodeId} citedId={idIn(params.message)} />
    </Modal>
  );
}

function Thread({ episodeId, citedId }: { episodeId: number; citedId?: number }) {
  const naming = { params: { path: { episode_id: episodeId } } };
  const episode = api.useQuery("get", "/api/episodes/{episode_id}", naming);
  const margin = api.useQuery("get", "/api/episodes/{episode_id}/margin", naming);
  const quote = useHistoryState<QuoteState | null>()?.quote;
  return (
    <Loaded query={episode} subject="thread">
      {(found) => (
        <>
          <Chain episode={found} />
          <ol className="thread">
            {found.messages.map((message) => (
              <ThreadMessage
                key={message.id}
                message={message}
                notes={margin.data?.notes[message.id]}
                quote={message.id === citedId ? (quote ?? message.text) : undefined}
              />
            ))}
          </ol>
          <Failure error={margin.error} retry={margin.refetch} />
          <Section title="Facts from this thread" items={margin.data?.facts ?? []}>
            {(fact) => <FactItem key={fact.id} fact={fact} />}
          </Section>
        </>
      )}
    </Loaded>
  );
}

function Chain({ episode }: { episode: Episode }) {
  const { changed } = useAddress();
  const walkTo = (id: number | null) => leaveFor(changed({ episode: id, message: null }));
  return (
    <div className="chain">
      <p className="meta">
        {joined(episode.channel, day(episode.started_at), count(episode.messages.length, "message"))}
      </p>
      <div className="row">
        <button
          className="button"
          disabled={!episode.previous_id}
          onClick={() => walkTo(episode.previous_id)}
        >
          <ArrowLeft /> Earlier
        </button>
        <button className="button" disabled={!episode.next_id} onClick={() => walkTo(episode.next_id)}>
          Later <ArrowRight />
        </button>
        <EpisodeMenu episode={episode} onForgotten={() => walkTo(null)} />
      </div>
    </div>
  );
}
