// What Ctrl+C and other signals do while a job runs.

import { EXIT } from "../core/outcome.ts";
import { notice } from "./output.ts";

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const LAST_LISTENER_MS = 1000;

/** Set while the next Ctrl+C is only to stop a crawl. */
let stopCrawl: (() => void) | undefined;
let cleanUp: (() => Promise<void>) | undefined;

async function hear(signal: NodeJS.Signals): Promise<void> {
  const stop = signal === "SIGINT" && stopCrawl;
  stopCrawl = undefined;
  if (stop) return stop();
  await cleanUp?.().catch(() => {});
  for (const each of ENDING_SIGNALS) process.off(each, hear);
  process.kill(process.pid, signal);
  // Another listener, such as that of watch's lock, hears it in a later turn. An empty event loop would exit 0 first.
  setTimeout(() => process.exit(EXIT.incomplete), LAST_LISTENER_MS);
}

function listen(): void {
  for (const signal of ENDING_SIGNALS) process.off(signal, hear).on(signal, hear);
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

/** A signal then ends the command only after this. */
export function beforeSignalEnds(work: () => Promise<void>): void {
  cleanUp = work;
  listen();
}
