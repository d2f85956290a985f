import type { Fact } from "@/api/schema";
import { words } from "@/lib/format";

export function FactSentence({ fact }: { fact: Fact }) {
  return (
    <p className="fact-sentence">
      <b>{fact.subject}</b> {words(fact.predicate)} <b>{fact.object}</b>
    </p>
  );
}
