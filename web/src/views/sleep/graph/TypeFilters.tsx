import type { Entity } from "@/api/schema";
import { listIn, useAddress } from "@/lib/address";
import { words } from "@/lib/format";
import { toneOfType } from "@/memory/entities";

export function TypeFilters({ entities }: { entities: Entity[] }) {
  const { params, change } = useAddress();
  const hidden = listIn(params.hide);
  const types = [...new Set(entities.map(({ type }) => type))].sort();

  function toggle(type: string): void {
    const hide = hidden.includes(type) ? hidden.filter((each) => each !== type) : [...hidden, type];
    change({ hide: hide.join() }, { replace: true });
  }

  return (
    <div className="row" role="group" aria-label="Types shown">
      {types.map((type) => (
        <button
          key={type}
          className={`chip tone-${toneOfType(type)}`}
          aria-pressed={!hidden.includes(type)}
          onClick={() => toggle(type)}
        >
          <span className="dot" /> {words(type)}
        </button>
      ))}
    </div>
  );
}
