import { branch, exchange, say } from "./support/chatting";
import { act, button, confirm, expect, expectAccessible, MARKUP, test } from "./support/fixtures";
import { stateHandover } from "./support/histories";

test("without a model, a reply is cited recall, and what was redacted is noted", async ({ page, memory }) => {
  await stateHandover(memory.post);
  await memory.open("/chat");
  await expect(page.getByText("CHAT_BASE_URL")).toBeVisible();

  await exchange(page, "Who owns the kiln?");
  await expect(
    page.getByRole("article", { name: "Reply" }).getByRole("link", { name: "Tomas owns kiln" }),
  ).toBeVisible();
  await exchange(page, "Write to ines@example.com");
  await expect(page.getByRole("log")).toContainText("Redacted from what you typed: 1 e-mail address");
  await expect(page.locator("body")).not.toContainText("ines@example.com");
  await expectAccessible(page);

  await act(page, "Change this chat", "Forget");
  await expect(page.getByText("Your chats appear here.")).toBeVisible();
});

test("a parallel thread joins the main one by merging, and a temporary one vanishes", async ({
  page,
  memory,
}) => {
  const log = page.getByRole("log");
  await memory.open("/chat");
  await exchange(page, "Let us plan the spring firing");

  await branch(page, "Parallel");
  await exchange(page, "Order more stoneware");
  await button(page, "Merge").click();
  await confirm(page);
  await expect(log).toContainText(/spring firing.*Branched to.*Merged from/);
  await expect(log.getByRole("article", { name: "You" }).last()).toContainText("Order more stoneware");

  await branch(page, "Temporary");
  await exchange(page, "What rhymes with kiln?");
  await button(page, "End").click();
  await confirm(page);
  await expect(log).toContainText("spring firing");
  await expect(page.locator("body")).not.toContainText("rhymes");
});

test("a chat is renamed and archived, and writing in it brings it back", async ({ page, memory }) => {
  const chats = page.getByRole("navigation", { name: "Chats" });
  await memory.open("/chat");
  await exchange(page, "Let us plan the spring firing");

  await act(page, "Change this chat", "Rename", { Title: MARKUP });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(MARKUP);

  await act(page, "Change this chat", "Archive");
  await expect(chats.getByRole("heading")).toHaveText(["Archived"]);
  await chats.getByRole("link", { name: MARKUP }).click();
  await expect(page.getByRole("log")).toContainText("spring firing");

  await exchange(page, "And the summer one");
  await expect(chats.getByRole("heading")).toHaveText(["Active"]);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(MARKUP);
});

test("a message that the server never got stays in the box", async ({ page, memory, expectedErrors }) => {
  expectedErrors.push(/ERR_FAILED/);
  await memory.open("/chat");
  await exchange(page, "Good morning");
  await page.route("**/messages?*", (route) =>
    route.request().method() === "POST" ? route.abort() : route.continue(),
  );

  await say(page, "Is the kiln hot?");
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await expect(page.getByRole("textbox", { name: "Message" })).toHaveValue("Is the kiln hot?");
});
