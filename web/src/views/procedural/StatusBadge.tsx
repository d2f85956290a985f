import type { SkillStatus } from "@/api/schema";
import { Badge, type Tone } from "@/ui/Badge";

const TONES: Record<SkillStatus, Tone> = { candidate: "amber", approved: "green", rejected: "red" };

export function StatusBadge({ status }: { status: SkillStatus }) {
  return <Badge tone={TONES[status]}>{status}</Badge>;
}
