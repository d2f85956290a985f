/** The real server, started as a user starts it, and the scripted model that it can be given. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const ROOT = join(import.meta.dirname, "../../..");
const REVERIE = join(ROOT, ".venv/bin/reverie");

export interface Server {
  origin: string;
  ownerToken: string;
  /** Runs a command on the server's store, and returns what it printed. */
  command: (...words: string[]) => string;
}

export async function withServer(modelUrl: string, use: (server: Server) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "reverie-"));
  const settings = {
    REVERIE_DB: join(folder, "memory.db"),
    CHAT_BASE_URL: modelUrl,
    CHAT_MODEL: modelUrl && "scripted",
    CRUSTDATA_BASE_URL: modelUrl && new URL(modelUrl).origin,
    CRUSTDATA_API_KEY: modelUrl && "made-up-company-key",
  };
  await whileRunning(REVERIE, ["serve", "--port", "0", "--no-worker"], settings, ({ origin, hash }) =>
    use({
      origin,
      ownerToken: hash.replace("#token=", ""),
      command: (...words) =>
        execFileSync(REVERIE, words, { env: { ...process.env, ...settings } }).toString(),
    }),
  );
  rmSync(folder, { recursive: true });
}

export function withModel(use: (url: string) => Promise<void>): Promise<void> {
  const script = join(import.meta.dirname, "model.py");
  return whileRunning(join(ROOT, ".venv/bin/python"), [script], { PYTHONPATH: join(ROOT, "tests") }, (url) =>
    use(url.href),
  );
}

/** The program's first line holds its address. */
async function whileRunning(
  program: string,
  words: string[],
  env: object,
  use: (address: URL) => Promise<void>,
) {
  const child = spawn(program, words, { env: { ...process.env, ...env } });
  const exited = once(child, "exit");
  let log = "";
  child.stderr.on("data", (chunk: Buffer) => (log += chunk.toString()));
  try {
    const [line] = (await Promise.race([once(createInterface(child.stdout), "line"), exited])) as unknown[];
    const address = /http\S+/.exec(String(line));
    if (!address) throw new Error(`${program} did not start:\n${log}`);
    await use(new URL(address[0]));
  } finally {
    child.kill();
    await exited;
  }
}
