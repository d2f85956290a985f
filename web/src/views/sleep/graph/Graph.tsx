import { Waypoints } from "lucide-react";

import { useAddress } from "@/lib/address";
import { SearchBox } from "@/ui/SearchBox";
import { Empty, Loaded } from "@/ui/States";

import { Canvas } from "./Canvas";
import { Selection } from "./Selection";
import { TimeSlider } from "./TimeSlider";
import { TypeFilters } from "./TypeFilters";
import { useGraph } from "./useGraph";

export function Graph() {
  const { params, change } = useAddress();
  const graph = useGraph();
  return (
    <>
      <div className="toolbar">
        <SearchBox
          label="Centre on a person or thing"
          value={params.around}
          onSearch={(around) => change({ around, centre: null, expanded: null, node: null, fact: null })}
        />
        <TypeFilters entities={graph.data?.nodes ?? []} />
      </div>
      <div className="split">
        <Loaded query={graph} subject={params.centre && "entity"}>
          {(found) => (
            <>
              {found.nodes.length ? (
                <Canvas graph={found} hide={params.hide} />
              ) : (
                <Empty icon={Waypoints} title={params.as_of ? "No facts held on that date" : "No facts yet"}>
                  Sleep draws owners, tasks, blockers and decisions out of conversations.
                </Empty>
              )}
              <Selection graph={found} />
            </>
          )}
        </Loaded>
      </div>
      <TimeSlider />
    </>
  );
}
