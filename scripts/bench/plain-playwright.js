// The peer for `render`: each URL in a fresh context, four at once. It is told what to wait for, which we must find out.

import pMap from "p-map";
import { launchChromium } from "../../test/support/chromium.js";

const browser = await launchChromium();
const pages = await pMap(
  process.argv.slice(2),
  async (url) => {
    const context = await browser.newContext();
    const page = await context.newPage();
    await page.goto(url);
    await page.waitForSelector("h1");
    const html = await page.content();
    await context.close();
    return html;
  },
  { concurrency: 4 },
);
await browser.close();
console.log(pages.length);
