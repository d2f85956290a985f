import type { ExperienceStats } from "@/api/schema";
import { Figures } from "@/ui/Figures";

const LEVELS = { L0: "recorded", L1: "used again", L2: "relied on", L3: "proven" };

export function Levels({ stats }: { stats: ExperienceStats }) {
  const levels = Object.entries(LEVELS).map(([level, meaning]) => ({
    name: `${level}, ${meaning}`,
    amount: stats.by_level[level] ?? 0,
  }));
  return (
    <section className="card" aria-label="Levels">
      <Figures
        figures={[
          ...levels,
          { name: "Dormant", amount: stats.dormant },
          { name: "Learned links", amount: stats.learned_edges },
        ]}
      />
    </section>
  );
}
