import type { ChatMessage } from "@/api/schema";
import { Quote } from "@/memory/Quote";
import { Badge } from "@/ui/Badge";
import { Loading } from "@/ui/States";

import { GivenMemory } from "./GivenMemory";
import { Markdown } from "./Markdown";

export function Reply({ message }: { message: ChatMessage }) {
  const { state, text, model } = message;
  if (state === "forgotten") return <p className="meta">This reply drew on something that was forgotten.</p>;
  return (
    <article className="reply" aria-label="Reply">
      {/* Cited recall is people's own words, which are never read as Markdown. */}
      {model ? <Markdown text={text} /> : <p className="verbatim">{text}</p>}
      {message.citations.map((citation, index) => (
        <Quote key={index} citation={citation} />
      ))}
      {message.notice && <p className="notice">{message.notice}</p>}
      {state === "streaming" ? (
        <Loading />
      ) : (
        <footer className="row meta">
          {state === "stopped" && <Badge tone="amber">Stopped</Badge>}
          {state === "failed" && <Badge tone="red">Failed</Badge>}
          {model ?? "Cited recall"}
          <GivenMemory memory={message.memory} />
        </footer>
      )}
    </article>
  );
}
