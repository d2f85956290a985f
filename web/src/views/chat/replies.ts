/** Replies as they stream in. They are kept by thread and outside any component, so none can land in another. */

import { EventSourceParserStream } from "eventsource-parser/stream";

import { refresh } from "@/api/cache";
import { ApiError, client } from "@/api/client";
import type { ChatEvent, ChatMessage } from "@/api/schema";
import { createStore } from "@/lib/store";

/** The messages of the exchange in hand, which are ahead of what the server has saved. */
interface Exchange {
  messages: ChatMessage[];
}

export const exchanges = createStore<Partial<Record<number, Exchange>>>({});

const naming = (threadId: number) => ({ path: { thread_id: threadId } });

/** `onStored` is called once the server has the message. Until then it is the caller's to keep. */
export function send(threadId: number, text: string, onStored: () => void): Promise<void> {
  const options = { params: naming(threadId), body: { text }, parseAs: "stream" } as const;
  return read(threadId, client.POST("/api/threads/{thread_id}/messages", options), onStored);
}

export function retry(threadId: number): Promise<void> {
  return read(
    threadId,
    client.POST("/api/threads/{thread_id}/retry", { params: naming(threadId), parseAs: "stream" }),
  );
}

export async function stop(threadId: number): Promise<void> {
  await client.POST("/api/threads/{thread_id}/stop", { params: naming(threadId) });
  await refresh();
  exchanges.set({ ...exchanges.get(), [threadId]: undefined });
}

async function read(
  threadId: number,
  request: Promise<{ response: Response }>,
  onStored?: () => void,
): Promise<void> {
  const own: { exchange: Exchange } = { exchange: { messages: [] } };
  const publish = (exchange: Exchange | undefined) =>
    exchanges.set({ ...exchanges.get(), [threadId]: exchange });
  // Stopping, or a later message, takes the thread over while this stream may still be open.
  const isCurrent = () => exchanges.get()[threadId] === own.exchange;
  publish(own.exchange);
  try {
    const { response } = await request;
    onStored?.();
    void refresh();
    for await (const event of eventsOf(response)) {
      if (isCurrent()) publish((own.exchange = { messages: apply(own.exchange.messages, event) }));
    }
  } finally {
    await refresh();
    if (isCurrent()) publish(undefined);
  }
}

async function* eventsOf({ body }: Response): AsyncGenerator<ChatEvent> {
  const reader = body
    ?.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  try {
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
      yield JSON.parse(next.value.data) as ChatEvent;
    }
  } catch {
    throw new ApiError(0, "The reply broke off. Your message and what there is of the reply are kept.");
  }
}

function apply(messages: ChatMessage[], event: ChatEvent): ChatMessage[] {
  switch (event.type) {
    case "received":
    case "started":
    case "finished":
      return overlay(messages, [event.message]);
    case "delta":
      return messages.map((each) =>
        each.id === event.message_id ? { ...each, text: each.text + event.text } : each,
      );
    case "titled":
    case "branch_suggested":
      return messages; // both are stored, and come with the refresh at the end
  }
}

/** Newer versions take their messages' places, and new messages follow. */
export function overlay(messages: ChatMessage[], newer: ChatMessage[]): ChatMessage[] {
  return [...new Map([...messages, ...newer].map((message) => [message.id, message])).values()];
}
