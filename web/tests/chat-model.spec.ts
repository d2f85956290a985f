import { branch, exchange, say } from "./support/chatting";
import { button, expect, expectAccessible, MARKUP, test } from "./support/fixtures";

test.use({ hasModel: true });

test("a model's Markdown is rendered, its HTML is text, and its images are not fetched", async ({
  page,
  memory,
}) => {
  await memory.open("/chat");
  await exchange(page, `**Clay** ${MARKUP} ![plan](https://x.invalid/plan.png) [run](javascript:fail())`);

  const reply = page.getByRole("article", { name: "Reply" });
  await expect(reply.locator("strong")).toHaveText("Clay");
  await expect(reply).toContainText(MARKUP);
  await expect(reply.locator("img, b")).toHaveCount(0);
  await expect(reply.getByRole("link")).toHaveText(["[image: plan]"]);
  await expect(page.getByRole("heading", { name: "A scripted title" })).toBeVisible();
  await expectAccessible(page);
});

test("a reply stays in its own thread when the user switches mid-stream", async ({
  page,
  memory,
  request,
  modelUrl,
}) => {
  const replies = page.getByRole("article", { name: "Reply" });
  await memory.open("/chat");
  await say(page, "Tell me slowly");
  await expect(replies).toHaveText("You said:");

  await branch(page, "Parallel");
  await exchange(page, "Another matter");
  await request.post(`${modelUrl}/resume`, { data: {} });
  await expect(page.getByRole("link", { name: "A scripted title" })).toHaveCount(2); // both have ended
  await expect(replies).toHaveText([/You said: Another matter/]);

  await page
    .getByRole("navigation", { name: "Chats" })
    .getByRole("link", { name: "A scripted title" })
    .first()
    .click();
  await expect(replies).toHaveText([/You said: Tell me slowly/]);
});

test("a stopped reply keeps its text through a reload, and can be retried", async ({
  page,
  memory,
  request,
  modelUrl,
}) => {
  const replies = page.getByRole("article", { name: "Reply" });
  const resume = () => request.post(`${modelUrl}/resume`, { data: {} });
  await memory.open("/chat");
  await say(page, "Tell me slowly");
  await expect(replies).toHaveText("You said:");

  await button(page, "Stop").click();
  await expect(replies).toContainText("Stopped");
  await resume();
  await page.reload();
  await expect(replies).toHaveText(/You said:\s*Stopped/);

  await resume();
  await button(page, "Retry").click();
  await expect(replies).toHaveText([/You said: Tell me slowly/]);
});

test("a reload mid-stream loses no message", async ({ page, memory, request, modelUrl }) => {
  await memory.open("/chat");
  await say(page, "Tell me slowly");
  await expect(page.getByRole("article", { name: "Reply" })).toHaveText("You said:");

  await page.reload();
  await request.post(`${modelUrl}/resume`, { data: {} });
  await expect(button(page, "Retry")).toBeVisible();
  await expect(page.getByRole("article")).toHaveText([/Tell me slowly/, /You said:/]);
});

test("the router offers a branch for a tangent", async ({ page, memory }) => {
  await memory.open("/chat");
  await exchange(page, "Let us plan the spring firing");
  await exchange(page, "By the way, the van needs new tyres");
  await page.getByRole("button", { name: "A tangent?" }).click();
  await expect(page.getByRole("heading", { name: "Parallel thread" })).toBeVisible();
});
