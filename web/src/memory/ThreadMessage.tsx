import type { StoredMessage } from "@/api/schema";
import { moment } from "@/lib/format";
import { Avatar } from "@/ui/Avatar";
import { Badge } from "@/ui/Badge";
import { ExternalLink } from "@/ui/ExternalLink";

import { MessageMenu } from "./MessageMenu";
import { Notes } from "./Notes";
import { wholly } from "./Said";

interface Props {
  message: StoredMessage;
  notes?: string[];
  /** The words to highlight. */
  quote?: string;
}

export function ThreadMessage({ message, notes, quote }: Props) {
  return (
    <li>
      <Avatar name={message.author} />
      <div>
        <div className="byline">
          <b>{message.author ?? "No author"}</b>
          <span className="meta">
            <ExternalLink href={message.url}>{moment(message.at)}</ExternalLink>
          </span>
          {message.origin !== "person" && <Badge>{message.origin}</Badge>}
          <MessageMenu said={wholly(message)} />
        </div>
        <p className="verbatim">{quote ? <Highlighted text={message.text} quote={quote} /> : message.text}</p>
        <Notes notes={notes} />
      </div>
    </li>
  );
}

function Highlighted({ text, quote }: { text: string; quote: string }) {
  const start = text.indexOf(quote);
  if (start < 0) return text;
  return (
    <>
      {text.slice(0, start)}
      <mark ref={reveal}>{quote}</mark>
      {text.slice(start + quote.length)}
    </>
  );
}

function reveal(mark: HTMLElement | null): void {
  // The drawer that holds it opens in the same commit, and has no size until then.
  requestAnimationFrame(() => mark?.scrollIntoView({ block: "center" }));
}
