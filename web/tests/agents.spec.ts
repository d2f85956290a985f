import { act, expect, expectAccessible, MARKUP, test } from "./support/fixtures";

test("a session shows its steps and reasoning, and can be found, corrected and forgotten", async ({
  page,
  memory,
}) => {
  const { id: session } = await memory.post("/experience/sessions", {
    agent_id: "potter",
    description: "Fire the mugs",
  });
  await memory.post(`/experience/sessions/${session}/actions`, { tool_name: "load_kiln" });
  const decision = await memory.post("/experience/decisions", {
    session,
    title: "Cool overnight",
    rationale: MARKUP,
  });
  const outcome = await memory.post("/experience/outcomes", {
    of: decision.id,
    title: "No cracks",
    success: true,
  });
  await memory.post("/experience/lessons", { title: "Patience saves mugs", learned_from: [outcome.id] });
  await memory.open("/agents");
  await expect(page.getByRole("region", { name: "Levels" })).toContainText(/L0, recorded\s*5/);

  await page.getByRole("link", { name: "Fire the mugs" }).click();
  const chain = page.getByRole("region", { name: "Reasoning chains" });
  await expect(chain).toContainText(/Cool overnight.*No cracks.*Patience saves mugs/);
  await expect(chain).toContainText(MARKUP);
  await expect(page.getByRole("region", { name: "Steps" })).toContainText("load_kiln");
  await expectAccessible(page);

  await act(chain, "Change No cracks", "Correct", { Title: "One crack" });
  await expect(chain).toContainText("One crack");
  await act(chain, "Change Patience saves mugs", "Forget");
  await expect(chain).not.toContainText("Patience");

  await page.getByLabel("Search experience").fill("cool overnight");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("navigation", { name: "Matches" })).toContainText("Cool overnight");
});
