// A job's thread can be terminated at any moment, and could then neither close nor reap its browser. So the main
// thread starts each browser, and relays its messages to and from the job.

import { once } from "node:events";
import type { MessagePort } from "node:worker_threads";
import { messageOf } from "../core/errors.ts";
import type { Launch } from "../render/launch.ts";

/** Runs in the main thread. Starts the browser on the job's first request, and returns a function to close it. */
export function lendBrowser(port: MessagePort, launch: () => ReturnType<Launch>): () => Promise<void> {
  let started: ReturnType<Launch> | undefined;
  port.once("message", async () => {
    started = launch().catch((error) => `The browser did not start: ${messageOf(error)}`);
    const browser = await started;
    if (typeof browser === "string") return port.postMessage(browser);
    browser.on("message", (message) => port.postMessage(message));
    browser.on("close", () => port.close());
    port.on("message", (message) => browser.postMessage(message)).postMessage(null);
  });
  return async () => {
    port.removeAllListeners("message").close();
    const browser = await started;
    if (typeof browser === "object") await browser.close();
  };
}

/** Runs in the job's thread. Asks the main thread for a browser, and uses the port as its channel. */
export function borrowBrowser(port: MessagePort): Launch {
  return async () => {
    port.postMessage("start");
    const [whyNot] = await once(port, "message");
    return whyNot ?? port;
  };
}
