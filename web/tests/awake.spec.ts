import { button, expect, expectAccessible, MARKUP, test } from "./support/fixtures";

test("episodes come newest first, a page at a time, and can be filtered", async ({ page, memory }) => {
  for (let day = 1; day <= 21; day++) {
    const at = `2026-01-${String(day).padStart(2, "0")}`;
    await memory.post("/remember", {
      text: `Firing number ${day} went well.`,
      channel: "workshop",
      author: "Ines",
      at,
    });
  }
  await memory.post("/remember", {
    text: "The shop opens at nine.",
    channel: "shop",
    author: MARKUP,
    at: "2026-02-01",
  });
  await memory.open("/awake");
  const episodes = page.getByRole("article");

  await expect(episodes).toHaveCount(20);
  await expect(episodes.first()).toContainText(MARKUP);
  await expect(episodes.first()).toContainText("Indexed · Awaiting sleep");
  await expect(episodes.first().getByRole("meter")).toBeVisible();
  await button(page, "Show more").click();
  await expect(episodes).toHaveCount(22);

  await page.getByLabel("Channel").selectOption("shop");
  await expect(episodes).toHaveText([/The shop opens at nine/]);
  await expectAccessible(page);
  await page.getByLabel("Intent").selectOption("blocker");
  await expect(page.getByText("None matches these filters.")).toBeVisible();
});
