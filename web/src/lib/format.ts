const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export function day(at: string | null): string {
  return at ? DAY.format(new Date(at)) : "Undated";
}

export function time(at: string | null): string {
  return at ? TIME.format(new Date(at)) : "";
}

export function moment(at: string | null): string {
  return at ? `${day(at)}, ${time(at)}` : day(at);
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString()} ${amount === 1 ? noun : plural}`;
}

/** "depends_on" as "depends on". */
export function words(identifier: string): string {
  return identifier.replaceAll("_", " ");
}

export function joined(...parts: (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join(" · ");
}
