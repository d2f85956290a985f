import { useMutation } from "@tanstack/react-query";
import { RotateCcw } from "lucide-react";

import type { Chat, Thread } from "@/api/schema";
import { Failure, Loaded, Loading } from "@/ui/States";

import { Composer } from "./Composer";
import { Marker } from "./Marker";
import { retry, send, stop } from "./replies";
import { Reply } from "./Reply";
import { Suggestion } from "./Suggestion";
import { ThreadHeader } from "./ThreadHeader";
import { useMessages } from "./useMessages";
import { UserMessage } from "./UserMessage";

export function Conversation({ chat, thread }: { chat: Chat; thread: Thread }) {
  const messages = useMessages(thread.id);
  const { mutate: attempt, error } = useMutation({ mutationFn: (action: () => Promise<void>) => action() });
  const isOpen = thread.state === "open";
  const last = messages.data?.at(-1);
  const isAtRest = isOpen && !messages.isReplying && last?.thread_id === thread.id;
  const asked = messages.data?.findLast(({ role }) => role !== "assistant");
  return (
    <section className="conversation" data-kind={thread.kind}>
      <ThreadHeader chat={chat} thread={thread} />
      <div
        className="transcript"
        role="log"
        aria-label="Messages"
        aria-busy={messages.isReplying}
        tabIndex={0}
      >
        <div>
          <Loaded query={messages}>
            {(items) =>
              items.map((message) => (
                <div
                  key={message.id}
                  className="turn"
                  data-merged={message.thread_id !== thread.id || undefined}
                >
                  {message.role === "user" && <UserMessage message={message} />}
                  {message.role === "assistant" && <Reply message={message} />}
                  {message.role !== "user" && message.role !== "assistant" && (
                    <Marker message={message} chat={chat} />
                  )}
                </div>
              ))
            }
          </Loaded>
          {messages.isReplying && last?.state !== "streaming" && <Loading />}
          {isAtRest && asked?.role === "user" && asked.text && (
            <div className="row">
              <button className="button quiet" onClick={() => attempt(() => retry(thread.id))}>
                <RotateCcw /> Retry
              </button>
              <Suggestion message={asked} />
            </div>
          )}
          <Failure error={error} />
        </div>
      </div>
      {isOpen ? (
        <Composer
          draftId={thread.id}
          onSend={(text, onStored) => attempt(() => send(thread.id, text, onStored))}
          onStop={messages.isReplying ? () => attempt(() => stop(thread.id)) : undefined}
        />
      ) : (
        <p className="marker meta">This thread was {thread.state}, and is saved to memory.</p>
      )}
    </section>
  );
}
