import { Layers } from "lucide-react";
import { useState } from "react";

import type { Context } from "@/api/schema";
import { count } from "@/lib/format";
import { Material } from "@/memory/Material";
import { Modal } from "@/ui/Modal";

export function GivenMemory({ memory }: { memory: Context | null }) {
  const [isOpen, setOpen] = useState(false);
  if (!memory?.text) return null;
  return (
    <>
      <button className="button quiet" onClick={() => setOpen(true)}>
        <Layers /> Memory given
      </button>
      {isOpen && (
        <Modal title="Memory given" shape="drawer" onClose={() => setOpen(false)}>
          <Material of={memory} />
          <details>
            <summary className="meta">
              As a model reads it, in at most {count(memory.tokens, "token")}
            </summary>
            <pre className="verbatim">{memory.text}</pre>
          </details>
        </Modal>
      )}
    </>
  );
}
