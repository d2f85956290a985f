import { GitBranch, Hourglass } from "lucide-react";

import type { Chat, Thread } from "@/api/schema";
import { Failure } from "@/ui/States";

import { BranchEnding } from "./BranchEnding";
import { ChatMenu } from "./ChatMenu";
import { KINDS, titleOf } from "./threads";
import { useBranching } from "./useBranching";

export function ThreadHeader({ chat, thread }: { chat: Chat; thread: Thread }) {
  const { branch, isPending, error } = useBranching(thread.id);
  const { name, promise } = KINDS[thread.kind];
  return (
    <header className="thread-header">
      <div className="grow">
        <h1 className="clipped">{titleOf(thread)}</h1>
        <p className="meta">
          {name}. {chat.archived ? "Archived until you write again." : promise}
        </p>
      </div>
      <div className="row">
        {thread.kind === "main" ? (
          <>
            <button className="button" disabled={isPending} onClick={() => branch("parallel")}>
              <GitBranch /> Parallel
            </button>
            <button className="button" disabled={isPending} onClick={() => branch("temporary")}>
              <Hourglass /> Temporary
            </button>
          </>
        ) : (
          <BranchEnding thread={thread} />
        )}
        <ChatMenu chat={chat} thread={thread} />
      </div>
      <Failure error={error} />
    </header>
  );
}
