import { Link } from "wouter";

import type { Citation } from "@/api/schema";
import { useAddress } from "@/lib/address";
import { day, joined } from "@/lib/format";
import { Badge } from "@/ui/Badge";

import { MessageMenu } from "./MessageMenu";

/** The words travel in the history's state, so that a shared address holds ids alone. */
export interface QuoteState {
  quote: string;
}

export function Quote({ citation }: { citation: Citation }) {
  const { changed } = useAddress();
  const { quote, author, channel, at, superseded } = citation;
  return (
    <figure className="citation" data-superseded={superseded || undefined}>
      <blockquote className="quote">
        <Link
          href={changed({ episode: citation.episode_id, message: citation.message_id })}
          state={{ quote } satisfies QuoteState}
          title="Open the thread"
        >
          {quote}
        </Link>
      </blockquote>
      <figcaption className="meta">
        <span>{joined(author, channel, day(at))}</span>
        {superseded && <Badge tone="amber">Superseded</Badge>}
        <MessageMenu key={citation.message_id} said={citation} />
      </figcaption>
    </figure>
  );
}
