import { useQuery } from "@tanstack/react-query";
import { Check, X } from "lucide-react";

import { client } from "@/api/client";
import { allPages } from "@/api/pages";
import type { Unconfirmed } from "@/api/schema";
import { FactSentence } from "@/memory/FactSentence";
import { Quote } from "@/memory/Quote";
import { ActionButton } from "@/ui/ActionButton";
import { Confirm } from "@/ui/Confirm";
import { Section } from "@/ui/Section";
import { Failure } from "@/ui/States";

/** What agents said that would end a person's fact. */
export function AwaitingConfirmation() {
  const waiting = useQuery({
    queryKey: ["unconfirmed"],
    queryFn: () =>
      allPages((offset) => client.GET("/api/unconfirmed", { params: { query: { offset, limit: 500 } } })),
  });
  return (
    <>
      <Failure error={waiting.error} retry={waiting.refetch} />
      <Section title="Said by an agent, and waiting for a person" items={waiting.data ?? []}>
        {(claim) => <Claim key={claim.message_id} claim={claim} />}
      </Section>
    </>
  );
}

function Claim({ claim }: { claim: Unconfirmed }) {
  const request = { params: { path: { message_id: claim.message_id } }, body: {} };
  const said = claim.evidence.map(({ quote }, index) => (
    <blockquote key={index} className="quote">
      {quote}
    </blockquote>
  ));
  const confirm = (
    <Confirm
      title="Was the agent right?"
      verb="Confirm"
      done="Confirmed"
      onConfirm={() => client.POST("/api/unconfirmed/{message_id}/confirm", request)}
    >
      {said}
      <p>Its message will count as a person’s would.</p>
    </Confirm>
  );
  const decline = (
    <Confirm
      title="Was the agent wrong?"
      verb="Decline"
      done="Declined"
      onConfirm={() => client.POST("/api/unconfirmed/{message_id}/decline", request)}
    >
      {said}
      <p>Its message will change no fact.</p>
    </Confirm>
  );
  return (
    <div className="stack">
      {claim.evidence.map((citation, index) => (
        <Quote key={index} citation={citation} />
      ))}
      {claim.would_end.length > 0 && <p className="eyebrow">It would end</p>}
      {claim.would_end.map((fact) => (
        <FactSentence key={fact.id} fact={fact} />
      ))}
      <div className="row">
        <ActionButton name="Confirm" icon={Check} needs="review" dialog={confirm} />
        <ActionButton name="Decline" icon={X} needs="review" dialog={decline} />
      </div>
    </div>
  );
}
