// Results as the page shows them, from the server or from a worker alike.

import { zipSync } from "fflate";
import { sumOf } from "../core/collections.ts";
import type { Outcome } from "../core/outcome.ts";
import { figure } from "../core/text.ts";
import type { OccurrenceRow } from "../crawl/sitemap-result.ts";
import type { SitemapReport } from "../jobs/sitemap/check.ts";
import { type CsvFormat, toCsv } from "../report/csv.ts";
import { SITEMAP_CHECK } from "../report/sitemap.ts";
import { buildBlocks } from "../report/sitemap-build.ts";
import { toByteString, toBytes, toText } from "../robots/bytes.ts";
import type { Download, ResultView } from "./model/workspace.ts";

/** The byte order mark makes Excel read the file as UTF-8. */
export function csvDownload<Row>(label: string, name: string, format: CsvFormat<Row>, rows: readonly Row[]): Download {
  return { label, name, content: `\ufeff${toCsv(format, rows)}` };
}

export function sitemapResultView(report: SitemapReport & Outcome, rows: readonly OccurrenceRow[]): ResultView {
  const isWhole = rows.length === sumOf(report.findings, ({ count }) => count);
  const label = isWhole ? "Export findings" : `Export the first ${figure(rows.length)} findings`;
  return {
    blocks: SITEMAP_CHECK.blocks(report),
    downloads: rows.length > 0 ? [csvDownload(label, "findings.csv", SITEMAP_CHECK.csv, rows)] : [],
  };
}

const PREVIEW_CHARS = 2500;

/** `files` are byte strings. */
export function buildResultView(report: Parameters<typeof buildBlocks>[0], files: Record<string, string>): ResultView {
  const [name = "", ...others] = report.files.toReversed();
  const entry = files[name] ?? "";
  const preview = toText(entry.slice(0, PREVIEW_CHARS));
  const zipped = (): string =>
    toByteString(zipSync(Object.fromEntries(Object.entries(files).map(([each, bytes]) => [each, toBytes(bytes)]))));
  const file = others.length > 0 ? { name: "sitemaps.zip", content: zipped() } : { name, content: entry };
  return {
    blocks: buildBlocks(report),
    preview: entry.length > PREVIEW_CHARS ? `${preview.slice(0, preview.lastIndexOf("\n"))}\n  …` : preview,
    downloads: [{ ...file, label: `Download ${file.name}`, isBinary: true }],
  };
}
