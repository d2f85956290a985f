import { X } from "lucide-react";
import type { ReactNode } from "react";

import { IconButton } from "./IconButton";

/** Details beside a canvas, which stays usable. */
export function SidePanel({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose: () => void;
  children: ReactNode;
}) {
  return (
    <aside
      ref={takeFocus}
      className="side-panel"
      aria-label={title}
      tabIndex={-1}
      onKeyDown={(event) => {
        if (event.key === "Escape" && event.currentTarget.contains(event.target as Node)) onClose();
      }}
    >
      <header className="spread">
        <h2>{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      {children}
    </aside>
  );
}

function takeFocus(panel: HTMLElement | null) {
  const opener = document.activeElement as HTMLElement | null;
  panel?.focus({ preventScroll: true });
  return () => opener?.focus({ preventScroll: true });
}
