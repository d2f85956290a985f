/** Memory learns from a question that someone puts, and not from a reload, a link or a refreshed answer. */

import { useQuery } from "@tanstack/react-query";

import { bodyOf, client } from "@/api/client";

let justPut: string | undefined;

export function put(question: string): void {
  justPut = question;
}

export function useAnswer(query: string, asOf: string | undefined) {
  return useQuery({
    queryKey: ["answer", query, asOf],
    queryFn() {
      const learn = query === justPut;
      justPut = undefined;
      return bodyOf(client.POST("/api/recall", { body: { query, as_of: asOf, learn } }));
    },
  });
}
