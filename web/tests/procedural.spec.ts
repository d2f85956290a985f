import { button, confirm, expect, expectAccessible, test } from "./support/fixtures";
import { recordRun } from "./support/histories";

test("a repeated success becomes a skill, which is reviewed and compared with its next version", async ({
  page,
  memory,
}) => {
  const tools = ["load_kiln", "fire_kiln"];
  await recordRun(memory.post, "Fire the mugs", tools, { cone: 6 });
  await recordRun(memory.post, "Fire the bowls", tools, { cone: 10 });
  await memory.open("/procedural");
  await expect(page.getByText("No skills yet")).toBeVisible();

  await button(page, "Detect patterns").click();
  await expect(page.getByRole("region", { name: "Evidence" })).toContainText("Fire the mugs");
  for (const [verb, status] of Object.entries({
    Approve: "approved",
    Reject: "rejected",
    Reset: "candidate",
  })) {
    await button(page, verb).click();
    await confirm(page);
    await expect(page.getByRole("navigation", { name: "Skills" })).toContainText(status);
  }

  await recordRun(memory.post, "Fire the jugs", tools);
  await button(page, "Detect patterns").click();
  const differences = page.getByRole("region", { name: "Differences" });
  await expect(differences.getByRole("deletion").filter({ hasText: "`fire_kiln` with cone" })).toBeVisible();
  await expectAccessible(page);
});
