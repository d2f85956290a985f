import { ArrowUp, Square } from "lucide-react";
import type { KeyboardEvent } from "react";

import { useCan } from "@/api/caller";
import { api } from "@/api/client";
import { withFields } from "@/lib/forms";
import { createStore } from "@/lib/store";
import { IconButton } from "@/ui/IconButton";

/** By thread. They are not yet redacted, so they stay out of the browser's storage. */
const drafts = createStore<Partial<Record<number | "new", string>>>({});

interface Props {
  draftId: number | "new";
  disabled?: boolean;
  onSend: (text: string, onStored: () => void) => void;
  /** Given while a reply is being written. */
  onStop?: () => void;
}

export function Composer({ draftId, disabled, onSend, onStop }: Props) {
  const can = useCan();
  const { data: config } = api.useQuery("get", "/api/config");
  const draft = drafts.useValue()[draftId] ?? "";
  const setDraft = (text: string) => drafts.set({ ...drafts.get(), [draftId]: text });
  const isReady = Boolean(draft.trim()) && !disabled && !onStop;

  function submit(): void {
    const clear = () => setDraft(drafts.get()[draftId]?.replace(draft, "") ?? "");
    if (isReady) onSend(draft, clear);
  }

  function sendOnEnter(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    submit();
  }

  return (
    <form className="composer" onSubmit={withFields(submit)}>
      <div>
        <textarea
          aria-label="Message"
          placeholder={can("write") ? "Write a message" : "Chatting needs a token with the role write"}
          rows={1}
          autoFocus
          disabled={!can("write")}
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          onKeyDown={sendOnEnter}
          data-main-input
        />
        {onStop ? (
          <IconButton key="stop" icon={Square} label="Stop" onClick={onStop} />
        ) : (
          <IconButton key="send" icon={ArrowUp} label="Send" type="submit" disabled={!isReady} />
        )}
      </div>
      {config?.chat_model === null && (
        <p className="meta">
          No chat model is set, so replies are cited recall. To add one, start Reverie with{" "}
          <code>CHAT_BASE_URL</code> and <code>CHAT_MODEL</code>.
        </p>
      )}
    </form>
  );
}
