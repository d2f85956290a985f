import { api } from "@/api/client";
import { count } from "@/lib/format";
import { Section } from "@/ui/Section";
import { Failure } from "@/ui/States";

export function Patterns() {
  const patterns = api.useQuery("get", "/api/procedural/patterns");
  const unproposed = patterns.data?.items.filter(({ skill_id }) => skill_id === null);
  return (
    <>
      <Failure error={patterns.error} retry={patterns.refetch} />
      <Section title="Patterns that have no skill yet" items={unproposed ?? []}>
        {({ name, description, occurrences }) => (
          <>
            <p>
              <b>{name}</b> <span className="meta">worked {count(occurrences, "time")}</span>
            </p>
            <p className="muted">{description}</p>
          </>
        )}
      </Section>
    </>
  );
}
