/** Each test has a group of its own, and fails on a console error or a request to any other origin. */

import AxeBuilder from "@axe-core/playwright";
import { expect, type Locator, type Page, test as base } from "@playwright/test";

import { type Server, withModel, withServer } from "./servers";

export { expect };

/** If this were ever read as HTML, it would fetch from elsewhere and raise an error. */
export const MARKUP = `<img src=//x.invalid/a onerror=fail()><b>bold</b>`;

interface Memory {
  group: string;
  /** Posts to the API as the owner. */
  post: (path: string, data?: object) => Promise<{ id: number }>;
  /** Opens a view, signed in as the owner. */
  open: (path: string, params?: Record<string, string>) => Promise<void>;
}

interface TestFixtures {
  memory: Memory;
  /** Console errors that the test provokes. */
  expectedErrors: RegExp[];
}

interface WorkerFixtures {
  hasModel: boolean;
  modelUrl: string;
  server: Server;
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  hasModel: [false, { scope: "worker", option: true }],
  modelUrl: [({ hasModel }, use) => (hasModel ? withModel(use) : use("")), { scope: "worker" }],
  server: [({ modelUrl }, use) => withServer(modelUrl, use), { scope: "worker" }],
  baseURL: ({ server }, use) => use(server.origin),

  expectedErrors: [
    async ({ page, server }, use) => {
      const expected: RegExp[] = [];
      const faults: string[] = [];
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("request", (request) => request.url().startsWith(server.origin) || faults.push(request.url()));
      await use(expected);
      expect(faults.filter((fault) => !expected.some((pattern) => pattern.test(fault)))).toEqual([]);
    },
    { auto: true },
  ],

  memory: async ({ page, request, server }, use, { testId }) => {
    const group = `team-${testId.slice(-6)}`;
    await use({
      group,
      async post(path, data) {
        const headers = { Authorization: `Bearer ${server.ownerToken}` };
        const response = await request.post(`/api${path}`, { params: { group_id: group }, headers, data });
        await expect(response).toBeOK();
        return (await response.json()) as { id: number };
      },
      async open(path, params) {
        await page.goto(
          `${path}?${new URLSearchParams({ group, ...params }).toString()}#token=${server.ownerToken}`,
        );
      },
    });
  },
});

export async function expectAccessible(page: Page): Promise<void> {
  await expect(page.getByRole("progressbar", { name: "Loading" })).toHaveCount(0);
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

export function button(within: Page | Locator, name: string): Locator {
  return within.getByRole("button", { name, exact: true });
}

/** Chooses from the first menu of a kind, fills in the dialog and confirms. */
export async function act(
  within: Page | Locator,
  menu: string,
  action: string,
  fields: Record<string, string> = {},
) {
  const opener = button(within, menu).first();
  await opener.click();
  await button(within, `${action}…`).click();
  await confirm(opener.page(), fields);
}

export async function confirm(page: Page, fields: Record<string, string> = {}): Promise<void> {
  const form = page.getByRole("dialog").locator("form");
  for (const [label, text] of Object.entries(fields)) await form.getByLabel(label).fill(text);
  await form.getByRole("button").last().click();
  await expect(form).toBeHidden();
}
