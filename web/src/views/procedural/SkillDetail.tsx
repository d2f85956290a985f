import { Link } from "wouter";

import type { Evidence, Skill } from "@/api/schema";
import { addressOf } from "@/lib/address";
import { joined, moment } from "@/lib/format";
import { Section } from "@/ui/Section";

import { Differences } from "./Differences";
import { Review } from "./Review";
import { StatusBadge } from "./StatusBadge";

export function SkillDetail({ skill, versions }: { skill: Skill; versions: Skill[] }) {
  return (
    <article className="card detail" aria-label={skill.name}>
      <header className="stack">
        <h2>{skill.name}</h2>
        <p className="muted">{skill.description}</p>
        <div className="row">
          <nav className="tabs" aria-label="Versions">
            {versions.map(({ id, version }) => (
              <Link key={id} href={addressOf("/procedural", { skill: id })} aria-current={id === skill.id}>
                v{version}
              </Link>
            ))}
          </nav>
          <StatusBadge status={skill.status} />
          <span className="meta grow">
            {skill.reviewed_at && joined(skill.reviewer, moment(skill.reviewed_at))}
          </span>
          <Review skill={skill} />
        </div>
      </header>
      <section className="section">
        <h2 className="eyebrow">Steps</h2>
        <ol className="steps">
          {skill.steps.map((step, index) => (
            <li key={index}>
              <WithCode text={step} />
            </li>
          ))}
        </ol>
      </section>
      {skill !== versions[0] && <Differences skill={skill} />}
      <Section title="Guardrails" items={skill.guardrails}>
        {(guardrail) => guardrail}
      </Section>
      <Section title="Evidence" items={skill.evidence}>
        {(evidence) => <EvidenceLine evidence={evidence} />}
      </Section>
    </article>
  );
}

function WithCode({ text }: { text: string }) {
  return (
    <span>{text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</span>
  );
}

function EvidenceLine({ evidence: { kind, id, text, at } }: { evidence: Evidence }) {
  const address = kind === "session" ? addressOf("/agents", { node: id }) : addressOf("/", { q: text });
  return (
    <p className="spread">
      {text ? (
        <Link href={address}>{text}</Link>
      ) : (
        <span className="muted">A {kind} that you may not see</span>
      )}
      <span className="meta">{moment(at)}</span>
    </p>
  );
}
