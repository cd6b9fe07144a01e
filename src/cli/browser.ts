import type { InstalledBrowser } from "../render/browser.ts";
import type { Browser } from "../site/browser.ts";
import { notice } from "./output.ts";

let browser: Promise<InstalledBrowser> | undefined;

async function start(): Promise<InstalledBrowser> {
  const [{ InstalledBrowser }, { launcher }] = [
    await import("../render/browser.ts"),
    await import("../render/launch.ts"),
  ];
  return new InstalledBrowser(launcher({ option: "--render", notice }));
}

/** Only a job that renders a page loads the code for it. */
export const onDemand: Browser = {
  async draw(...page) {
    browser ??= start();
    return (await browser).draw(...page);
  },
};

export async function closeBrowser(): Promise<void> {
  await (await browser)?.close();
}
