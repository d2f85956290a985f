import type { Reflection } from "@/api/schema";
import { count } from "@/lib/format";

import { Quote } from "./Quote";

export function ReflectionItem({ reflection }: { reflection: Reflection }) {
  return (
    <article className="fact">
      <p>{reflection.text}</p>
      <details>
        <summary className="meta">{count(reflection.evidence.length, "quote")}</summary>
        <div className="stack">
          {reflection.evidence.map((citation, index) => (
            <Quote key={index} citation={citation} />
          ))}
        </div>
      </details>
    </article>
  );
}
