import { mkdirSync, writeFileSync } from "node:fs";

import type { Page } from "@playwright/test";

import { button, expect, expectAccessible, test } from "./support/fixtures";

const file = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

/** Drops as the operating system would, which a synthetic event cannot do for a folder. */
async function drop(page: Page, ...files: string[]): Promise<void> {
  const { x, y } = (await page.getByText("Drop an export here").boundingBox()) ?? { x: 0, y: 0 };
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await browser.send("Input.dispatchDragEvent", { type, x, y, data });
}

test("an empty memory previews an export, and imports it on request", async ({ page, memory }) => {
  const lines = ["The kiln is fired on Mondays.", "Clay arrives on Fridays."].map((text) =>
    JSON.stringify({ text, channel: "workshop", author: "Ines", at: "2026-01-05T10:00:00Z" }),
  );
  await memory.open("/");
  await expect(page.getByText("Nothing to remember yet.")).toBeVisible();
  await expectAccessible(page);

  await page.getByLabel("Drop an export here").setInputFiles(file("workshop.jsonl", lines.join("\n")));
  await button(page, "Import 2 messages").click();
  await expect(page.getByText("Imported", { exact: true })).toBeVisible();
  await expect(page.getByRole("region", { name: "In memory" })).toContainText(/Messages\s*2/);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Ask a question" }).click();
  await expect(page.getByText("Memory runs from 5 Jan 2026")).toBeVisible();
});

test("a dropped file is previewed, and a folder or several files are refused", async ({
  page,
  memory,
}, info) => {
  const [folder, first, second] = [
    info.outputPath("export"),
    info.outputPath("a.jsonl"),
    info.outputPath("b.jsonl"),
  ];
  mkdirSync(folder);
  for (const path of [first, second])
    writeFileSync(path, JSON.stringify({ text: "Clay arrives on Fridays." }));
  await memory.open("/");

  await drop(page, folder);
  await expect(page.getByRole("alert")).toContainText("zip it");
  await drop(page, first, second);
  await expect(page.getByRole("alert")).toContainText("one at a time");
  await drop(page, first);
  await expect(button(page, "Import 1 message")).toBeEnabled();
});

test("a file that cannot be read is refused by name", async ({ page, memory }) => {
  await memory.open("/import");
  await page.getByLabel("Drop an export here").setInputFiles(file("broken.zip", "not an archive"));
  await expect(page.getByRole("alert")).toContainText("broken.zip");
});

test("the demo opens in a group of its own, with questions to try", async ({ page, memory }) => {
  await memory.open("/");
  await button(page, "Try the demo").click();
  await page.getByRole("navigation", { name: "Questions to try" }).getByRole("link").first().click();
  await expect(page.getByRole("region", { name: "Evidence" })).toBeVisible();
  await expect(button(page, "Group: demo")).toBeVisible();
});
