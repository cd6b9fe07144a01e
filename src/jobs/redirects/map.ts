// A list of old URLs, and where each should lead.

import * as z from "zod/mini";
import { CanicrawlError } from "../../core/errors.ts";
import { PAGE_LIMITS } from "../../core/limits.ts";
import { figure, quote } from "../../core/text.ts";
import { Coverage } from "../../site/coverage.ts";
import type { Env } from "../../site/env.ts";
import { type ListInfo, parseCopiedRow, type UrlRow, writtenPath } from "../../url-list/row.ts";
import { listSource, text } from "../input.ts";
import { NO_SITE, SkipLog, type Skipped } from "../skips.ts";
import { openList } from "../sources.ts";

/** `from` is a full URL. `expected` may be a path, which then matches on any origin. */
export const mapRow = z.object({ row: z.number(), from: text, expected: z.nullable(text) });

export type MapRow = z.output<typeof mapRow>;

export interface RedirectMap extends Skipped {
  rows: MapRow[];
  list?: ListInfo;
}

export const mapSource = z.extend(listSource, { to: z.optional(text) });

/** Bare paths resolve against `origin`, else the main origin of the old URLs, else that of the new URLs. */
export async function readMap(
  { to, ...source }: z.output<typeof mapSource>,
  origin: string | undefined,
  env: Env,
): Promise<RedirectMap & { origin: string | null }> {
  const { info, batches } = await openList({ ...source, map: { to } }, null, env);
  const skips = new SkipLog();
  const pairs: [old: UrlRow, expected: UrlRow | null][] = [];
  for await (const batch of batches) {
    for (const row of batch) {
      const expected = row.target && row.to ? parseCopiedRow(row.row, row.to) : null;
      if (!row.target) skips.addUnread(row);
      else if (expected?.target === null)
        skips.add(row, {
          kind: "unjudged",
          why: `its new URL, ${quote(expected.text)}, cannot be used: ${expected.why}`,
        });
      else if (/\*|\/:\w/.test(row.target.path))
        skips.add(row, { kind: "setAside", why: "it is a pattern, not a URL", isSample: true });
      else pairs.push([row, expected]);
    }
    if (pairs.length > PAGE_LIMITS.urls)
      throw new CanicrawlError("too-large", `The map is past the limit of ${figure(PAGE_LIMITS.urls)} rows.`);
  }
  const coverage = new Coverage(origin);
  coverage.inferOrigin(pairs, ([old]) => old.target.origin);
  coverage.inferOrigin(pairs, ([, expected]) => expected?.target.origin);
  const rows = pairs.flatMap(([old, expected]): MapRow[] => {
    const site = old.target.origin ?? coverage.origin;
    if (site)
      return [
        {
          row: old.row,
          from: site + writtenPath(old),
          expected: expected && (expected.target.origin ?? "") + expected.target.path,
        },
      ];
    skips.add(old, NO_SITE);
    return [];
  });
  return { rows, ...skips.summary(), list: info, origin: coverage.origin };
}
