import { Upload } from "lucide-react";
import { type DragEvent, useState } from "react";
import { useLocation } from "wouter";

import { addressOf } from "@/lib/address";

import { upload } from "./importing";

export function DropZone() {
  const [, navigate] = useLocation();
  const [isOver, setOver] = useState(false);
  const [refusal, setRefusal] = useState<string>();

  function preview(file: File | undefined): void {
    if (!file) return;
    void upload(file, { preview: true });
    navigate(addressOf("/import"));
  }

  function drop(event: DragEvent): void {
    event.preventDefault();
    const refused = refusalOf(event.dataTransfer);
    setOver(false);
    setRefusal(refused);
    if (!refused) preview(event.dataTransfer.files[0]);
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
      onDrop={drop}
    >
      <Upload />
      <b>Drop an export here, or choose a file</b>
      <span className="muted">
        Slack, ChatGPT, Claude, Discord, e-mail, meeting transcripts or notes. You see a preview before
        anything is stored.
      </span>
      {refusal && (
        <span className="notice" role="alert">
          {refusal}
        </span>
      )}
      <input type="file" className="unseen" onChange={(event) => preview(event.target.files?.[0])} />
    </label>
  );
}

function refusalOf({ files, items }: DataTransfer): string | undefined {
  if (!files.length) return "That is not a file: save it, and drop the file.";
  if (files.length > 1) return "Files are read one at a time: drop one, or a zip of them all.";
  if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory))
    return "A folder cannot be uploaded: zip it, and drop the zip.";
}
