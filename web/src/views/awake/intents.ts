import type { Tone } from "@/ui/Badge";

export const INTENTS: Record<string, Tone> = {
  decision: "amber",
  blocker: "red",
  assignment: "green",
  status_request: "blue",
  proposal: "violet",
  update: "plain",
  other: "plain",
};
