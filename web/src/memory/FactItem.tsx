import type { Fact } from "@/api/schema";
import { count, day } from "@/lib/format";
import { Badge } from "@/ui/Badge";

import { FactMenu } from "./FactMenu";
import { FactSentence } from "./FactSentence";
import { Notes } from "./Notes";
import { Quote } from "./Quote";

export function FactItem({ fact, expanded }: { fact: Fact; expanded?: boolean }) {
  return (
    <article className="fact">
      <div className="spread">
        <FactSentence fact={fact} />
        <FactMenu fact={fact} />
      </div>
      {fact.reason && <p className="muted">Because {fact.reason}</p>}
      <details open={expanded}>
        <summary className="meta">
          {periodOf(fact)} · {count(fact.evidence.length, "quote")}
          {fact.invalid_at && !fact.current && <Badge tone="amber">No longer holds</Badge>}
        </summary>
        <div className="stack">
          {fact.evidence.map((citation, index) => (
            <Quote key={index} citation={citation} />
          ))}
          {fact.ended_by.length > 0 && <p className="eyebrow">Ended by</p>}
          {fact.ended_by.map((citation, index) => (
            <Quote key={index} citation={citation} />
          ))}
        </div>
      </details>
      <Notes notes={fact.notes} />
    </article>
  );
}

function periodOf({ valid_at, invalid_at }: Fact): string {
  if (invalid_at) return `${day(valid_at)} to ${day(invalid_at)}`;
  return valid_at ? `Since ${day(valid_at)}` : "Undated";
}
