import { GitBranch, GitMerge, Orbit } from "lucide-react";
import { Link } from "wouter";

import type { Chat, ChatMessage } from "@/api/schema";

import { GivenMemory } from "./GivenMemory";
import { threadAddress, titleOf } from "./threads";

/** The place where a chat opened on a topic, or where a thread branched or merged. */
export function Marker({ message, chat }: { message: ChatMessage; chat: Chat }) {
  if (message.role === "opened") {
    return (
      <div className="marker meta">
        <Orbit /> Started from a topic <GivenMemory memory={message.memory} />
      </div>
    );
  }
  const other = chat.threads.find(({ id }) => id === message.other_thread_id);
  if (!other) return null;
  const isMerge = message.role === "merged";
  const direction = other.parent_id === message.thread_id ? "to" : "from";
  return (
    <p className="marker meta">
      {isMerge ? <GitMerge /> : <GitBranch />} {isMerge ? "Merged from" : `Branched ${direction}`}{" "}
      <Link href={threadAddress(other)} className="clipped">
        {titleOf(other)}
      </Link>
    </p>
  );
}
