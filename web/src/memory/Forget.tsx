import { useQuery } from "@tanstack/react-query";

import { bodyOf, client } from "@/api/client";
import type { ForgetReport, Forgetting } from "@/api/schema";
import { count } from "@/lib/format";
import { Confirm } from "@/ui/Confirm";
import { Loaded } from "@/ui/States";

import type { Said } from "./Said";

interface Props {
  title: string;
  quotes: string[];
  targets: Forgetting[];
  onForgotten?: () => void;
}

/** Says how much would go, from a dry run, before it lets anything go. */
export function Forget({ title, quotes, targets, onForgotten }: Props) {
  const reach = useQuery({
    queryKey: ["forgetting", targets],
    queryFn: () => forget(targets, { dry_run: true }),
    gcTime: 0,
    meta: { once: true },
  });
  return (
    <Confirm
      title={title}
      verb="Forget"
      done="Forgotten"
      permanent
      disabled={!reach.data}
      onConfirm={async () => {
        const { notice } = await forget(targets, { dry_run: false });
        onForgotten?.();
        return notice;
      }}
    >
      {quotes.map((quote, index) => (
        <blockquote key={index} className="quote">
          {quote}
        </blockquote>
      ))}
      <Loaded query={reach}>
        {({ messages, facts }) => (
          <p>
            This erases {count(messages, "message")}
            {facts > 0 && `, cited by ${count(facts, "fact")}`}.
          </p>
        )}
      </Loaded>
    </Confirm>
  );
}

export function selecting(said: Said): Forgetting {
  return { source_id: said.source_id, episode: said.episode_id };
}

async function forget(targets: Forgetting[], mode: { dry_run: boolean }) {
  const total: Pick<ForgetReport, "messages" | "facts" | "notice"> = { messages: 0, facts: 0, notice: null };
  for (const target of targets) {
    const report = await bodyOf(client.POST("/api/forget", { body: { ...target, ...mode } }));
    total.notice = report.notice;
    total.messages += report.messages;
    total.facts = Math.max(total.facts, report.facts);
  }
  return total;
}
