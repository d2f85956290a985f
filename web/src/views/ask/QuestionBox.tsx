import { ArrowRight } from "lucide-react";

import { useAddress } from "@/lib/address";
import { withFields } from "@/lib/forms";

import { put } from "./asking";

export function QuestionBox() {
  const { params, change } = useAddress();
  return (
    <form
      key={`${params.q ?? ""} ${params.as_of ?? ""}`}
      role="search"
      className="question-box"
      onSubmit={withFields((field) => {
        put(field("q"));
        change({ q: field("q"), as_of: field("as_of") });
      })}
    >
      <input
        name="q"
        aria-label="Question"
        placeholder="Who owns it now? What did we decide, and why?"
        autoComplete="off"
        maxLength={4_000}
        defaultValue={params.q}
        data-main-input
      />
      <button className="button primary">
        Ask <ArrowRight />
      </button>
      <label className="meta">
        As of <input type="date" name="as_of" defaultValue={params.as_of} />
      </label>
    </form>
  );
}
