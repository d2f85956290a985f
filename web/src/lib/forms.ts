import type { SubmitEvent } from "react";

export type Fields = (name: string) => string;

/** A submit handler that is given the form's fields, trimmed. */
export function withFields(submit: (field: Fields) => void) {
  return (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    event.stopPropagation();
    const data = new FormData(event.currentTarget);
    submit((name) => ((data.get(name) as string | null) ?? "").trim());
  };
}
