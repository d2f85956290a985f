import { Ban, PenLine, StickyNote, Trash2 } from "lucide-react";

import { client } from "@/api/client";
import type { Fact } from "@/api/schema";
import { words } from "@/lib/format";
import type { Fields } from "@/lib/forms";
import { ActionMenu } from "@/ui/ActionMenu";
import { Confirm } from "@/ui/Confirm";
import { Field, TextField } from "@/ui/Field";

import { FactSentence } from "./FactSentence";
import { Forget, selecting } from "./Forget";

export function FactMenu({ fact }: { fact: Fact }) {
  const cited = [...new Map(fact.evidence.map((citation) => [citation.message_id, citation])).values()];
  const forget = (
    <Forget
      title="Forget this fact’s evidence?"
      quotes={cited.map(({ quote }) => quote)}
      targets={cited.map(selecting)}
    />
  );
  return (
    <ActionMenu
      label="Change this fact"
      actions={[
        { name: "Annotate", icon: StickyNote, needs: "write", dialog: <Annotate fact={fact} /> },
        { name: "Correct", icon: PenLine, needs: "review", dialog: <Correct fact={fact} /> },
        { name: "Reject", icon: Ban, needs: "review", dialog: <Reject fact={fact} /> },
        { name: "Forget", icon: Trash2, needs: "review", dialog: forget },
      ]}
    />
  );
}

const naming = (fact: Fact) => ({ path: { fact_id: fact.id } });

function Annotate({ fact }: { fact: Fact }) {
  return (
    <Confirm
      title="Annotate this fact"
      verb="Add the note"
      done="Note added"
      onConfirm={(field) =>
        client.POST("/api/facts/{fact_id}/annotate", { params: naming(fact), body: { note: field("note") } })
      }
    >
      <FactSentence fact={fact} />
      <TextField label="Note" name="note" required />
    </Confirm>
  );
}

function Correct({ fact }: { fact: Fact }) {
  function edit(field: Fields) {
    const changed = (side: "subject" | "object") => (field(side) === fact[side] ? null : field(side));
    const body = {
      subject: changed("subject"),
      object: changed("object"),
      valid_at: field("since") || null,
      note: field("note") || null,
    };
    return client.POST("/api/facts/{fact_id}/edit", { params: naming(fact), body });
  }
  return (
    <Confirm title="Correct this fact" verb="Correct" done="Fact corrected" onConfirm={edit}>
      <Field label="Who or what" name="subject" defaultValue={fact.subject} required />
      <Field label={words(fact.predicate)} name="object" defaultValue={fact.object} required />
      <Field label="Since, if the date is wrong" name="since" type="date" />
      <Field label="Why (optional)" name="note" />
    </Confirm>
  );
}

function Reject({ fact }: { fact: Fact }) {
  return (
    <Confirm
      title="Reject this fact?"
      verb="Reject"
      done="Fact rejected"
      onConfirm={(field) =>
        client.POST("/api/facts/{fact_id}/reject", {
          params: naming(fact),
          body: { note: field("note") || null },
        })
      }
    >
      <FactSentence fact={fact} />
      <p className="muted">
        It was never true, so what it displaced holds again. You can undo this under Sleep.
      </p>
      <Field label="Why (optional)" name="note" />
    </Confirm>
  );
}
