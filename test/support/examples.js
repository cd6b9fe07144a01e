// Serves a rule's example as https://example.com, with no network.

import { CanicrawlError } from "../../src/core/errors.ts";
import { chunksOf } from "../../src/core/streams.ts";
import { html } from "./site.js";

export const ORIGIN = "https://example.com";

export function bodyOf(response) {
  if (typeof response === "string") return Buffer.from(response);
  if (response.bytes) return Buffer.from(response.bytes, "latin1");
  return Buffer.from(response.text?.repeat(response.times ?? 1) ?? html(response.head, response.body).body);
}

export function exampleFetcher(example) {
  return async (url, read, { userAgent } = {}) => {
    const path = url.pathname + url.search;
    const usual =
      example[url.href] ??
      (url.origin === ORIGIN
        ? (example[path] ?? (path.includes(".") ? null : example["/*"]) ?? { status: 404 })
        : undefined);
    const response = (userAgent?.includes("Googlebot") && usual?.forGooglebot) || usual;
    if (!response) throw new CanicrawlError("unreachable", "the name was not found");
    const { status = 200, headers = {} } = response;
    if (headers["cf-mitigated"]) throw new CanicrawlError("challenged", "a firewall challenged this tester");
    const all = Object.entries({ "content-type": path.endsWith(".js") ? "text/javascript" : "text/html", ...headers });
    return read({ status, headers: all, body: chunksOf(bodyOf(response)) });
  };
}

export function exampleFile(name, response) {
  return { name, open: () => chunksOf(bodyOf(response)) };
}
