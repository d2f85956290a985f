import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";

import { ApiError } from "./client";

export const CALLER_KEY = ["caller"];

export const queryClient = new QueryClient({
  defaultOptions: {
    // The server is often on this machine, where it does not matter that the browser is offline.
    queries: { networkMode: "always", retry: false, refetchOnWindowFocus: false, staleTime: 10_000 },
    mutations: { networkMode: "always", gcTime: 0 },
  },
  queryCache: new QueryCache({ onError: signOutIfRefused }),
  mutationCache: new MutationCache({ onSuccess: () => void refresh() }),
});

/** After a change, what is on screen is fetched again and the rest is dropped: it may have been forgotten. */
export function refresh(): Promise<void> {
  queryClient.removeQueries({ type: "inactive" });
  return queryClient.invalidateQueries({ predicate: (query) => !query.meta?.once });
}

function signOutIfRefused(error: Error): void {
  if (error instanceof ApiError && error.status === 401) queryClient.setQueryData(CALLER_KEY, null);
}
