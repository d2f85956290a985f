import "./sleep.css";

import { Link } from "wouter";

import { addressOf, idIn, useAddress } from "@/lib/address";
import { ViewHeader } from "@/ui/ViewHeader";

import { Corrections } from "./Corrections";
import { CycleButton } from "./CycleButton";
import { EntityPage } from "./EntityPage";
import { Graph } from "./graph/Graph";
import { Runs } from "./Runs";

const TABS = [
  { name: "Graph", tab: undefined, View: Graph },
  { name: "Runs", tab: "runs", View: Runs },
  { name: "Corrections", tab: "corrections", View: Corrections },
];

export default function Sleep() {
  const { params } = useAddress();
  const entityId = idIn(params.entity);
  if (entityId) return <EntityPage id={entityId} />;
  const View = TABS.find(({ tab }) => tab === params.tab)?.View ?? Graph;
  return (
    <div className="stage">
      <ViewHeader title="Sleep" about="The facts drawn from conversations, each with its evidence.">
        <nav className="tabs" aria-label="Sleep">
          {TABS.map((each) => (
            <Link
              key={each.name}
              href={addressOf("/sleep", { tab: each.tab })}
              aria-current={each.View === View}
            >
              {each.name}
            </Link>
          ))}
        </nav>
        <CycleButton />
      </ViewHeader>
      <View />
    </div>
  );
}
