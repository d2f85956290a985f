import type { ReactNode } from "react";

export type Tone = "plain" | "violet" | "green" | "amber" | "red" | "blue";

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ReactNode }) {
  return <span className={`badge tone-${tone}`}>{children}</span>;
}
