import { act, button, confirm, expect, expectAccessible, MARKUP, test } from "./support/fixtures";
import { stateHandover } from "./support/histories";

test("the graph shows the evidence for an edge, and how things stood on a date", async ({ page, memory }) => {
  await stateHandover(memory.post);
  await memory.open("/sleep");

  await button(page, "Tomas owns kiln").click();
  await expect(page.getByRole("complementary", { name: "Evidence" })).toContainText("Ruth Adler · workshop");
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await page.getByRole("slider").press("Home");
  await expect(button(page, "Ines owns kiln")).toBeVisible();
  await expect(button(page, "Tomas owns kiln")).toBeHidden();
  await page.getByRole("slider").press("End");

  await button(page, "person").click();
  await expect(button(page, "glaze line depends on kiln")).toBeVisible();
  await expect(button(page, "Tomas owns kiln")).toBeHidden();
});

test("a neighbourhood expands, and is drawn the same way each time", async ({ page, memory }) => {
  const chain = ["shop", "packing", "glazing", "kiln", MARKUP];
  for (const [index, object] of chain.slice(1).entries()) {
    await memory.post("/facts", { subject: chain[index], predicate: "depends_on", object });
  }
  await memory.open("/sleep", { around: "shop" });
  await button(page, "Expand glazing").click();
  const last = page.getByRole("button", { name: "kiln depends on <img" });
  const place = await last.getAttribute("style");

  await page.reload();
  await expect(last).toHaveAttribute("style", place ?? "");
  await expect(page.locator(".box")).toHaveCount(chain.length);
});

test("a fact on an entity's timeline is corrected, and the correction undone", async ({ page, memory }) => {
  await stateHandover(memory.post);
  await memory.open("/sleep");
  await page.getByTitle("kiln", { exact: true }).click();
  await page.getByRole("link", { name: "Open its timeline" }).click();
  const facts = page.getByRole("region", { name: "Timeline" }).getByRole("article");
  await expect(facts).toHaveText([
    /glaze line depends on kiln/,
    /Tomas owns kiln/,
    /Ines owns kiln.*No longer holds/,
  ]);
  await expectAccessible(page);

  await act(facts.nth(1), "Change this fact", "Correct", { "Who or what": "Priya" });
  await expect(facts.nth(1)).toContainText("Priya owns kiln");

  await memory.open("/sleep", { tab: "corrections" });
  await button(page, "Undo").click();
  await confirm(page);
  await page.getByRole("link", { name: "Graph" }).click();
  await expect(button(page, "Tomas owns kiln")).toBeVisible();
});

test("a cycle is started by hand, and its run lists what it added", async ({ page, memory }) => {
  await memory.post("/remember", { text: "Priya owns the billing service.", author: "Sam" });
  await memory.open("/sleep", { tab: "runs" });
  await button(page, "Start a cycle").click();
  await expect(page.getByRole("region", { name: "Facts added" })).toContainText("Priya owns");
  await expectAccessible(page);
});
