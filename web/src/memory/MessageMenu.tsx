import { EyeOff, PenLine, StickyNote, Trash2 } from "lucide-react";

import { client } from "@/api/client";
import { ActionMenu } from "@/ui/ActionMenu";
import { Confirm } from "@/ui/Confirm";
import { Field, TextField } from "@/ui/Field";

import { Forget, selecting } from "./Forget";
import type { Said } from "./Said";

export function MessageMenu({ said }: { said: Said }) {
  return (
    <ActionMenu
      label="Change this message"
      actions={[
        { name: "Annotate", icon: StickyNote, needs: "write", dialog: <Annotate said={said} /> },
        { name: "Correct", icon: PenLine, needs: "write", dialog: <Correct said={said} /> },
        { name: "Redact", icon: EyeOff, needs: "review", dialog: <Redact said={said} /> },
        {
          name: "Forget",
          icon: Trash2,
          needs: "review",
          dialog: <Forget title="Forget this message?" quotes={[said.quote]} targets={[selecting(said)]} />,
        },
      ]}
    />
  );
}

function Annotate({ said }: { said: Said }) {
  const params = { path: { message_id: said.message_id } };
  return (
    <Confirm
      title="Annotate this message"
      verb="Add the note"
      done="Note added to the thread"
      onConfirm={(field) =>
        client.POST("/api/messages/{message_id}/annotate", { params, body: { note: field("note") } })
      }
    >
      <blockquote className="quote">{said.quote}</blockquote>
      <TextField label="Note" name="note" required />
    </Confirm>
  );
}

function Correct({ said }: { said: Said }) {
  return (
    <Confirm
      title="Correct this message"
      verb="Remember it"
      done="Correction remembered"
      onConfirm={(field) =>
        client.POST("/api/remember", { body: { text: field("text"), channel: said.channel, extract: true } })
      }
    >
      <blockquote className="quote">{said.quote}</blockquote>
      <p className="muted">
        What was said stays on record. Your words join {said.channel} as of now, and supersede what they
        contradict. To change the past, correct the fact in this message’s thread.
      </p>
      <TextField label="What is right, as a full sentence" name="text" required />
    </Confirm>
  );
}

function Redact({ said }: { said: Said }) {
  const params = { path: { message_id: said.message_id } };
  return (
    <Confirm
      title="Redact this message"
      verb="Redact"
      done="Words redacted"
      permanent
      onConfirm={(field) =>
        client.POST("/api/messages/{message_id}/redact", { params, body: { words: field("words") } })
      }
    >
      <blockquote className="quote">{said.quote}</blockquote>
      <Field label="Words to take out, exactly as written" name="words" required />
    </Confirm>
  );
}
