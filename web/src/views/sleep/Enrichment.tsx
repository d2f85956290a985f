import { day } from "@/lib/format";
import { Properties } from "@/ui/Properties";

const DOMAIN_SOURCES: Partial<Record<string, string>> = {
  correction: "Its domain was given by hand.",
  fact: "Its domain was taken from a fact.",
  link: "Its domain was taken from a link.",
};

/** A company's outside profile, and where it came from. */
export function Enrichment({ values }: { values: Record<string, unknown> }) {
  const { provider, fetched_at, domain_source, name, ...profile } = values;
  return (
    <section className="card stack" aria-label="Enrichment">
      <h2 className="eyebrow">From outside, and not a fact</h2>
      <Properties values={{ name, ...profile }} />
      <p className="meta">
        Fetched from {String(provider)} on {day(String(fetched_at))}. {DOMAIN_SOURCES[String(domain_source)]}
      </p>
    </section>
  );
}
