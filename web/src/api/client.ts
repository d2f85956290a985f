import createClient from "openapi-fetch";
import createQueryHooks from "openapi-react-query";

import { group } from "./group";
import type { paths, Problem } from "./schema";

/** The server's refusal, in its own words. The status is 0 if the server was not reached. */
export class ApiError extends Error implements Problem {
  constructor(
    readonly status: number,
    readonly detail: string,
  ) {
    super(detail);
  }
}

/** A client whose every request is about one group, and which throws an `ApiError` when one fails. */
export function clientFor(groupId: string) {
  const made = createClient<paths>({
    Request: class extends Request {
      constructor(address: RequestInfo | URL, options?: RequestInit) {
        const url = new URL(address as string, location.origin);
        if (groupId) url.searchParams.set("group_id", groupId);
        super(url, options);
      }
    },
  });
  made.use({
    async onResponse({ response }) {
      if (response.ok) return;
      const problem = (await response.json().catch(() => ({}))) as Partial<Problem>;
      throw new ApiError(response.status, problem.detail ?? `The server answered ${response.status}.`);
    },
    onError: () => new ApiError(0, "The server cannot be reached: see that Reverie is still running."),
  });
  return made;
}

export const client = clientFor(group);
export const api = createQueryHooks(client);

/** The body of a reply. It is always there, since the client throws on a refusal. */
export async function bodyOf<Body>(request: Promise<{ data?: Body }>): Promise<Body> {
  return (await request).data as Body;
}

export function isNotFound(error: unknown): boolean {
  return error instanceof ApiError && error.status === 404;
}

export function explain(error: unknown): string {
  return error instanceof ApiError ? error.detail : "Something went wrong in the workbench: reload the page.";
}
