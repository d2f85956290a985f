import { useCallback, useMemo, useState } from "react";

import type { Bubble } from "@/api/schema";

import { KINDS } from "./kinds";
import { place, type Size } from "./placing";
import { TopicBubble } from "./TopicBubble";

interface Props {
  bubbles: Bubble[];
  chosen: Bubble | undefined;
  onChoose: (id: number) => void;
}

export function Sky({ bubbles, chosen, onChoose }: Props) {
  const [room, setRoom] = useState<Size>();
  const measure = useCallback((element: HTMLElement | null) => {
    if (!element) return;
    const observer = new ResizeObserver(() =>
      setRoom({ width: element.clientWidth, height: element.clientHeight }),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const circles = useMemo(
    () =>
      room
        ? place(
            bubbles.map(({ size }) => size),
            room,
          )
        : [],
    [bubbles, room],
  );
  return (
    <div className="sky">
      <ol ref={measure} aria-label="Topics">
        {bubbles.map((bubble, rank) => {
          const circle = circles[rank];
          return (
            circle && (
              <TopicBubble
                key={bubble.id}
                bubble={bubble}
                circle={circle}
                isChosen={bubble === chosen}
                onChoose={onChoose}
              />
            )
          );
        })}
      </ol>
      <p className="legend meta">
        {KINDS.map(({ kind, tone }) => (
          <span key={kind}>
            <span className={`dot tone-${tone}`} /> {kind}
          </span>
        ))}
      </p>
    </div>
  );
}
