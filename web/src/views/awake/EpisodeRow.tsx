import { Link } from "wouter";

import type { Episode } from "@/api/schema";
import { useAddress } from "@/lib/address";
import { count, joined, time, words } from "@/lib/format";
import { EpisodeMenu } from "@/memory/EpisodeMenu";
import { Avatar } from "@/ui/Avatar";
import { Badge } from "@/ui/Badge";
import { Meter } from "@/ui/Meter";

import { INTENTS } from "./intents";

const FACES_SHOWN = 4;

export function EpisodeRow({ episode }: { episode: Episode }) {
  const { changed } = useAddress();
  const { participants, messages } = episode;
  return (
    <article className="card episode">
      <header className="row meta">
        <Badge tone={INTENTS[episode.intent]}>{words(episode.intent)}</Badge>
        <span className="grow">
          {joined(episode.channel, time(episode.started_at), count(messages.length, "message"))}
        </span>
        <Meter label="Salience" value={episode.salience} />
        <EpisodeMenu episode={episode} />
      </header>
      <Link href={changed({ episode: episode.id })} className="quote">
        {episode.summary || "Open the thread"}
      </Link>
      <footer className="row meta">
        <span className="faces">
          {participants.slice(0, FACES_SHOWN).map((name) => (
            <Avatar key={name} name={name} />
          ))}
        </span>
        <span className="grow clipped">{participants.join(", ")}</span>
        <span title={joined(episode.source, `observed by ${episode.provider}`)}>
          {joined(episode.source?.split(":")[0], indexingOf(episode))}
        </span>
      </footer>
    </article>
  );
}

function indexingOf({ embedded, slept }: Episode): string {
  return joined(embedded ? "Indexed" : "Keywords only", !slept && "Awaiting sleep");
}
