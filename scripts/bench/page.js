import { launchChromium } from "../../test/support/chromium.js";
import { serve } from "../../test/support/command.js";
import { readRobotsCases } from "../cases.js";
import { figure, median, printTable } from "./measure.js";

const TYPED = "Disallow: /shop/sale/boots";

/** Times each key from its keydown to the end of the script and layout that it causes, and notes every long task. */
function watch() {
  Object.assign(window, { keys: [], tasks: [0] });
  new PerformanceObserver((list) => window.tasks.push(...list.getEntries().map(({ duration }) => duration))).observe({
    type: "longtask",
  });
  let start = 0;
  addEventListener("keydown", () => (start = performance.now()), true);
  addEventListener("input", async () => {
    for (let turn = 0; turn < 20; turn++) await null;
    document.body.getBoundingClientRect();
    window.keys.push(performance.now() - start);
  });
}

async function longestTask(page) {
  await page.waitForTimeout(1500);
  const ms = await page.evaluate(() => Math.max(...window.tasks));
  return ms > 0 ? `${figure(ms)} ms` : "none over 50 ms";
}

export async function run() {
  const files = readRobotsCases("real-files.jsonl.gz");
  const server = await serve();
  const browser = await launchChromium();
  const open = async (name) => {
    const page = await browser.newPage();
    await page.goto(server.link);
    await page
      .getByLabel("Open file")
      .setInputFiles({ name, mimeType: "text/plain", buffer: files.find((file) => file.name === name).bytes });
    await page.waitForTimeout(1500);
    await page.evaluate(watch);
    return page;
  };
  try {
    const rows = [];
    for (const name of ["www.aarp.org", "www.google.lu", "docs.oracle.com"]) {
      const page = await open(name);
      await page.locator(".cm-line").nth(3).click();
      await page.keyboard.press("End");
      await page.keyboard.press("Enter");
      await page.keyboard.type(TYPED, { delay: 120 });
      const longest = await longestTask(page);
      rows.push([`Typing in ${name}`, `${figure(median(await page.evaluate(() => window.keys)))} ms`, longest]);
      await page.close();
    }
    const page = await open("www.google.lu");
    const buffer = Buffer.from(
      Array.from({ length: 100_000 }, (_, n) => `https://example.com/${n % 2 ? "search" : "about"}/${n}\n`).join(""),
    );
    await page.getByText("Test a list of URLs").click();
    await page.getByLabel("Choose a file").setInputFiles({ name: "urls.txt", mimeType: "text/plain", buffer });
    await page.getByText("1 to 50 of 100,000").waitFor();
    await page.evaluate(() => window.tasks.splice(1));
    await page.getByLabel("Filter by text").pressSequentially("search/99", { delay: 120 });
    const longest = await longestTask(page);
    rows.push(["Filtering 100,000 URLs", `${figure(median(await page.evaluate(() => window.keys)))} ms`, longest]);
    printTable(["Work", "Median key", "Longest task"], rows);
  } finally {
    await browser.close();
    await server.stop();
  }
}
