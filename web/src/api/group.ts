/** A page shows one group for as long as it lives, so nothing of one group is ever cached under another. */

export const DEMO_GROUP = "demo";
export const DEFAULT_GROUP = "default";

/** Empty until the address names one. */
export const group = new URLSearchParams(location.search).get("group") ?? "";

export function homeOf(name: string): string {
  return `/?${new URLSearchParams({ group: name }).toString()}`;
}
