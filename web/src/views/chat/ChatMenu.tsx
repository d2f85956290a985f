import { Archive, PenLine, Trash2 } from "lucide-react";

import { client } from "@/api/client";
import type { Chat, Thread } from "@/api/schema";
import { addressOf, leaveFor } from "@/lib/address";
import { ActionMenu } from "@/ui/ActionMenu";
import { Confirm } from "@/ui/Confirm";
import { Field } from "@/ui/Field";

export function ChatMenu({ chat, thread }: { chat: Chat; thread: Thread }) {
  const params = { path: { chat_id: chat.id, thread_id: thread.id } };
  const leave = () => leaveFor(addressOf("/chat"));
  const rename = (
    <Confirm
      title="Rename this thread"
      verb="Rename"
      done="Renamed"
      onConfirm={(field) =>
        client.PATCH("/api/threads/{thread_id}", { params, body: { title: field("title") } })
      }
    >
      <Field label="Title" name="title" defaultValue={thread.title} required />
    </Confirm>
  );
  const archive = (
    <Confirm
      title="Archive this chat?"
      verb="Archive"
      done="Chat archived"
      onConfirm={() => client.POST("/api/chats/{chat_id}/close", { params }).then(leave)}
    >
      <p>It is saved to memory, and its temporary threads end. Writing in it brings it back.</p>
    </Confirm>
  );
  const forget = (
    <Confirm
      title="Forget this chat?"
      verb="Forget"
      done="Chat forgotten"
      permanent
      onConfirm={() => client.DELETE("/api/chats/{chat_id}", { params }).then(leave)}
    >
      <p>All its threads are erased, with what memory took from them.</p>
    </Confirm>
  );
  return (
    <ActionMenu
      label="Change this chat"
      actions={[
        { name: "Rename", icon: PenLine, needs: "write", dialog: rename },
        { name: "Archive", icon: Archive, needs: "write", dialog: archive },
        { name: "Forget", icon: Trash2, needs: "write", dialog: forget },
      ]}
    />
  );
}
