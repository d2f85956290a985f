import { Link } from "wouter";

import { api } from "@/api/client";
import { DEMO_GROUP, group } from "@/api/group";
import { addressOf } from "@/lib/address";
import { day } from "@/lib/format";
import { FactItem } from "@/memory/FactItem";
import { Section } from "@/ui/Section";
import { Loaded } from "@/ui/States";

const FACTS_SHOWN = 5;

/** What there is to ask about. */
export function Overview() {
  const graph = api.useQuery("get", "/api/system2/graph", { params: { query: { limit: 2 * FACTS_SHOWN } } });
  return (
    <>
      {group === DEMO_GROUP && <DemoQuestions />}
      <Loaded query={graph}>
        {({ edges }) => (
          <Section title="Lately learnt" items={edges.slice(0, FACTS_SHOWN)}>
            {({ fact }) => <FactItem key={fact.id} fact={fact} />}
          </Section>
        )}
      </Loaded>
      <Coverage />
    </>
  );
}

function DemoQuestions() {
  const questions = api.useQuery("get", "/api/demo/questions");
  return (
    <nav className="row" aria-label="Questions to try">
      {questions.data?.map((q) => (
        <Link key={q} href={addressOf("/", { q })} className="chip">
          {q}
        </Link>
      ))}
    </nav>
  );
}

function Coverage() {
  const { data: extent } = api.useQuery("get", "/api/extent");
  if (!extent?.last) return null;
  return (
    <p className="meta">
      Memory runs from {day(extent.first)} to {day(extent.last)}.
    </p>
  );
}
