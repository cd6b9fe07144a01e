import { headerOf, isSuccess, locationOf } from "../core/fetcher.ts";
import { addressOf, httpUrl } from "../core/url.ts";
import { keyword, tagsNamed } from "./document.ts";
import { baseOf, type Page } from "./page.ts";

export interface Redirect {
  kind: "permanent" | "temporary" | "refresh";
  /** Null where the Location is not an http(s) URL. */
  target: URL | null;
  /** Seconds, for a refresh. Google counts 0 as permanent, and any other as temporary. */
  delay?: number;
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
  const base = baseOf(page);
  const metas = tagsNamed(page.document, "meta").filter((tag) => keyword(tag, "http-equiv") === "refresh");
  const declared: [string | undefined, URL][] = [
    [headerOf(page, "refresh"), page.url],
    ...metas.map((tag): [string | undefined, URL] => [tag.attributes.get("content"), base]),
  ];
  for (const [content, against] of declared) {
    const refresh = parseRefresh(content ?? "");
    const target = refresh && httpUrl(refresh.href, against);
    if (!refresh || !target) continue;
    const isReload = refresh.href === "" || (refresh.delay > 0 && addressOf(target) === addressOf(page.url));
    return isReload ? null : { kind: "refresh", target, delay: refresh.delay };
  }
  return null;
}

/** Where a response sends a crawler, if anywhere. */
export function redirectOf(page: Page): Redirect | null {
  const location = locationOf(page);
  if (!location) return isSuccess(page.status) ? refreshOf(page) : null;
  const kind = page.status === 301 || page.status === 308 ? "permanent" : "temporary";
  return { kind, target: httpUrl(location, page.url) };
}
