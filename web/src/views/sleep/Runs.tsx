import { Moon } from "lucide-react";

import { client } from "@/api/client";
import { usePages } from "@/api/pages";
import type { SleepRun } from "@/api/schema";
import { count, moment } from "@/lib/format";
import { FactItem } from "@/memory/FactItem";
import { Badge } from "@/ui/Badge";
import { More } from "@/ui/More";
import { Section } from "@/ui/Section";
import { Empty, Loaded } from "@/ui/States";

export function Runs() {
  const runs = usePages(["runs"], (offset) =>
    client.GET("/api/system2/runs", { params: { query: { offset, limit: 10 } } }),
  );
  const empty = (
    <Empty icon={Moon} title="No runs yet">
      A cycle that finds something new is listed here, with what it changed.
    </Empty>
  );
  return (
    <div className="page narrow">
      <Loaded query={runs} empty={empty}>
        {(items) => items.map((run, index) => <Run key={run.id} run={run} isLatest={index === 0} />)}
      </Loaded>
      <More pages={runs} />
    </div>
  );
}

function Run({ run, isLatest }: { run: SleepRun; isLatest: boolean }) {
  const diff = [
    { name: "added", tone: "green", facts: run.facts_added },
    { name: "closed", tone: "amber", facts: run.facts_closed },
    { name: "reopened", tone: "blue", facts: run.facts_reopened },
  ] as const;
  return (
    <details className="card" open={isLatest}>
      <summary>
        <b>{moment(run.started_at)}</b>
        <span className="meta grow">{count(run.episodes, "episode")}</span>
        {!run.finished_at && <Badge>Unfinished</Badge>}
        {diff.map(
          ({ name, tone, facts }) =>
            facts.length > 0 && <Badge key={name} tone={tone}>{`${facts.length} ${name}`}</Badge>,
        )}
      </summary>
      <div className="stack">
        <p className="muted">{count(run.entities_added.length, "new entity", "new entities")}.</p>
        <Section title="Failures" items={run.failures}>
          {(failure) => <p className="notice">{failure}</p>}
        </Section>
        {diff.map(({ name, facts }) => (
          <Section key={name} title={`Facts ${name}`} items={facts}>
            {(fact) => <FactItem key={fact.id} fact={fact} />}
          </Section>
        ))}
      </div>
    </details>
  );
}
