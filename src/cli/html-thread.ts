// Reading HTML takes a third of a fast crawl's time, so the command does that on a second core.

import { once } from "node:events";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import type { DocumentFacts } from "../page/facts.ts";
import type { HtmlBody } from "../page/html.ts";
import { awaitedAtExit } from "./exit.ts";

/** Null once it has failed, as when it runs out of memory. Its work is then done here. */
let thread: Worker | null | undefined;
let pagesRead = 0;
const waiting: { body: HtmlBody; resolve(facts: DocumentFacts | Promise<DocumentFacts>): void }[] = [];

async function readHere(body: HtmlBody): Promise<DocumentFacts> {
  return (await import("../page/html.ts")).readHtml(body);
}

export function startHtmlThread(): void {
  if (thread !== undefined) return;
  thread = new Worker(join(import.meta.dirname, "html-worker.cjs"));
  // Node 20 can abort if the process exits while a thread is loading an ES module.
  awaitedAtExit.push(once(thread, "message").catch(() => {}));
  thread.on("message", (json: string) => json && waiting.shift()?.resolve(JSON.parse(json)));
  thread.on("error", () => {
    thread = null;
    for (const { body, resolve } of waiting.splice(0)) resolve(readHere(body));
  });
}

/**
 * Node 20 optimises so many functions in a crawl's first second that its compiler takes a core from the crawl. This
 * makes it wait for the hot ones. Later versions have no such flag. Modules load more slowly once any flag is set.
 */
function optimiseLater(): void {
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=500000");
}

export function readInThread(body: HtmlBody): Promise<DocumentFacts> {
  startHtmlThread();
  if (++pagesRead === 2) optimiseLater();
  if (!thread) return readHere(body);
  // The bytes may be a part of a larger buffer, all of which would be sent.
  const bytes = new Uint8Array(body.bytes);
  thread.postMessage({ ...body, bytes }, [bytes.buffer]);
  return new Promise((resolve) => waiting.push({ body, resolve }));
}
