// Chooses among the installed browsers: the first whose sandbox works.

import { clip } from "../core/text.ts";
import type { Channel } from "./channel.ts";
import { findBrowsers } from "./find.ts";
import { BrowserProcess } from "./process.ts";

/** Starts a browser, or returns why it cannot. It may run unsandboxed only if the user asked for rendering. */
export type Launch = (isAskedFor: boolean) => Promise<Channel | string>;

export interface LaunchOptions {
  /** The name of the option that asks for rendering, such as `--render`, for messages. */
  option: string;
  notice(message: string): void;
}

const NO_BROWSER = "No browser was found. Install Chrome, Chromium or Edge, or set CHROMIUM to its path.";

/** Returns the first browser that starts or, if none does, the error output of each. */
async function firstToStart(paths: readonly string[], hasSandbox: boolean): Promise<BrowserProcess | string[]> {
  const logs: string[] = [];
  for (const path of paths) {
    const started = await BrowserProcess.start(path, { hasSandbox });
    if (typeof started !== "string") return started;
    logs.push(started);
  }
  return logs;
}

function notStarted([log = ""]: string[]): string {
  return `The browser did not start: ${clip(log.trim().split("\n").at(-1) || "it gave no reason.", 200)}`;
}

export function launcher({ option, notice }: LaunchOptions): Launch {
  return async (isAskedFor) => {
    const paths = findBrowsers();
    if (paths.length === 0) return NO_BROWSER;
    const isRoot = process.getuid?.() === 0;
    const sandboxed = isRoot ? [] : await firstToStart(paths, true);
    if (!Array.isArray(sandboxed)) return sandboxed;
    // A sandbox failure has no exit code of its own, so it is detected from the log.
    const lacking = paths.filter((_, at) => isRoot || /sandbox|namespace/i.test(sandboxed[at] ?? ""));
    if (lacking.length === 0) return notStarted(sandboxed);
    const [cause, remedy] = isRoot
      ? ["The browser cannot use its sandbox as root", "Run as another user"]
      : ["No installed browser can use its sandbox here", "Install Google Chrome"];
    if (!isAskedFor) return `${cause}. ${remedy}, or give ${option} to do without it.`;
    const open = await firstToStart(lacking, false);
    if (Array.isArray(open)) return notStarted(open);
    notice(`${cause}, so the pages' scripts run without it.`);
    return open;
  };
}
