import { headerOf, isSuccess, locationOf } from "../core/fetcher.ts";
import { addressOf, httpUrl } from "../core/url.ts";
import type { Page } from "./page.ts";

/** `delay` is in seconds. Google counts a refresh at 0 as permanent, and any other as temporary. */
export type Redirect = { target: URL } & (
  | { kind: "permanent" | "temporary" | "script" }
  | { kind: "refresh"; delay: number }
);

export function isPermanent(redirect: Redirect): boolean {
  return redirect.kind === "refresh" ? redirect.delay === 0 : redirect.kind !== "temporary";
}

/** HTML's "shared declarative refresh steps". An empty `href` is a reload. */
function parseRefresh(content: string): { delay: number; href: string } | null {
  const start = /^\s*(\d+|(?=\.))[\d.]*(?:$|(?=[;,\s])\s*[;,]?\s*)/.exec(content);
  if (!start) return null;
  const rest = content.slice(start[0].length).replace(/^url\s*=\s*/i, "");
  const mark = /^["']/.exec(rest)?.[0];
  return { delay: Number(start[1]), href: (mark ? (rest.slice(1).split(mark, 1)[0] ?? "") : rest).trim() };
}

function refreshOf(page: Page): Redirect | null {
  const declared: [string | undefined, URL][] = [
    [headerOf(page, "refresh"), page.url],
    ...(page.document?.refreshes ?? []).map((content): [string, URL] => [content, page.base]),
  ];
  for (const [content, against] of declared) {
    const refresh = parseRefresh(content ?? "");
    const target = refresh && (refresh.href === "" ? page.url : httpUrl(refresh.href, against));
    if (!refresh || !target) continue;
    const isReload = refresh.delay > 0 && addressOf(target) === addressOf(page.url);
    return isReload ? null : { kind: "refresh", target, delay: refresh.delay };
  }
  return null;
}

/** Where a response sends a crawler, if anywhere. */
export function redirectOf(page: Page): Redirect | null {
  const location = locationOf(page);
  if (!location) return isSuccess(page.status) ? refreshOf(page) : null;
  const kind = page.status === 301 || page.status === 308 ? "permanent" : "temporary";
  const target = httpUrl(location, page.url);
  return target && { kind, target };
}
