import "./import.css";

import { group } from "@/api/group";
import { ViewHeader } from "@/ui/ViewHeader";

import { DropZone } from "./DropZone";
import { ImportCard } from "./ImportCard";
import { importing } from "./importing";
import { Totals } from "./Totals";

export function Import() {
  const current = importing.useValue();
  return (
    <div className="page narrow">
      <ViewHeader
        title="Import"
        about={`Add conversations to ${group}. Importing the same ones again changes nothing.`}
      />
      {current ? <ImportCard {...current} /> : <DropZone />}
      <Totals />
    </div>
  );
}
