import { useState } from "react";

import { useCan } from "@/api/caller";

import type { Action } from "./ActionMenu";
import { DismissContext } from "./Confirm";

export function ActionButton({ name, icon: Icon, needs, dialog }: Action) {
  const can = useCan();
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="button" disabled={!can(needs)} onClick={() => setOpen(true)}>
        <Icon /> {name}
      </button>
      <DismissContext value={() => setOpen(false)}>{isOpen && dialog}</DismissContext>
    </>
  );
}
