import { X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { createPortal } from "react-dom";

import { IconButton } from "./IconButton";

interface Props {
  title: string;
  onClose: () => void;
  /** A drawer slides in from the side. */
  shape?: "dialog" | "drawer";
  children: ReactNode;
}

export function Modal({ title, onClose, shape = "dialog", children }: Props) {
  const titleId = useId();
  return createPortal(
    <dialog
      ref={open}
      className={shape}
      aria-labelledby={titleId}
      closedby="any"
      onClose={(event) => {
        if (event.target === event.currentTarget) onClose();
      }}
    >
      <header className="spread">
        <h2 id={titleId}>{title}</h2>
        <IconButton
          icon={X}
          label="Close"
          onClick={(event) => event.currentTarget.closest("dialog")?.close()}
        />
      </header>
      {children}
    </dialog>,
    document.body,
  );
}

function open(dialog: HTMLDialogElement | null) {
  const opener = document.activeElement as HTMLElement | null;
  dialog?.showModal();
  dialog?.querySelector<HTMLElement>("input, textarea, select")?.focus();
  // The browser gives the focus back when a dialog is closed, but not when it is removed.
  return () => queueMicrotask(() => opener?.focus({ preventScroll: true }));
}
