import { use } from "react";

import { CallerContext } from "@/api/caller";

import type { Choices } from "./importing";

export function ImportChoices({
  choices,
  onChange,
}: {
  choices: Choices;
  onChange: (choices: Choices) => void;
}) {
  const isOwner = use(CallerContext).kind === "owner";
  const toggle = (name: "include_private" | "include_bots") => ({
    type: "checkbox",
    checked: choices[name] ?? false,
    onChange: () => onChange({ ...choices, [name]: !choices[name] }),
  });
  return (
    <div className="import-choices">
      <label>
        <input {...toggle("include_private")} disabled={!isOwner} /> Private channels
      </label>
      <label>
        <input {...toggle("include_bots")} /> Bots
      </label>
      <label>
        Date, if the file has none
        <input
          type="date"
          defaultValue={choices.date}
          onBlur={({ target }) => {
            if (target.value !== (choices.date ?? ""))
              onChange({ ...choices, date: target.value || undefined });
          }}
        />
      </label>
    </div>
  );
}
