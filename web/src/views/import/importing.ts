/** The import in hand. It goes on while the user looks at other views. */

import { refresh } from "@/api/cache";
import { client } from "@/api/client";
import { follow } from "@/api/jobs";
import type { Job } from "@/api/schema";
import { createStore } from "@/lib/store";

export interface Choices {
  preview: boolean;
  include_private?: boolean;
  include_bots?: boolean;
  date?: string;
}

export interface Importing {
  file: File;
  choices: Choices;
  job?: Job;
  error?: unknown;
}

export const importing = createStore<Importing | undefined>(undefined);

export async function upload(file: File, choices: Choices): Promise<void> {
  const show = (outcome: Pick<Importing, "job" | "error">) => {
    if (importing.get()?.choices === choices) importing.set({ file, choices, ...outcome });
  };
  importing.set({ file, choices });
  const started = client.POST("/api/imports", {
    params: { query: { filename: file.name, ...choices } },
    headers: { "Content-Type": "application/octet-stream" },
    body: file,
    bodySerializer: (body) => body,
  });
  try {
    show({ job: await follow(started, (job) => show({ job })) });
  } catch (error) {
    show({ error });
  }
  await refresh();
}
