import { Trash2 } from "lucide-react";

import type { Episode } from "@/api/schema";
import { ActionMenu } from "@/ui/ActionMenu";

import { Forget } from "./Forget";

export function EpisodeMenu({ episode, onForgotten }: { episode: Episode; onForgotten?: () => void }) {
  const dialog = (
    <Forget
      title="Forget this whole episode?"
      quotes={[episode.summary]}
      targets={[{ episode: episode.id }]}
      onForgotten={onForgotten}
    />
  );
  return (
    <ActionMenu
      label="Change this episode"
      actions={[{ name: "Forget", icon: Trash2, needs: "review", dialog }]}
    />
  );
}
