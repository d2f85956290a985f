import { GitBranch, GitCommitVertical, Hourglass } from "lucide-react";

import type { Thread } from "@/api/schema";
import { addressOf } from "@/lib/address";

export const KINDS = {
  main: { icon: GitCommitVertical, name: "Main thread", promise: "Saved to memory as you go." },
  parallel: {
    icon: GitBranch,
    name: "Parallel thread",
    promise: "Saved to memory when it ends. Joins the main thread only if you merge it.",
  },
  temporary: { icon: Hourglass, name: "Temporary thread", promise: "Never saved. It is gone when it ends." },
};

export function titleOf(thread: Thread): string {
  return thread.title || (thread.kind === "main" ? "New chat" : KINDS[thread.kind].name);
}

export function threadAddress({ id, chat_id }: Pick<Thread, "id" | "chat_id">): string {
  return addressOf("/chat", { chat: chat_id, thread: id === chat_id ? null : id });
}
