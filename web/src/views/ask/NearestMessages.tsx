import { api } from "@/api/client";
import { Quote } from "@/memory/Quote";
import { Section } from "@/ui/Section";
import { Loaded } from "@/ui/States";

export function NearestMessages({ question, until }: { question: string; until?: string }) {
  const hits = api.useQuery("get", "/api/search", {
    params: { query: { query: question, until, limit: 5 } },
  });
  return (
    <Loaded query={hits}>
      {({ items }) => (
        <Section title="The nearest messages, which may not be relevant" items={items}>
          {(hit) => <Quote citation={{ ...hit, message_id: hit.id }} />}
        </Section>
      )}
    </Loaded>
  );
}
