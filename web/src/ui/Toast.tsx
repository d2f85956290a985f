import { Check } from "lucide-react";

import { createStore } from "@/lib/store";

const SHOWN_MILLISECONDS = 4_000;

const toast = createStore("");
let timer: number | undefined;

export function announce(text: string): void {
  toast.set(text);
  clearTimeout(timer);
  timer = window.setTimeout(() => toast.set(""), SHOWN_MILLISECONDS);
}

export function Toast() {
  const text = toast.useValue();
  return (
    <div role="status">
      {text && (
        // As a popover, it shows above an open drawer.
        <p key={text} popover="manual" className="toast" ref={(element) => element?.showPopover()}>
          <Check /> {text}
        </p>
      )}
    </div>
  );
}
