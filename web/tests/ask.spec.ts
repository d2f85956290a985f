import type { Question } from "../src/api/schema";
import { act, button, expect, expectAccessible, MARKUP, test } from "./support/fixtures";
import { stateHandover } from "./support/histories";

test("an answer cites its evidence, which opens in its thread with the quote highlighted", async ({
  page,
  memory,
}) => {
  await stateHandover(memory.post);
  await memory.open("/");
  await page.getByLabel("Question").fill("Who owns the kiln?");
  await page.keyboard.press("Enter");

  await expect(page.getByRole("region", { name: "Answer" })).toContainText("Tomas");
  await expect(page.getByRole("figure").filter({ hasText: "Ines owns kiln" })).toContainText("Superseded");
  await expectAccessible(page);

  await page.getByRole("link", { name: "Tomas owns kiln" }).click();
  await expect(page.getByRole("dialog").locator("mark")).toHaveText("Tomas owns kiln");
  await page.reload();
  await expect(page.getByRole("dialog").locator("mark")).toHaveText("Tomas owns kiln");
  await expectAccessible(page);

  await page.keyboard.press("Escape");
  await page.getByLabel("As of").fill("2026-02-01");
  await button(page, "Ask").click();
  await expect(page.getByRole("region", { name: "Answer" })).toContainText("Ines");
});

test("a question that nothing answers is a miss", async ({ page, memory }) => {
  await stateHandover(memory.post);
  await memory.open("/", { q: "Who owns payroll?" });
  await expect(page.getByText("Memory does not know.")).toBeVisible();
});

test("a message can be annotated, redacted and forgotten, each after confirming", async ({
  page,
  memory,
}) => {
  const said = { author: MARKUP, thread: "gate", channel: "workshop" };
  await memory.post("/remember", { ...said, text: `The gate code is marzipan. ${MARKUP}` });
  await memory.post("/remember", { ...said, text: "Thanks, I will use the side door." });
  await memory.open("/awake");
  await page.getByRole("article").getByRole("link").click();
  const thread = page.getByRole("dialog", { name: "Thread" });
  await expect(thread).toContainText(`The gate code is marzipan. ${MARKUP}`);

  await act(thread, "Change this message", "Annotate", { Note: "Changed in spring" });
  await expect(thread).toContainText("Changed in spring");

  await act(thread, "Change this message", "Redact", { "Words to take out": "marzipan" });
  await expect(page.locator("body")).not.toContainText("marzipan");

  await button(thread, "Change this message").first().click();
  await button(thread, "Forget…").click();
  await expect(page.getByText("This erases 1 message.")).toBeVisible();
  await button(page, "Cancel").click();
  await expect(thread).toContainText("The gate code");

  await act(thread, "Change this message", "Forget");
  await expect(page.locator("body")).not.toContainText("The gate code");
  await expect(page.locator("main")).toContainText("I will use the side door");
});

test("a correction to a message changes the answer", async ({ page, memory }) => {
  await stateHandover(memory.post);
  await memory.open("/", { q: "Who owns the kiln?" });
  await act(page, "Change this message", "Correct", { "What is right": "Priya owns the kiln." });
  await expect(page.getByRole("region", { name: "Answer" })).toContainText("Priya");
});

test("memory learns from a question when it is asked, and not when its answer is shown again", async ({
  page,
  memory,
}) => {
  const learning: unknown[] = [];
  page.on("request", (request) => {
    if (request.url().includes("/api/recall")) learning.push((request.postDataJSON() as Question).learn);
  });
  const answer = page.getByRole("region", { name: "Answer" });
  await stateHandover(memory.post);
  await memory.open("/");
  await page.getByLabel("Question").fill("Who owns the kiln?");
  await page.keyboard.press("Enter");
  await act(page, "Change this message", "Correct", { "What is right": "Priya owns the kiln." });
  await expect(answer).toContainText("Priya");
  await page.reload();
  await expect(answer).toContainText("Priya");
  expect(learning).toEqual([true, false, false]);
});
