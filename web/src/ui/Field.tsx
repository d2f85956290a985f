import type { ComponentProps } from "react";

export function Field({ label, ...input }: { label: string } & ComponentProps<"input">) {
  return (
    <label className="field">
      {label}
      <input autoComplete="off" {...input} />
    </label>
  );
}

export function TextField({ label, ...textarea }: { label: string } & ComponentProps<"textarea">) {
  return (
    <label className="field">
      {label}
      <textarea rows={3} {...textarea} />
    </label>
  );
}
