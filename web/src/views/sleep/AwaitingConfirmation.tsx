import { Check, X } from "lucide-react";

import { api, client } from "@/api/client";
import type { Unconfirmed } from "@/api/schema";
import { FactSentence } from "@/memory/FactSentence";
import { Quote } from "@/memory/Quote";
import { ActionButton } from "@/ui/ActionButton";
import { Confirm } from "@/ui/Confirm";
import { Section } from "@/ui/Section";
import { Failure } from "@/ui/States";

/** What agents said that would end a person's fact. */
export function AwaitingConfirmation() {
  const waiting = api.useQuery("get", "/api/unconfirmed");
  return (
    <>
      <Failure error={waiting.error} />
      <Section title="Said by an agent, and waiting for a person" items={waiting.data?.items ?? []}>
        {(claim) => <Claim key={claim.message_id} claim={claim} />}
      </Section>
    </>
  );
}

function Claim({ claim }: { claim: Unconfirmed }) {
  const request = { params: { path: { message_id: claim.message_id } }, body: {} };
  const confirm = (
    <Confirm
      title="Was the agent right?"
      verb="Confirm"
      done="Confirmed"
      onConfirm={() => client.POST("/api/unconfirmed/{message_id}/confirm", request)}
    >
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
