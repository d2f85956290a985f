import { Merge, Split } from "lucide-react";

import { client } from "@/api/client";
import type { Entity } from "@/api/schema";
import { otherNames } from "@/memory/entities";
import { type Action, ActionMenu } from "@/ui/ActionMenu";
import { Confirm } from "@/ui/Confirm";
import { Field } from "@/ui/Field";

export function EntityMenu({ entity }: { entity: Entity }) {
  const aliases = otherNames(entity);
  const merge = (
    <Confirm
      title={`Merge another name into ${entity.name}`}
      verb="Merge"
      done="Merged"
      onConfirm={(field) =>
        client.POST("/api/corrections/merge", { body: { name: field("name"), into: entity.name } })
      }
    >
      <Field label="The name that means the same" name="name" required />
    </Confirm>
  );
  const split = (
    <Confirm
      title={`Split a name off ${entity.name}`}
      verb="Split"
      done="Split"
      onConfirm={(field) => client.POST("/api/corrections/split", { body: { name: field("name") } })}
    >
      <label className="field">
        The name that means something else
        <select name="name">
          {aliases.map((alias) => (
            <option key={alias}>{alias}</option>
          ))}
        </select>
      </label>
    </Confirm>
  );
  const actions: Action[] = [{ name: "Merge", icon: Merge, needs: "review", dialog: merge }];
  if (aliases.length) actions.push({ name: "Split", icon: Split, needs: "review", dialog: split });
  return <ActionMenu label="Change this entity" actions={actions} />;
}
