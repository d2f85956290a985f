import { act, button, confirm, expect, expectAccessible, MARKUP, test } from "./support/fixtures";
import { stateHandover } from "./support/histories";

const FACT_MENU = "Change this fact";

test("an edge's fact is annotated, redated and rejected", async ({ page, memory }) => {
  const panel = page.getByRole("complementary", { name: "Evidence" });
  await stateHandover(memory.post);
  await memory.open("/sleep");
  await button(page, "Tomas owns kiln").click();

  await act(panel, FACT_MENU, "Annotate", { Note: MARKUP });
  await expect(panel).toContainText(MARKUP);

  await act(panel, FACT_MENU, "Correct", { Since: "2026-02-10" });
  await expect(panel).toBeHidden();
  await button(page, "Tomas owns kiln").click();
  await expect(panel).toContainText(/Since \d+ Feb 2026/);

  await act(panel, FACT_MENU, "Reject", { Why: "He only borrowed it" });
  await expect(button(page, "Ines owns kiln")).toBeVisible();
  await page.getByRole("link", { name: "Corrections" }).click();
  await expect(page.getByRole("main").getByRole("listitem").first()).toContainText("He only borrowed it");
});

test("forgetting a fact erases every message that it cites", async ({ page, memory, expectedErrors }) => {
  expectedErrors.push(/404/);
  await stateHandover(memory.post);
  for (const at of ["2026-05-05T10:00:00Z", "2026-05-05T10:01:00Z"]) {
    await memory.post("/facts", { subject: "Priya", predicate: "owns", object: "wheel", at });
  }
  await memory.open("/sleep");
  await page.getByTitle("wheel", { exact: true }).click();
  await page.getByRole("link", { name: "Open its timeline" }).click();
  await expect(page.getByRole("region", { name: "Timeline" })).toContainText("2 quotes");
  const wheel = new URL(page.url()).searchParams.get("entity") ?? "";

  await button(page, FACT_MENU).click();
  await button(page, "Forget…").click();
  await expect(page.getByRole("dialog")).toContainText("This erases 2 messages");
  await confirm(page);
  await expect(page.getByRole("heading", { name: "This entity is not in memory" })).toBeVisible();

  await memory.open("/sleep", { expanded: wheel });
  await expect(button(page, "Tomas owns kiln")).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText("wheel");
});

test("two names are merged, and split again", async ({ page, memory }) => {
  const facts = page.getByRole("region", { name: "Timeline" }).getByRole("article");
  await memory.post("/facts", { subject: "glaze line", predicate: "depends_on", object: "furnace" });
  await memory.post("/facts", { subject: "Tomas", predicate: "owns", object: "kiln" });
  await memory.open("/sleep");
  await page.getByTitle("kiln", { exact: true }).click();
  await page.getByRole("link", { name: "Open its timeline" }).click();

  await act(page, "Change this entity", "Merge", { "The name": "furnace" });
  await expect(page.getByText("Also called furnace")).toBeVisible();
  await expect(facts).toHaveCount(2);

  await act(page, "Change this entity", "Split");
  await expect(facts).toHaveText([/Tomas owns kiln/]);
});

test("an agent's claim against a person's fact holds once it is confirmed", async ({ page, memory }) => {
  const waiting = page.getByRole("region", { name: "waiting for a person" });
  await stateHandover(memory.post);
  const claim = { subject: "Priya", predicate: "owns", object: "kiln", at: "2026-05-05" };
  await memory.post("/facts", { ...claim, author: "potter", origin: "agent" });
  await memory.open("/sleep", { tab: "corrections" });
  await expect(waiting).toContainText(/Priya owns kiln.*It would end.*Tomas owns kiln/);
  await expectAccessible(page);

  await button(waiting, "Confirm").click();
  await expect(page.getByRole("dialog")).toContainText("Priya owns kiln");
  await confirm(page);
  await expect(waiting).toBeHidden();
  await page.getByRole("link", { name: "Graph" }).click();
  await expect(button(page, "Priya owns kiln")).toBeVisible();
  await expect(button(page, "Tomas owns kiln")).toBeHidden();
});
