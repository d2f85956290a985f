import { Ellipsis, type LucideIcon } from "lucide-react";
import { type ReactNode, useId, useState } from "react";

import { useCan } from "@/api/caller";
import type { AccessRole } from "@/api/schema";

import { DismissContext } from "./Confirm";
import { IconButton } from "./IconButton";

export interface Action {
  name: string;
  icon: LucideIcon;
  needs: AccessRole;
  /** A `Confirm`, which is shown once the action is chosen. */
  dialog: ReactNode;
}

export function ActionMenu({ label, actions }: { label: string; actions: Action[] }) {
  const id = useId();
  const can = useCan();
  const [chosen, choose] = useState<string>();
  return (
    <>
      <IconButton icon={Ellipsis} label={label} popoverTarget={id} />
      <div id={id} popover="auto" className="menu">
        {actions.map(({ name, icon: Icon, needs }) => (
          <button
            key={name}
            type="button"
            disabled={!can(needs)}
            onClick={(event) => {
              event.currentTarget.parentElement?.hidePopover();
              choose(name);
            }}
          >
            <Icon /> {name}…
          </button>
        ))}
        {actions.some(({ needs }) => !can(needs)) && (
          <p className="meta">Sign in with a stronger token for more.</p>
        )}
      </div>
      <DismissContext value={() => choose(undefined)}>
        {actions.find(({ name }) => name === chosen)?.dialog}
      </DismissContext>
    </>
  );
}
