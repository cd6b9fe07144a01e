import { readFileSync } from "node:fs";
import axe from "axe-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { findBrowsers } from "../../src/render/find.ts";
import { launchChromium } from "./chromium.js";
import { serve } from "./command.js";

const MISSING = "Browser tests were skipped: no Chromium was found. Install it, or set CHROMIUM to its path.";

/** Starts the server and a browser for a test file. With no Chromium its tests are skipped, or in CI fail. */
export function useBrowser() {
  const shared = {};
  if (findBrowsers().length === 0) {
    if (process.env.CI) throw new Error(MISSING);
    process.stderr.write(`${MISSING}\n`);
    return { browserTest: test.skip };
  }
  beforeAll(async () => Object.assign(shared, { app: await serve(), browser: await launchChromium() }));
  afterAll(() => Promise.all([shared.browser?.close(), shared.app?.stop()]));

  /** Opens the page. The test fails on any script that fails, policy violation, dialog or request to another host. */
  async function open({ fragment, app = shared.app, ...options } = {}) {
    const context = await shared.browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
    const page = await context.newPage();
    const [problems, calls] = [[], []];
    page.setDefaultTimeout(15_000);
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("requestfailed", (request) => {
      if (request.resourceType() === "script" && !request.url().includes("worker"))
        problems.push(request.failure().errorText);
    });
    page.on("dialog", (dialog) => problems.push(dialog.message()));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && problems.push(message.text()));
    page.on("request", (request) => {
      if (!request.url().includes(app.origin) || request.url().includes(app.key)) problems.push(request.url());
      if (request.url().includes("/api/")) calls.push(request.url());
    });
    onTestFinished(async () => {
      await context.close();
      expect(problems).toEqual([]);
    });
    await page.goto(fragment ? `${app.origin}/${fragment}` : app.link);
    return { page, calls, key: app.key };
  }
  return { browserTest: test, open };
}

export function sees(page, text) {
  return expect.poll(() => page.locator("main").innerText(), { timeout: 15_000 }).toMatch(text);
}

export function goTo(page, view) {
  return page.getByRole("link", { name: view, exact: true }).click();
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

export async function enter(page, label, url) {
  await page.getByLabel(label).fill(url);
  await page.keyboard.press("Enter");
}

export async function setRules(page, text, label = "robots.txt") {
  await page.getByRole("textbox", { name: label, exact: true }).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function downloadOf(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return readFileSync(await download.path());
}

export async function axeViolations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

export async function typeAtEnd(page, text, label = "robots.txt") {
  await page.getByRole("textbox", { name: label, exact: true }).press("ControlOrMeta+End");
  await page.keyboard.type(text);
}

/** What the editor holds, for a file that fits on the screen. */
export async function rulesIn(page, label = "robots.txt") {
  const lines = await page
    .getByRole("textbox", { name: label, exact: true })
    .evaluate((editor) =>
      [...editor.children].map((line) => (line.querySelector(".cm-placeholder") ? "" : line.textContent)),
    );
  return lines.join("\n");
}
