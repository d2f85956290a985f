import { Upload } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";

import { addressOf } from "@/lib/address";

import { upload } from "./importing";

export function DropZone() {
  const [, navigate] = useLocation();
  const [isOver, setOver] = useState(false);

  function preview(file: File | undefined): void {
    if (!file) return;
    void upload(file, { preview: true });
    navigate(addressOf("/import"));
  }

  return (
    <label
      className="drop-zone"
      data-over={isOver || undefined}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        preview(event.dataTransfer.files[0]);
      }}
    >
      <Upload />
      <b>Drop an export here, or choose a file</b>
      <span className="muted">
        Slack, ChatGPT, Claude, Discord, e-mail, meeting transcripts or notes. You see a preview before
        anything is stored.
      </span>
      <input type="file" className="unseen" onChange={(event) => preview(event.target.files?.[0])} />
    </label>
  );
}
