import { Plus } from "lucide-react";
import { Link } from "wouter";

import { client } from "@/api/client";
import { usePages } from "@/api/pages";
import { addressOf } from "@/lib/address";
import { More } from "@/ui/More";
import { Loaded } from "@/ui/States";

import { BranchTree } from "./BranchTree";

export function ChatList({ chatId, threadId }: { chatId?: number; threadId?: number }) {
  const chats = usePages(["chats"], (offset) => client.GET("/api/chats", { params: { query: { offset } } }));
  return (
    <nav className="chat-list" aria-label="Chats">
      <Link href={addressOf("/chat")} className="button">
        <Plus /> New chat
      </Link>
      <Loaded query={chats} empty={<p className="meta">Your chats appear here.</p>}>
        {(items) =>
          [...Map.groupBy(items, ({ archived }) => (archived ? "Archived" : "Active"))].map(
            ([shelf, onIt]) => (
              <section key={shelf}>
                <h2 className="eyebrow">{shelf}</h2>
                {onIt.map(({ id, threads }) => (
                  <BranchTree
                    key={id}
                    threads={id === chatId ? threads : threads.slice(0, 1)}
                    parentId={null}
                    currentId={threadId}
                  />
                ))}
              </section>
            ),
          )
        }
      </Loaded>
      <More pages={chats} />
    </nav>
  );
}
