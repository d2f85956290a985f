import { Check, GitMerge } from "lucide-react";

import { client } from "@/api/client";
import type { Thread } from "@/api/schema";
import { leaveFor } from "@/lib/address";
import { ActionButton } from "@/ui/ActionButton";
import { Confirm } from "@/ui/Confirm";

import { threadAddress } from "./threads";

export function BranchEnding({ thread }: { thread: Thread }) {
  const isTemporary = thread.kind === "temporary";

  async function finish(how: "end" | "merge"): Promise<void> {
    await client.POST(`/api/threads/{thread_id}/${how}`, { params: { path: { thread_id: thread.id } } });
    leaveFor(threadAddress({ ...thread, id: thread.chat_id }));
  }

  const merge = (
    <Confirm
      title="Merge this thread?"
      verb="Merge"
      done="Merged into the main thread"
      onConfirm={() => finish("merge")}
    >
      <p>It ends, is saved to memory, and joins the main thread’s history.</p>
    </Confirm>
  );
  const end = (
    <Confirm
      title="End this thread?"
      verb="End"
      done="Thread ended"
      permanent={isTemporary}
      onConfirm={() => finish("end")}
    >
      <p>{isTemporary ? "It leaves no trace." : "It is saved to memory. You can still merge it later."}</p>
    </Confirm>
  );
  return (
    <>
      {!isTemporary && thread.state !== "merged" && (
        <ActionButton name="Merge" icon={GitMerge} needs="write" dialog={merge} />
      )}
      {thread.state === "open" && <ActionButton name="End" icon={Check} needs="write" dialog={end} />}
    </>
  );
}
