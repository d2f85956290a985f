import { History } from "lucide-react";
import { Link } from "wouter";

import type { GraphNeighbourhood } from "@/api/schema";
import { idIn, useAddress } from "@/lib/address";
import { entityAddress } from "@/memory/entities";
import { FactItem } from "@/memory/FactItem";
import { Section } from "@/ui/Section";
import { SidePanel } from "@/ui/SidePanel";

import { EntityDetails } from "../EntityDetails";

export function Selection({ graph }: { graph: GraphNeighbourhood }) {
  const { params, change } = useAddress();
  const close = () => change({ node: null, fact: null }, { replace: true });
  const fact = graph.edges.find((edge) => edge.fact.id === idIn(params.fact))?.fact;
  if (fact) {
    return (
      <SidePanel key={fact.id} title="Evidence" onClose={close}>
        <FactItem fact={fact} expanded />
      </SidePanel>
    );
  }
  const entity = graph.nodes.find(({ id }) => id === idIn(params.node));
  if (!entity) return null;
  const edges = graph.edges.filter(({ source, target }) => [source, target].includes(entity.id));
  return (
    <SidePanel key={entity.id} title={entity.name} onClose={close}>
      <EntityDetails entity={entity} />
      <Link href={entityAddress(entity.id)} className="button">
        <History /> Open its timeline
      </Link>
      <Section title="Facts shown" items={edges}>
        {(edge) => <FactItem key={edge.fact.id} fact={edge.fact} />}
      </Section>
    </SidePanel>
  );
}
