import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { useLocation } from "wouter";

import { bodyOf, client } from "@/api/client";
import { Failure } from "@/ui/States";

import { Composer } from "./Composer";
import { send } from "./replies";
import { threadAddress } from "./threads";

export function NewChat() {
  const [, navigate] = useLocation();
  // A first message that is refused must not leave one more empty chat each time it is sent.
  const chatId = useRef<number>(undefined);
  const start = useMutation({
    mutationFn: async ({ text, onStored }: { text: string; onStored: () => void }) => {
      const id = (chatId.current ??= (await bodyOf(client.POST("/api/chats", { body: {} }))).id);
      await send(id, text, () => {
        onStored();
        navigate(threadAddress({ id, chat_id: id }));
      });
    },
  });
  return (
    <section className="conversation opening">
      <h1 className="display">Think aloud, with a memory.</h1>
      <p className="lede">
        Replies draw on what your team has said. Branch off for a tangent, and merge it back if it matters.
      </p>
      <Failure error={start.error} />
      <Composer
        draftId="new"
        disabled={start.isPending}
        onSend={(text, onStored) => start.mutate({ text, onStored })}
      />
    </section>
  );
}
