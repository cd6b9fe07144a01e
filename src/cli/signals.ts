// What Ctrl+C and other signals do while a job runs.

import { EXIT } from "../core/outcome.ts";
import { notice } from "./output.ts";

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const LAST_LISTENER_MS = 1000;

/** Set while the next Ctrl+C should stop only the crawl, not the command. */
let stopCrawl: (() => void) | undefined;
let cleanUp: (() => Promise<void>) | undefined;

async function onSignal(signal: NodeJS.Signals): Promise<void> {
  const stop = signal === "SIGINT" && stopCrawl;
  stopCrawl = undefined;
  if (stop) return stop();
  await cleanUp?.().catch(() => {});
  for (const each of ENDING_SIGNALS) process.off(each, onSignal);
  process.kill(process.pid, signal);
  // Keeps the event loop alive for other listeners, such as watch's lock. Otherwise the process would exit 0 first.
  setTimeout(() => process.exit(EXIT.incomplete), LAST_LISTENER_MS);
}

function listen(): void {
  for (const signal of ENDING_SIGNALS) process.off(signal, onSignal).on(signal, onSignal);
}

/** The first Ctrl+C ends the crawl and gives the report so far. A second one ends the command. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  stopCrawl = () => {
    notice("Stopping. Press Ctrl+C again to leave with no report.");
    controller.abort();
  };
  listen();
  return controller.signal;
}

/** Registers clean-up to run before a signal ends the command. */
export function beforeSignalEnds(work: () => Promise<void>): void {
  cleanUp = work;
  listen();
}
