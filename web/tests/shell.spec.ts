import { button, expect, expectAccessible, test } from "./support/fixtures";
import { stateHandover } from "./support/histories";

test("the keyboard moves between views and into their fields", async ({ page, memory }) => {
  await stateHandover(memory.post);
  await memory.open("/awake");
  await page.getByRole("heading", { name: "Awake" }).waitFor();
  await page.keyboard.type("ge");
  await page.getByRole("heading", { name: "Explorer" }).waitFor();
  await page.keyboard.press("/");
  await expect(page.getByLabel("Explore a subject")).toBeFocused();
});

test("every view fits a phone, in the dark theme that was chosen", async ({ page, memory }) => {
  await stateHandover(memory.post);
  await page.setViewportSize({ width: 375, height: 700 });
  await memory.open("/");
  await button(page, "Switch between light and dark").click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");

  for (const name of ["Ask", "Awake", "Sleep", "Explorer", "Chat", "Procedural", "Agents"]) {
    await page.getByRole("link", { name, exact: true }).click();
    await expect(page).toHaveTitle(`${name} · Reverie`);
    await expectAccessible(page);
    expect(await page.getByRole("main").evaluate((main) => main.scrollWidth)).toBeLessThanOrEqual(375);
  }
});

test("another group shows nothing of this one", async ({ page, memory }) => {
  await stateHandover(memory.post);
  await memory.open("/");
  await button(page, `Group: ${memory.group}`).click();
  await page.getByLabel("New group").fill("elsewhere");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Nothing to remember yet.")).toBeVisible();

  await button(page, "Group: elsewhere").click();
  await page.getByRole("link", { name: memory.group }).click();
  await expect(page.getByRole("region", { name: "Lately learnt" })).toContainText("Tomas");
});

test("a view that cannot load says why, and loads when tried again", async ({
  page,
  memory,
  expectedErrors,
}) => {
  expectedErrors.push(/ERR_FAILED/);
  await page.route("**/api/episodes?*", (route) => route.abort(), { times: 1 });
  await memory.open("/awake");
  await expect(page.getByRole("alert")).toContainText("The server cannot be reached");
  await button(page, "Try again").click();
  await expect(page.getByText("No episodes")).toBeVisible();
});

test("a token signs in to its own group, with its own role", async ({
  page,
  memory,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/401/);
  await stateHandover(memory.post);
  const token = server.command("token", "create", "viewer", "--group", memory.group).trim();
  await page.goto("/");
  await page.getByLabel("Token").fill("mistyped");
  await button(page, "Sign in").click();
  await expect(page.getByRole("alert")).toContainText("unknown or revoked");
  await expectAccessible(page);

  await page.getByLabel("Token").fill(token);
  await button(page, "Sign in").click();
  await button(page, "Change this fact").first().click();
  await expect(button(page, "Forget…")).toBeDisabled();
  await page.keyboard.press("Escape");

  await button(page, "Account").click();
  await button(page, "Sign out").click();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
});
