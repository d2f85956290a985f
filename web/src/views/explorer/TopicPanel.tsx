import { MessagesSquare } from "lucide-react";
import { useLocation } from "wouter";

import { useCan } from "@/api/caller";
import { api } from "@/api/client";
import type { Bubble } from "@/api/schema";
import { addressOf } from "@/lib/address";
import { EntityLinks } from "@/memory/EntityLinks";
import { Material } from "@/memory/Material";
import { SidePanel } from "@/ui/SidePanel";
import { Failure } from "@/ui/States";

export function TopicPanel({ bubble, onClose }: { bubble: Bubble; onClose: () => void }) {
  const can = useCan();
  const [, navigate] = useLocation();
  const start = api.useMutation("post", "/api/chats", {
    onSuccess: ({ id }) => navigate(addressOf("/chat", { chat: id })),
  });
  return (
    <SidePanel title={bubble.label} onClose={onClose}>
      <div>
        <p>{bubble.full_label}</p>
        <p className="meta">
          Labelled by {bubble.labelled_by}. A quote opens its thread, and those before and after.
        </p>
      </div>
      <button
        className="button primary"
        disabled={start.isPending || !can("write")}
        onClick={() => start.mutate({ body: { about: bubble.message_ids, title: bubble.label } })}
      >
        <MessagesSquare /> Chat about this
      </button>
      <Failure error={start.error} />
      <EntityLinks entities={bubble.entities} />
      <Material of={bubble} />
    </SidePanel>
  );
}
