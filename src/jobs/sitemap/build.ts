import { gzipSync } from "fflate";
import type { DateOrder } from "../../core/dates.ts";
import { CanicrawlError } from "../../core/errors.ts";
import { count, quote } from "../../core/text.ts";
import { UrlsetWriter, writeIndex } from "../../sitemap/writer.ts";
import type { Row } from "../../url-list/row.ts";
import { SkipLog, type Skipped } from "../skips.ts";
import { LastmodReader } from "./lastmod.ts";
import type { BlockedUrl } from "./result.ts";
import { Selection, type SelectionOptions } from "./selection.ts";

export interface BuildOptions extends SelectionOptions {
  gzip?: boolean;
  dates?: DateOrder;
}

export interface BuildReport extends Skipped {
  /** The last is always sitemap.xml, the one to submit. */
  files: string[];
  sitemapUrl: string;
  urls: number;
  duplicates: number;
  /** The first of `blockedCount`. */
  blocked: BlockedUrl[];
  blockedCount: number;
  notices: string[];
}

export type Save = (name: string, bytes: Uint8Array) => Promise<void> | void;

export const ENTRY_FILE = "sitemap.xml";

/** Hands each finished file to `save`, sitemap.xml last. The caller makes them visible only if this succeeds. */
export async function buildSitemap(
  batches: AsyncIterable<Row[]>,
  options: BuildOptions,
  save: Save,
): Promise<BuildReport> {
  const selection = new Selection(options);
  const dates = new LastmodReader(options.dates);
  const writer = new UrlsetWriter();
  const parts: string[] = [];
  const undated = new SkipLog();
  const savePart = async (xml: string): Promise<void> => {
    const name = `sitemap-${parts.length + 1}.xml${options.gzip ? ".gz" : ""}`;
    const bytes = new TextEncoder().encode(xml);
    parts.push(name);
    await save(name, options.gzip ? gzipSync(bytes, { mtime: 0 }) : bytes);
  };

  for await (const rows of dates.settled(batches)) {
    selection.meet(rows);
    for (const row of rows) {
      const url = selection.take(row);
      if (!url || !row.target) continue;
      const lastmod = row.lastmod ? dates.read(row.lastmod, row.row) : null;
      if (row.lastmod && !lastmod) undated.add({ row: row.row, text: row.lastmod }, "not a date");
      const finished = writer.add(url, lastmod);
      if (finished) await savePart(finished);
    }
  }
  if (selection.counts.urls === 0)
    throw new CanicrawlError("invalid-input", "No URL is left to list: every row was blocked or skipped.");

  const folder = (options.base ?? new URL(selection.origin ?? "")).href
    .replace(/[?#].*|\/sitemap\.xml$/, "")
    .replace(/\/?$/, "/");
  const isSingle = parts.length === 0 && !options.gzip;
  if (!isSingle) await savePart(writer.finish());
  await save(
    ENTRY_FILE,
    new TextEncoder().encode(isSingle ? writer.finish() : writeIndex(parts.map((name) => folder + name))),
  );

  const {
    skipped: [firstUndated],
    skippedCount,
  } = undated.summary();
  const notices = firstUndated
    ? [
        `${count(skippedCount, "URL")} got no lastmod, as the date cannot be read. The first is row ${firstUndated.row}: ${quote(firstUndated.text)}.`,
      ]
    : [];
  return {
    files: [...parts, ENTRY_FILE],
    sitemapUrl: folder + ENTRY_FILE,
    ...selection.counts,
    blocked: selection.blocked,
    ...selection.skips.summary(),
    notices,
  };
}
