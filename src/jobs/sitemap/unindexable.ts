// A sitemap lists pages that answer 200 and may be indexed. A crawl export or a log can show that a URL is not one.

import type { PageState } from "../../checks/page/state.ts";
import { clip, detached } from "../../core/text.ts";
import type { UrlRow } from "../../url-list/row.ts";

export type UnindexableCause =
  | "redirect"
  | "http-error"
  | "no-answer"
  | "noindex"
  | "canonicalised"
  | "blocked-by-robots"
  | "duplicate"
  | "soft-404"
  | "not-indexable"
  | "not-a-page";

export interface Unindexable {
  cause: UnindexableCause;
  why: string;
}

/** 206 (partial content) and 304 (not modified) show that a page exists, as 200 does. */
const PAGE_STATUSES = [200, 206, 304];
/** Statuses that describe one request or a temporary state, not the page. Any 5xx is treated the same. */
const TRANSIENT_STATUSES = [0, 400, 405, 408, 416, 429, 444, 499];

/** Types that are not pages. A deny list, since Google indexes HTML, text and many kinds of document. */
const RESOURCE_TYPE =
  /^(?:image|audio|video|font)\/|^\w+\/(?:x-)?(?:css|(?:java|ecma)script|(?:\w+\+)?json|wasm|g?zip|font|vnd\.ms-fontobject)\b/i;
/** Paths of files that are not pages. A colon exempts a path, since a wiki's `File:Cat.png` is a page. */
const RESOURCE_PATH =
  /^[^?:]*\.(?:css|m?js|map|json|webmanifest|png|jpe?g|gif|svg|webp|avif|ico|woff2?|[ot]tf|eot|mp[34]|webm|zip|gz)(?:\?|$)|^\/(?:robots\.txt|[\w-]*sitemap[\w-]*\.xml)$/i;

const STATED_CAUSES: [RegExp, UnindexableCause][] = [
  [/noindex/i, "noindex"],
  [/[ck]an[oó]ni/i, "canonicalised"],
  [/robots/i, "blocked-by-robots"],
  [/redirect/i, "redirect"],
  [/unreachable|no response/i, "no-answer"],
  [/error/i, "http-error"],
  [/not a page|unsupported/i, "not-a-page"],
];

/** In place of a state, for a crawled document or image that can be indexed. */
export const UNLISTED_FILE = "unlisted-file";

const BY_STATE = new Map<string, Unindexable>(
  Object.entries({
    redirect: { cause: "redirect", why: "it redirects" },
    blocked: { cause: "blocked-by-robots", why: "robots.txt blocks it" },
    noindex: { cause: "noindex", why: "it is noindex" },
    canonicalised: { cause: "canonicalised", why: "it names another canonical" },
    duplicate: { cause: "duplicate", why: "it is a copy of another page" },
    "soft-404": { cause: "soft-404", why: "it is a soft 404" },
    "http-error": { cause: "http-error", why: "it answers with an error" },
    "not-a-page": { cause: "not-a-page", why: "it is not a page" },
    [UNLISTED_FILE]: { cause: "not-a-page", why: "it can be indexed, but is not HTML and was not listed before" },
    unknown: { cause: "no-answer", why: "it could not be checked" },
  } satisfies Record<Exclude<PageState, "indexable"> | typeof UNLISTED_FILE, Unindexable>),
);

/** Whether a repeated URL's row replaces the earlier ones, which it does if its status is not transient. */
export function overrules({ status }: UrlRow): boolean {
  return status !== undefined && status < 500 && !TRANSIENT_STATUSES.includes(status);
}

export function whyUnindexable({
  state = "",
  status,
  unindexable,
  contentType,
  target,
}: UrlRow): Unindexable | undefined {
  if (BY_STATE.has(state)) return BY_STATE.get(state);
  if (status && !PAGE_STATUSES.includes(status))
    return { cause: status >= 300 && status < 400 ? "redirect" : "http-error", why: `it answered ${status}` };
  if (unindexable !== undefined) {
    const cause = STATED_CAUSES.find(([pattern]) => pattern.test(unindexable))?.[1] ?? "not-indexable";
    return { cause, why: detached(clip(unindexable, 60) || "not indexable") };
  }
  if (status === 0) return { cause: "no-answer", why: "it gave no answer" };
  if (contentType && RESOURCE_TYPE.test(contentType))
    return { cause: "not-a-page", why: detached(`it is ${clip(contentType, 60)}`) };
  // A log lists every requested file with no type, so the name decides. A list with no statuses is trusted.
  if (!contentType && status && RESOURCE_PATH.test(target.path))
    return { cause: "not-a-page", why: "its file name is not a page's" };
  return undefined;
}
