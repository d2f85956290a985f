import type { Bubble } from "@/api/schema";
import { count } from "@/lib/format";

import { KINDS } from "./kinds";
import type { Circle } from "./placing";

const MOST_MOONS = 60;
const MOON_SPACING = 11;

interface Props {
  bubble: Bubble;
  circle: Circle;
  isChosen: boolean;
  onChoose: (id: number) => void;
}

export function TopicBubble({ bubble, circle: { x, y, radius }, isChosen, onChoose }: Props) {
  const size = { width: 2 * radius, height: 2 * radius, fontSize: 9 + radius / 11 };
  return (
    <li className="bubble" style={{ left: x - radius, top: y - radius, ...size }}>
      <button aria-pressed={isChosen} title={bubble.full_label} onClick={() => onChoose(bubble.id)}>
        <Moons bubble={bubble} radius={radius} />
        <span className="bubble-label">{bubble.label}</span>
        <span className="meta">{count(bubble.size, "memory", "memories")}</span>
      </button>
    </li>
  );
}

/** A dot on the rim for each member. */
function Moons({ bubble, radius }: { bubble: Bubble; radius: number }) {
  const tones = KINDS.flatMap(({ kind, tone }) => bubble[kind].map(() => tone)).slice(0, MOST_MOONS);
  const orbit = radius - 10;
  const step = Math.min(MOON_SPACING / orbit, (2 * Math.PI) / tones.length);
  return (
    <svg viewBox={`${-radius} ${-radius} ${2 * radius} ${2 * radius}`} aria-hidden>
      {tones.map((tone, index) => {
        const angle = (index - (tones.length - 1) / 2) * step;
        return (
          <circle
            key={index}
            className={`tone-${tone}`}
            cx={orbit * Math.sin(angle)}
            cy={orbit * Math.cos(angle)}
            r={3}
          />
        );
      })}
    </svg>
  );
}
