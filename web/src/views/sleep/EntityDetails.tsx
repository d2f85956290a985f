import type { Entity } from "@/api/schema";
import { words } from "@/lib/format";
import { toneOfType } from "@/memory/entities";
import { Badge } from "@/ui/Badge";
import { Properties } from "@/ui/Properties";

export function EntityDetails({ entity }: { entity: Entity }) {
  return (
    <>
      <p className="row meta">
        <Badge tone={toneOfType(entity.type)}>{words(entity.type)}</Badge>
        {entity.aliases.length > 0 && `Also called ${entity.aliases.join(", ")}`}
      </p>
      <Properties values={entity.properties} />
      {entity.enrichment && (
        <section className="card stack" aria-label="Enrichment">
          <h2 className="eyebrow">From outside, and not a fact</h2>
          <Properties values={entity.enrichment} />
        </section>
      )}
    </>
  );
}
