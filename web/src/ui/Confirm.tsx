import { useMutation } from "@tanstack/react-query";
import { createContext, type ReactNode, use } from "react";

import { type Fields, withFields } from "@/lib/forms";

import { Modal } from "./Modal";
import { Failure } from "./States";
import { announce } from "./Toast";

/** How a `Confirm` is put away by whatever opened it. */
export const DismissContext = createContext<() => void>(() => undefined);

interface Props {
  title: string;
  verb: string;
  /** What is announced afterwards, with any text that `onConfirm` gives back. */
  done: string;
  permanent?: boolean;
  disabled?: boolean;
  onConfirm: (field: Fields) => Promise<unknown>;
  children: ReactNode;
}

/** Asks before a change, and stays open with the reason if the change is refused. */
export function Confirm({ title, verb, done, permanent, disabled, onConfirm, children }: Props) {
  const dismiss = use(DismissContext);
  const change = useMutation({
    mutationFn: onConfirm,
    onSuccess: (caveat) => {
      dismiss();
      announce(typeof caveat === "string" ? `${done}. ${caveat}` : done);
    },
  });
  return (
    <Modal title={title} onClose={dismiss}>
      <form className="stack" onSubmit={withFields(change.mutate)}>
        {children}
        {permanent && <p className="warning">This cannot be undone.</p>}
        <Failure error={change.error} />
        <footer className="row end">
          <button
            type="button"
            className="button"
            onClick={(event) => event.currentTarget.closest("dialog")?.close()}
          >
            Cancel
          </button>
          <button
            className={permanent ? "button danger" : "button primary"}
            disabled={disabled || change.isPending}
          >
            {change.isPending ? "Working…" : verb}
          </button>
        </footer>
      </form>
    </Modal>
  );
}
