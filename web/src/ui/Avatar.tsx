import type { Tone } from "./Badge";

const TONES: Tone[] = ["violet", "green", "amber", "blue", "red"];

export function Avatar({ name }: { name: string | null }) {
  const initials = (name?.match(/(?<!\p{L})\p{L}/gu) ?? ["?"]).slice(0, 2).join("");
  const sum = new TextEncoder().encode(name ?? "").reduce((total, byte) => total + byte, 0);
  return (
    <span className={`avatar tone-${TONES[sum % TONES.length] ?? "plain"}`} aria-hidden>
      {initials}
    </span>
  );
}
