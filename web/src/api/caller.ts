import { createContext, use } from "react";

import { ApiError, bodyOf, client } from "./client";
import type { AccessRole, Caller } from "./schema";

const ROLES: AccessRole[] = ["read", "write", "review"];

export const CallerContext = createContext<Caller>({
  kind: "guest",
  role: "read",
  name: null,
  group: null,
  person: null,
});

/** Says whether a role's controls are worth offering. The server decides what is allowed. */
export function useCan(): (role: AccessRole) => boolean {
  const caller = use(CallerContext);
  return (role) => ROLES.indexOf(caller.role) >= ROLES.indexOf(role);
}

/** Takes any token out of the address and signs in with it. Null means that a token is needed. */
export async function identify(): Promise<Caller | null> {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) history.replaceState(null, "", location.pathname + location.search);
  try {
    return await bodyOf(token ? client.POST("/api/sign-in", { body: { token } }) : client.GET("/api/me"));
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) return null;
    throw error;
  }
}
