import { api } from "@/api/client";
import type { Skill } from "@/api/schema";
import { Loaded } from "@/ui/States";

const ELEMENTS = { added: "ins", removed: "del" } as const;

export function Differences({ skill }: { skill: Skill }) {
  const diff = api.useQuery("get", "/api/procedural/skills/{id}/diff", {
    params: { path: { id: skill.id } },
  });
  return (
    <section className="section" aria-label="Differences">
      <h2 className="eyebrow">Differences from the version before</h2>
      <Loaded query={diff}>
        {({ lines }) => (
          <div className="diff">
            {lines.map(({ change, text }, index) => {
              if (change === "kept") return null;
              const Line = ELEMENTS[change];
              return <Line key={index}>{text}</Line>;
            })}
          </div>
        )}
      </Loaded>
    </section>
  );
}
