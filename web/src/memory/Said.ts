import type { Citation, StoredMessage } from "@/api/schema";

/** A message, or the part of one that is quoted: what the actions on a message need to know. */
export type Said = Pick<Citation, "message_id" | "source_id" | "episode_id" | "channel" | "author" | "quote">;

export function wholly(message: StoredMessage): Said {
  return { ...message, message_id: message.id, quote: message.text };
}
