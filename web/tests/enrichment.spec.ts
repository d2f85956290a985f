import { expect, expectAccessible, test } from "./support/fixtures";

test.use({ hasModel: true });

test("a company's profile says where it came from", async ({ page, memory }) => {
  await memory.post("/facts", { subject: "Clayworks", predicate: "has_domain", object: "clayworks.example" });
  await memory.post("/system2/consolidate");
  await memory.open("/sleep");
  await page.getByTitle("Clayworks", { exact: true }).click();

  const profile = page.getByRole("region", { name: "Enrichment" });
  await expect(profile).toContainText(/Clayworks Ltd.*employees\s*40/);
  await expect(profile).toContainText(/Fetched from crustdata on \d+ \w+ \d{4}.*taken from a fact/);
  await expectAccessible(page);
});
