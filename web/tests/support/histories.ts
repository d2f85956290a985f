type Post = (path: string, data?: object) => Promise<{ id: number }>;

/** Ines owns the kiln from January, and Tomas from March. The glaze line depends on it. */
export async function stateHandover(post: Post): Promise<void> {
  const said = { author: "Ruth Adler", channel: "workshop" };
  await post("/facts", { ...said, subject: "Ines", predicate: "owns", object: "kiln", at: "2026-01-05" });
  await post("/facts", { ...said, subject: "Tomas", predicate: "owns", object: "kiln", at: "2026-03-05" });
  await post("/facts", {
    ...said,
    subject: "glaze line",
    predicate: "depends_on",
    object: "kiln",
    at: "2026-04-05",
  });
}

/** A session that called these tools and succeeded. Returns its id. */
export async function recordRun(
  post: Post,
  description: string,
  tools: string[],
  args: object = {},
): Promise<number> {
  const { id } = await post("/experience/sessions", { agent_id: "potter", description });
  for (const tool_name of tools)
    await post(`/experience/sessions/${id}/actions`, { tool_name, arguments: args });
  await post(`/experience/sessions/${id}/end`, { success: true });
  return id;
}
