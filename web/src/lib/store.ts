import { useSyncExternalStore } from "react";

/** A value that outlives the components that show it. */
export function createStore<Value>(initial: Value) {
  let value = initial;
  const listeners = new Set<() => void>();
  const get = () => value;

  function set(next: Value): void {
    value = next;
    listeners.forEach((listener) => listener());
  }

  function subscribe(listener: () => void) {
    listeners.add(listener);
    return () => listeners.delete(listener);
  }

  return { get, set, useValue: () => useSyncExternalStore(subscribe, get) };
}
