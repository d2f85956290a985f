import { PenLine, Undo2 } from "lucide-react";

import { client } from "@/api/client";
import { usePages } from "@/api/pages";
import type { Correction } from "@/api/schema";
import { joined, moment, words } from "@/lib/format";
import { ActionButton } from "@/ui/ActionButton";
import { Badge } from "@/ui/Badge";
import { Confirm } from "@/ui/Confirm";
import { More } from "@/ui/More";
import { Empty, Loaded } from "@/ui/States";

import { AwaitingConfirmation } from "./AwaitingConfirmation";

export function Corrections() {
  const corrections = usePages(["corrections"], (offset) =>
    client.GET("/api/corrections", { params: { query: { offset } } }),
  );
  const empty = (
    <Empty icon={PenLine} title="No corrections yet">
      Every fact and message has a menu. What you change there is listed here, and can be undone.
    </Empty>
  );
  return (
    <div className="page narrow">
      <AwaitingConfirmation />
      <Loaded query={corrections} empty={empty}>
        {(items) => (
          <ul className="items">
            {items.map((correction) => (
              <CorrectionRow key={correction.id} correction={correction} />
            ))}
          </ul>
        )}
      </Loaded>
      <More pages={corrections} />
    </div>
  );
}

function CorrectionRow({ correction }: { correction: Correction }) {
  const params = { path: { correction_id: correction.id } };
  const what = (
    <p>
      <Badge tone="violet">{correction.kind}</Badge> {words(correction.about)}
    </p>
  );
  const undo = (
    <Confirm
      title="Undo this correction?"
      verb="Undo"
      done="Correction undone"
      onConfirm={() => client.POST("/api/corrections/{correction_id}/undo", { params })}
    >
      {what}
    </Confirm>
  );
  return (
    <li className="spread">
      <div>
        {what}
        <p className="meta">{joined(correction.note, correction.author, moment(correction.at))}</p>
      </div>
      {correction.undone_at ? (
        <Badge>Undone</Badge>
      ) : (
        <ActionButton name="Undo" icon={Undo2} needs="review" dialog={undo} />
      )}
    </li>
  );
}
