import { Link } from "wouter";

import type { Entity } from "@/api/schema";

import { entityAddress, toneOfType } from "./entities";

export function EntityLinks({ entities }: { entities: Entity[] }) {
  return (
    <div className="row">
      {entities.map(({ id, name, type }) => (
        <Link key={id} href={entityAddress(id)} className={`chip tone-${toneOfType(type)}`} title={type}>
          <span className="clipped">{name}</span>
        </Link>
      ))}
    </div>
  );
}
