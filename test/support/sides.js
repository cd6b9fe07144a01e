// Parts of a real crawl with a few facts changed, for the many edge cases of the pure comparison.

import { versionsByPath } from "../../src/compare/version.ts";
import { crawlOf, listed, SITE } from "./memory.js";
import { page } from "./site.js";

const isPlain = (value) => value?.constructor === Object;

/** A copy in which plain objects are merged, and all else is replaced. */
export function patched(base, patch = {}) {
  const copy = Object.assign(Object.create(Object.getPrototypeOf(base)), base);
  for (const [key, value] of Object.entries(patch))
    Object.defineProperty(copy, key, {
      value: isPlain(value) && isPlain(base[key]) ? patched(base[key], value) : value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
  return copy;
}

/** A sound site that links to and lists /a and /b. */
export const CRAWLED = await crawlOf({
  ...listed({ "/a": page("a"), "/b": page("b") }),
  "/": page("home", ["/a", "/b"]),
  "/robots.txt": "User-agent: *\nDisallow: /x\nDisallow: /y\nDisallow: /z",
});

const VERSIONS = versionsByPath({ crawled: CRAWLED, asked: [] });

export const crawledWith = (patch) => patched(CRAWLED, patch);

/** The page at /a, or that page at another path. Null for the patch gives no page. */
export function version(patch, path = "/a") {
  const url = SITE + path;
  const own = VERSIONS.get(path) ?? patched(VERSIONS.get("/a"), { page: { url, finalUrl: url } });
  return patch === null ? undefined : patched(own, patch);
}

export function pair({ was, is, outcome = "same", ...rest } = {}, path = "/a") {
  return { path, was: version(was, path), is: version(is, path), outcome, ...rest };
}

/** The facts of a page that redirects, by one hop of each kind. */
export function movedTo(path, kinds = ["permanent"], from = "/a") {
  const hops = [...kinds.map((kind) => ({ url: SITE + from, status: 301, kind })), { url: SITE + path, kind: null }];
  return { state: "redirect", redirected: true, finalUrl: SITE + path, hops };
}

export const inState = (state, reason = state) => ({ page: { state, finalState: state, reason } });
export const GONE = { page: { state: "http-error", finalState: "http-error", reason: "http-error", status: 404 } };
export const UNJUDGED = { kind: "unjudged", cause: "no-answer" };
