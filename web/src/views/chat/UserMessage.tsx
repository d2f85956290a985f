import { ShieldCheck, Trash2 } from "lucide-react";

import type { ChatMessage } from "@/api/schema";
import { count } from "@/lib/format";
import { Forget } from "@/memory/Forget";
import { ActionMenu } from "@/ui/ActionMenu";

const NOUNS: Partial<Record<string, [string, string?]>> = {
  email: ["e-mail address", "e-mail addresses"],
  phone: ["phone number"],
  memory: ["pasted memory block"],
};

export function UserMessage({ message }: { message: ChatMessage }) {
  const { text, source_id } = message;
  if (message.state === "forgotten") return <p className="own meta">This message was forgotten.</p>;
  const redacted = Object.entries(message.redacted).map(([kind, amount]) =>
    count(amount, ...(NOUNS[kind] ?? [kind])),
  );
  const dialog = <Forget title="Forget this message?" quotes={[text]} targets={[{ source_id }]} />;
  return (
    <article className="own" aria-label="You">
      <div>
        {source_id && (
          <ActionMenu
            label="Change this message"
            actions={[{ name: "Forget", icon: Trash2, needs: "review", dialog }]}
          />
        )}
        <p className="verbatim">{text}</p>
      </div>
      {redacted.length > 0 && (
        <p className="row meta">
          <ShieldCheck /> Redacted from what you typed: {redacted.join(", ")}
        </p>
      )}
    </article>
  );
}
