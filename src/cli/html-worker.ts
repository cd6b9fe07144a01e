// The thread that reads HTML for a large crawl. It answers in the order in which it is asked.

import { parentPort } from "node:worker_threads";
import { type HtmlBody, readHtml } from "../page/html.ts";

parentPort?.on("message", (body: HtmlBody) => parentPort?.postMessage(JSON.stringify(readHtml(body))));
parentPort?.postMessage("");
