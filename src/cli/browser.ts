import type { InstalledBrowser } from "../render/browser.ts";
import type { Browser } from "../site/browser.ts";
import { notice } from "./output.ts";
import { beforeSignalEnds } from "./signals.ts";

let browser: Promise<InstalledBrowser> | undefined;
let closed: Promise<void> | undefined;

async function start(): Promise<InstalledBrowser> {
  beforeSignalEnds(closeBrowser);
  const [{ InstalledBrowser }, { launcher }] = [
    await import("../render/browser.ts"),
    await import("../render/launch.ts"),
  ];
  return new InstalledBrowser(launcher({ option: "--render", notice }));
}

/** Only a job that renders a page loads the code for it. */
export const onDemand: Browser = {
  async draw(...page) {
    if (!closed) browser ??= start();
    const drawn = browser?.then((started) => started.draw(...page));
    await drawn?.catch(() => {});
    // If the command is exiting, never resolve: the job would otherwise report or save pages that it did not render.
    return closed || !drawn ? new Promise(() => {}) : drawn;
  },
};

export function closeBrowser(): Promise<void> {
  closed ??= browser?.then((started) => started.close()) ?? Promise.resolve();
  return closed;
}
