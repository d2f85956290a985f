import "./chat.css";

import { api } from "@/api/client";
import { idIn, useAddress } from "@/lib/address";
import { Loaded } from "@/ui/States";

import { ChatList } from "./ChatList";
import { Conversation } from "./Conversation";
import { NewChat } from "./NewChat";

export default function Chat() {
  const { params } = useAddress();
  const chatId = idIn(params.chat);
  return (
    <div className="chat" data-chosen={chatId}>
      <title>Chat · Reverie</title>
      <ChatList chatId={chatId} threadId={idIn(params.thread) ?? chatId} />
      {chatId ? <OpenChat chatId={chatId} threadId={idIn(params.thread)} /> : <NewChat />}
    </div>
  );
}

function OpenChat({ chatId, threadId }: { chatId: number; threadId?: number }) {
  const chat = api.useQuery("get", "/api/chats/{chat_id}", { params: { path: { chat_id: chatId } } });
  return (
    <Loaded query={chat} subject="chat">
      {(found) => {
        // A temporary thread that has ended is gone, and its address leads to the main one.
        const thread = found.threads.find(({ id }) => id === threadId) ?? found.threads[0];
        return thread && <Conversation key={thread.id} chat={found} thread={thread} />;
      }}
    </Loaded>
  );
}
