import { Waypoints } from "lucide-react";
import { Link } from "wouter";

import { api } from "@/api/client";
import { addressOf } from "@/lib/address";
import { day } from "@/lib/format";
import { FactItem } from "@/memory/FactItem";
import { ReflectionItem } from "@/memory/ReflectionItem";
import { Section } from "@/ui/Section";
import { Loaded } from "@/ui/States";
import { ViewHeader } from "@/ui/ViewHeader";

import { EntityDetails } from "./EntityDetails";
import { EntityMenu } from "./EntityMenu";

export function EntityPage({ id }: { id: number }) {
  const profile = api.useQuery("get", "/api/entities/{entity_id}", { params: { path: { entity_id: id } } });
  return (
    <div className="page narrow">
      <Loaded query={profile} subject="entity">
        {({ entity, timeline, reflections }) => (
          <>
            <ViewHeader title={entity.name} about="Every period of every fact about it, newest first.">
              <Link href={addressOf("/sleep", { centre: id })} className="button">
                <Waypoints /> Show in the graph
              </Link>
              <EntityMenu entity={entity} />
            </ViewHeader>
            <EntityDetails entity={entity} />
            <Section title="Timeline" items={timeline.toReversed()}>
              {(fact) => (
                <div className="period" data-current={fact.current || undefined}>
                  <span className="meta">{day(fact.valid_at)}</span>
                  <FactItem key={fact.id} fact={fact} />
                </div>
              )}
            </Section>
            <Section title="Reflections" items={reflections}>
              {(reflection) => <ReflectionItem reflection={reflection} />}
            </Section>
          </>
        )}
      </Loaded>
    </div>
  );
}
