import { useLocation } from "wouter";

import { queryClient } from "@/api/cache";
import { api } from "@/api/client";
import type { Branch } from "@/api/schema";

import { threadAddress } from "./threads";

/** Starts a branch of a thread, and goes there once the tree knows of it. */
export function useBranching(threadId: number) {
  const [, navigate] = useLocation();
  const { mutate, ...state } = api.useMutation("post", "/api/threads/{thread_id}/branch", {
    onSuccess: async (thread) => {
      await queryClient.refetchQueries({ queryKey: ["get", "/api/chats/{chat_id}"] });
      navigate(threadAddress(thread));
    },
  });
  const branch = (kind: Branch["kind"]) =>
    mutate({ params: { path: { thread_id: threadId } }, body: { kind } });
  return { ...state, branch };
}
