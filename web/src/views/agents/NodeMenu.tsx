import { PenLine, Trash2 } from "lucide-react";

import { client } from "@/api/client";
import type { Node } from "@/api/schema";
import { idIn, leaveFor, useAddress } from "@/lib/address";
import { ActionMenu } from "@/ui/ActionMenu";
import { Confirm } from "@/ui/Confirm";
import { Field, TextField } from "@/ui/Field";

export function NodeMenu({ node }: { node: Node }) {
  const address = useAddress();
  const params = { path: { node_id: node.id } };

  async function erase(): Promise<void> {
    await client.DELETE("/api/experience/nodes/{node_id}", { params });
    if (idIn(address.params.node) === node.id) leaveFor(address.changed({ node: null }));
  }

  const correct = (
    <Confirm
      title="Correct or annotate this"
      verb="Save"
      done="Saved"
      onConfirm={(field) =>
        client.PATCH("/api/experience/nodes/{node_id}", {
          params,
          body: { title: field("title"), content: field("content") },
        })
      }
    >
      <Field label="Title" name="title" defaultValue={node.title} required />
      <TextField label="Content" name="content" rows={6} defaultValue={node.content} />
    </Confirm>
  );
  const forget = (
    <Confirm title="Forget this?" verb="Forget" done="Forgotten" permanent onConfirm={erase}>
      <blockquote className="quote">{node.title}</blockquote>
      {node.type === "session" && <p>Its steps go with it.</p>}
    </Confirm>
  );
  return (
    <ActionMenu
      label={`Change ${node.title}`}
      actions={[
        { name: "Correct", icon: PenLine, needs: "write", dialog: correct },
        { name: "Forget", icon: Trash2, needs: "review", dialog: forget },
      ]}
    />
  );
}
