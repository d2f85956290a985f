import type { Entity } from "@/api/schema";
import { addressOf } from "@/lib/address";
import type { Tone } from "@/ui/Badge";

const TONES: Partial<Record<string, Tone>> = {
  person: "blue",
  team: "blue",
  agent: "blue",
  system: "violet",
  repository: "violet",
  product: "violet",
  project: "violet",
  company: "violet",
  task: "green",
  decision: "amber",
  blocker: "red",
};

export function toneOfType(type: string): Tone {
  return TONES[type] ?? "plain";
}

export function entityAddress(id: number): string {
  return addressOf("/sleep", { entity: id });
}

/** Its aliases, without those that differ from its name only in case. */
export function otherNames({ name, aliases }: Entity): string[] {
  return aliases.filter((alias) => alias.toLowerCase() !== name.toLowerCase());
}
