import { GitMerge } from "lucide-react";
import { Link } from "wouter";

import type { Thread } from "@/api/schema";

import { KINDS, threadAddress, titleOf } from "./threads";

interface Props {
  threads: Thread[];
  parentId: number | null;
  currentId?: number;
}

export function BranchTree({ threads, parentId, currentId }: Props) {
  const children = threads.filter((thread) => thread.parent_id === parentId);
  if (!children.length) return null;
  return (
    <ul className="branch-tree">
      {children.map((thread) => {
        const Icon = thread.state === "merged" ? GitMerge : KINDS[thread.kind].icon;
        return (
          <li key={thread.id} data-kind={thread.kind}>
            <Link href={threadAddress(thread)} aria-current={thread.id === currentId}>
              <Icon /> <span className="clipped">{titleOf(thread)}</span>
              {thread.state !== "open" && <span className="meta">{thread.state}</span>}
            </Link>
            <BranchTree threads={threads} parentId={thread.id} currentId={currentId} />
          </li>
        );
      })}
    </ul>
  );
}
