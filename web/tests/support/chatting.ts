import type { Page } from "@playwright/test";

import { button, expect } from "./fixtures";

export async function say(page: Page, text: string): Promise<void> {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await button(page, "Send").click();
}

/** Says something, and waits for the whole reply. */
export async function exchange(page: Page, text: string): Promise<void> {
  await say(page, text);
  await expect(page.getByRole("textbox", { name: "Message" })).toBeEmpty();
  await expect(button(page, "Retry")).toBeVisible();
}

export async function branch(page: Page, kind: "Parallel" | "Temporary"): Promise<void> {
  await button(page, kind).click();
  await expect(page.getByRole("heading", { name: `${kind} thread` })).toBeVisible();
}
