/** A browser, and the built site on localhost under a sub-path. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { newWorkspace, type Workspace } from "../page/workspace.ts";
import { SITE } from "../tools/paths.ts";

const SUB_PATH = "/some/where/";
/** Only a test that fails waits this long. */
const PATIENCE_MS = 60_000;
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

const server = createServer(async (request, response) => {
  const path = new URL(request.url ?? "", "http://localhost").pathname;
  const name = path.startsWith(SUB_PATH) ? path.slice(SUB_PATH.length) || "index.html" : "";
  const body = await readFile(join(SITE, name)).catch(() => undefined);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" });
  response.end(body);
}).listen(0, "127.0.0.1");
await once(server, "listening");
export const HOME = `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`;

const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
after(async () => {
  await browser.close();
  server.close();
});

export const PHONE = { viewport: { width: 375, height: 720 }, hasTouch: true, isMobile: true };

/**
 * Tests a fresh visitor, whose page must raise no error and ask for nothing outside the site. The
 * page's clock stands still but for its short pauses, so a slow machine never meets a time limit.
 */
export function visit(
  name: string,
  steps: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
) {
  test(name, async () => {
    const context = await browser.newContext(options);
    context.setDefaultTimeout(PATIENCE_MS);
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("response", (response) => response.status() === 404 && faults.push(response.url()));
    context.on(
      "request",
      (request) => request.url().startsWith(HOME) || faults.push(request.url()),
    );
    context.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    await context.addInitScript(HOLD_LONG_TIMERS);
    try {
      await steps(await context.newPage());
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

const HOLD_LONG_TIMERS = `{
  const [set, clear, held] = [setTimeout, clearTimeout, new Map()];
  let last = 0;
  window.setTimeout = (run, wait, ...rest) =>
    wait >= 5000 ? (held.set(--last, run), last) : set(run, wait, ...rest);
  window.clearTimeout = (id) => held.delete(id) || clear(id);
  window.passTimeLimit = () => [...held].map(([id, run]) => held.delete(id) && run());
}`;

export async function passTimeLimit(page: Page): Promise<void> {
  await page.evaluate("passTimeLimit()");
}

export function linkToBytes(contents: string | Buffer): string {
  return `${HOME}#problem=${deflateSync(contents).toString("base64url")}`;
}

export function linkTo(text: string, rest: Partial<Workspace> = {}): string {
  return linkToBytes(JSON.stringify({ ...newWorkspace("problem.q", text), ...rest }));
}

/** Waits until some element of the selector is shown with this text. */
export async function sees(page: Page, selector: string, text: string | RegExp): Promise<void> {
  try {
    await page.locator(selector).filter({ hasText: text }).first().waitFor();
  } catch {
    const found = await page.locator(`${selector}, #words`).allTextContents();
    assert.fail(`${selector} does not show ${text}, but ${JSON.stringify(found)}`);
  }
}

/** Waits until a run has ended with exactly this headline. */
export async function answers(page: Page, headline: string): Promise<void> {
  const exactly = new RegExp(`^${headline.replace(/[.?()]/g, "\\$&")}$`);
  await sees(page, '[data-state="done"] #headline', exactly);
}

export function editor(page: Page, name = "Problem") {
  return page.getByRole("textbox", { name, exact: true });
}

export async function text(page: Page): Promise<string> {
  return (await editor(page).locator(".cm-line").allTextContents()).join("\n");
}

export async function write(page: Page, contents: string, name = "Problem"): Promise<void> {
  await editor(page, name).press("ControlOrMeta+a");
  await page.keyboard.insertText(contents);
}

export async function choose(page: Page, name: string): Promise<void> {
  await page.getByRole("radio", { name, exact: true }).check();
}

export async function press(page: Page, name: string | RegExp): Promise<void> {
  await page.getByRole("button", { name, exact: true }).first().click();
}

export async function openExample(page: Page, title: string): Promise<void> {
  await press(page, "Examples");
  await page
    .locator(".card", { has: page.getByText(title, { exact: true }) })
    .first()
    .click();
}

export function cell(page: Page, row: number, col: number) {
  return page.locator(`#board [data-row="${row}"][data-col="${col}"]`).first();
}

/** How many marks the page has drawn over the board. */
export async function marks(page: Page, layer: string, count: number): Promise<void> {
  await page.waitForFunction(
    ([layer, count]) =>
      document.querySelector(`#board path.${layer}`)?.getAttribute("d")?.split("M").length ===
      count + 1,
    [layer, count] as const,
  );
}

export async function pick(page: Page, ...files: [name: string, contents: string | Buffer][]) {
  const picked = files.map(([name, contents]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(contents),
  }));
  await page.locator("#picker").setInputFiles(picked);
}

export async function saved(page: Page, button: string): Promise<[name: string, contents: string]> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return [download.suggestedFilename(), await readFile(await download.path(), "utf8")];
}
