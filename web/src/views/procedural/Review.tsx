import { Check, RotateCcw, X } from "lucide-react";

import { client } from "@/api/client";
import type { Skill } from "@/api/schema";
import { ActionButton } from "@/ui/ActionButton";
import { Confirm } from "@/ui/Confirm";

const VERDICTS = [
  {
    status: "approved",
    verb: "Approve",
    icon: Check,
    effect: "Agents are given the newest approved version.",
  },
  { status: "rejected", verb: "Reject", icon: X, effect: "Agents are not given this version." },
  {
    status: "candidate",
    verb: "Reset",
    icon: RotateCcw,
    effect: "It is a candidate again, hidden from agents.",
  },
] as const;

export function Review({ skill }: { skill: Skill }) {
  const params = { path: { id: skill.id } };
  return VERDICTS.filter(({ status }) => status !== skill.status).map(({ status, verb, icon, effect }) => {
    const dialog = (
      <Confirm
        title={`${verb} version ${skill.version}?`}
        verb={verb}
        done="Review saved"
        onConfirm={() => client.POST("/api/procedural/skills/{id}/status", { params, body: { status } })}
      >
        <p>{effect}</p>
      </Confirm>
    );
    return <ActionButton key={status} name={verb} icon={icon} needs="review" dialog={dialog} />;
  });
}
