import { useQuery } from "@tanstack/react-query";

import { client } from "@/api/client";
import { allPages } from "@/api/pages";

import { exchanges, overlay } from "./replies";

const POLL_MILLISECONDS = 1_000;

/** A thread's stored messages with those that are streaming in. A reply that another tab is reading is polled. */
export function useMessages(threadId: number) {
  const exchange = exchanges.useValue()[threadId];
  const stored = useQuery({
    queryKey: ["messages", threadId],
    queryFn: () =>
      allPages((offset) =>
        client.GET("/api/threads/{thread_id}/messages", {
          params: { path: { thread_id: threadId }, query: { offset, limit: 500 } },
        }),
      ),
    refetchInterval: ({ state }) =>
      !exchange && state.data?.at(-1)?.state === "streaming" ? POLL_MILLISECONDS : false,
  });
  const data =
    stored.data && overlay(stored.data, exchange?.messages ?? []).filter(({ state }) => state !== "replaced");
  const isAwaited = exchange && !exchange.messages.some(({ role }) => role === "assistant");
  const isReplying = Boolean(isAwaited) || data?.at(-1)?.state === "streaming";
  return { data, error: stored.error, refetch: stored.refetch, isReplying };
}
