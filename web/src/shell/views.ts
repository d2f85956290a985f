import { Bot, ListChecks, MessagesSquare, Moon, Orbit, Search, Sun } from "lucide-react";
import { lazy } from "react";

import Ask from "@/views/ask/Ask";

/** In the order of the navigation. `key` follows "g" as a shortcut. */
export const VIEWS = [
  { name: "Ask", path: "/", key: "a", icon: Search, View: Ask },
  { name: "Awake", path: "/awake", key: "w", icon: Sun, View: lazy(() => import("@/views/awake/Awake")) },
  { name: "Sleep", path: "/sleep", key: "s", icon: Moon, View: lazy(() => import("@/views/sleep/Sleep")) },
  {
    name: "Explorer",
    path: "/explorer",
    key: "e",
    icon: Orbit,
    View: lazy(() => import("@/views/explorer/Explorer")),
  },
  {
    name: "Chat",
    path: "/chat",
    key: "c",
    icon: MessagesSquare,
    View: lazy(() => import("@/views/chat/Chat")),
  },
  {
    name: "Procedural",
    path: "/procedural",
    key: "p",
    icon: ListChecks,
    View: lazy(() => import("@/views/procedural/Procedural")),
  },
  { name: "Agents", path: "/agents", key: "g", icon: Bot, View: lazy(() => import("@/views/agents/Agents")) },
];
