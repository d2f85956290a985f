import { button, expect, expectAccessible, test } from "./support/fixtures";
import { stateHandover } from "./support/histories";

test("a topic opens, its episodes can be walked, and a chat starts from it", async ({ page, memory }) => {
  await stateHandover(memory.post);
  await memory.post("/remember", { text: "Invoices go to the accountant every quarter.", channel: "office" });
  await memory.open("/explorer");
  const topics = page.getByRole("list", { name: "Topics" }).getByRole("button");
  await expect(topics.nth(1)).toBeVisible();

  await page.getByLabel("Explore a subject").fill("kiln");
  await page.keyboard.press("Enter");
  await expect(topics).toHaveCount(1);
  await topics.click();
  await expectAccessible(page);

  await page.getByRole("region", { name: "Episodes" }).getByRole("link", { name: "Tomas owns kiln" }).click();
  const said = page.getByRole("dialog").getByRole("listitem").first();
  await button(page, "Earlier").click();
  await expect(said).toContainText("Ines owns kiln");
  await button(page, "Later").click();
  await expect(said).toContainText("Tomas owns kiln");
  await page.keyboard.press("Escape");

  await button(page, "Chat about this").click();
  await button(page, "Memory given").click();
  await expect(page.getByRole("region", { name: "Facts" })).toContainText("Tomas owns kiln");
});
