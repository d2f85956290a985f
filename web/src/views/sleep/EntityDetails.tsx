import type { Entity } from "@/api/schema";
import { words } from "@/lib/format";
import { otherNames, toneOfType } from "@/memory/entities";
import { Badge } from "@/ui/Badge";
import { Properties } from "@/ui/Properties";

import { Enrichment } from "./Enrichment";

export function EntityDetails({ entity }: { entity: Entity }) {
  const aliases = otherNames(entity);
  return (
    <>
      <p className="row meta">
        <Badge tone={toneOfType(entity.type)}>{words(entity.type)}</Badge>
        {aliases.length > 0 && `Also called ${aliases.join(", ")}`}
      </p>
      <Properties values={entity.properties} />
      {entity.enrichment && <Enrichment values={entity.enrichment} />}
    </>
  );
}
