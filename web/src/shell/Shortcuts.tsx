import { Keyboard } from "lucide-react";
import { useEffect, useState } from "react";
import { navigate } from "wouter/use-browser-location";

import { addressOf } from "@/lib/address";
import { IconButton } from "@/ui/IconButton";
import { Modal } from "@/ui/Modal";

import { VIEWS } from "./views";

const SHORTCUTS = [
  { keys: ["/"], does: "Type in this view" },
  ...VIEWS.map(({ name, key }) => ({ keys: ["g", key], does: `Go to ${name}` })),
  { keys: ["Esc"], does: "Close a panel" },
  { keys: ["?"], does: "Show these shortcuts" },
];

export function Shortcuts() {
  const [isOpen, setOpen] = useState(false);
  useEffect(() => listen(() => setOpen(true)), []);
  return (
    <>
      <IconButton icon={Keyboard} label="Keyboard shortcuts" onClick={() => setOpen(true)} />
      {isOpen && (
        <Modal title="Keyboard shortcuts" onClose={() => setOpen(false)}>
          <ul className="items">
            {SHORTCUTS.map(({ keys, does }) => (
              <li key={does} className="spread">
                {does}
                <span className="row">
                  {keys.map((key, index) => (
                    <kbd key={index}>{key}</kbd>
                  ))}
                </span>
              </li>
            ))}
          </ul>
        </Modal>
      )}
    </>
  );
}

function listen(showHelp: () => void): () => void {
  let isGoing = false;

  function onKeyDown(event: KeyboardEvent): void {
    const isBusy = (event.target as Element).closest("input, textarea, select, dialog");
    if (isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
    const view = isGoing ? VIEWS.find(({ key }) => key === event.key) : undefined;
    isGoing = !view && event.key === "g";
    if (view) navigate(addressOf(view.path));
    else if (event.key === "?") showHelp();
    else if (event.key === "/") document.querySelector<HTMLElement>("[data-main-input]")?.focus();
    else return;
    event.preventDefault();
  }

  addEventListener("keydown", onKeyDown);
  return () => removeEventListener("keydown", onKeyDown);
}
