import { StickyNote } from "lucide-react";

export function Notes({ notes = [] }: { notes?: string[] }) {
  return notes.map((note, index) => (
    <p key={index} className="note">
      <StickyNote aria-label="Note" /> {note}
    </p>
  ));
}
