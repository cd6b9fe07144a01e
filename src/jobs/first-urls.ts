import type * as z from "zod/mini";
import { CanicrawlError } from "../core/errors.ts";
import { PAGE_LIMITS } from "../core/limits.ts";
import { count } from "../core/text.ts";
import { hrefOf, isSameSite } from "../core/url.ts";
import { isUnder } from "../crawl/source.ts";
import type { Env } from "../site/env.ts";
import type { SnapshotHeader } from "../site/snapshot-format.ts";
import { writtenPath } from "../url-list/row.ts";
import type { listSource } from "./input.ts";
import { openList } from "./sources.ts";

/** A list's URLs on the site, the most valuable first. */
export async function firstUrls(
  source: z.output<typeof listSource>,
  home: URL,
  env: Env,
): Promise<SnapshotHeader["first"]> {
  const values = new Map<string, number | undefined>();
  let skipped = 0;
  for await (const batch of (await openList(source, home.origin, env)).batches) {
    for (const row of batch) {
      const url = row.target && new URL((row.target.origin ?? home.origin) + writtenPath(row));
      if (!row.target || !url || !isSameSite(url, home) || !isUnder(url.pathname, home.pathname)) skipped++;
      else {
        const href = hrefOf(url);
        values.set(href, row.value === undefined ? values.get(href) : (values.get(href) ?? 0) + row.value);
      }
    }
  }
  if (values.size === 0) throw new CanicrawlError("invalid-input", `No URL of the list is on ${hrefOf(home)}`);
  if (skipped > 0)
    env.notice(`${count(skipped, "row of the list is", "rows of the list are")} no URL of this site, and skipped.`);
  return [...values]
    .map(([url, value]) => ({ url, value }))
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0))
    .slice(0, PAGE_LIMITS.urls);
}
