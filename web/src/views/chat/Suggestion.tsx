import type { ChatMessage } from "@/api/schema";
import { Failure } from "@/ui/States";

import { KINDS } from "./threads";
import { useBranching } from "./useBranching";

/** The router's offer of a branch, if it took the message for a tangent. */
export function Suggestion({ message }: { message: ChatMessage }) {
  const { branch, isPending, error } = useBranching(message.thread_id);
  if (!message.route || message.route.kind === "main") return null;
  const { kind, by } = message.route;
  const Icon = KINDS[kind].icon;
  return (
    <>
      <button
        className="chip tone-violet"
        title={`Judged by ${by}`}
        disabled={isPending}
        onClick={() => branch(kind)}
      >
        <Icon /> A tangent? Go on in a {kind} thread
      </button>
      <Failure error={error} />
    </>
  );
}
