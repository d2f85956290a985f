/** What is on screen is in the address, so that it can be shared and survives a reload. */

import { flushSync } from "react-dom";
import { useLocation, useSearchParams } from "wouter";
import { navigate } from "wouter/use-browser-location";

import { group } from "@/api/group";

export type Params = Record<string, string | number | null | undefined>;

export function addressOf(path: string, params: Params = {}): string {
  const given = Object.entries<Params[string]>({ group, ...params }).filter(([, value]) => value);
  return `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString()}`;
}

export function useAddress() {
  const [path] = useLocation();
  const [search] = useSearchParams();
  const params: Partial<Record<string, string>> = Object.fromEntries(search);
  const changed = (changes: Params) => addressOf(path, { ...params, ...changes });
  return {
    params,
    changed,
    change: (changes: Params, options?: { replace: boolean }) => navigate(changed(changes), options),
  };
}

/** Takes what no longer exists off the screen at once, before it could be fetched again. */
export function leaveFor(address: string): void {
  flushSync(() => navigate(address, { replace: true }));
}

export function listIn(param: string | undefined): string[] {
  return param ? param.split(",") : [];
}

export function idIn(param: string | undefined): number | undefined {
  return Number(param) || undefined;
}
