import type { Outcome } from "../core/outcome.ts";
import { clip, count, figure, list, quote } from "../core/text.ts";
import type { BuildReport } from "../jobs/sitemap/build.ts";
import type { UnindexableCause } from "../jobs/sitemap/unindexable.ts";
import type { ListInfo } from "../url-list/row.ts";
import { type Block, bullets, code, facts, outcomeBlocks, paragraph, section, table } from "./blocks.ts";
import { hostBlocks } from "./host.ts";
import { listBlocks, skippedBlocks } from "./list.ts";
import { byNameText } from "./page.ts";
import { blockedTable } from "./sitemap.ts";

const CAUSES: Record<UnindexableCause, [one: string, many: string]> = {
  redirect: ["redirect", "redirects"],
  "http-error": ["HTTP error", "HTTP errors"],
  "no-answer": ["with no answer", "with no answer"],
  noindex: ["noindex", "noindex"],
  canonicalised: ["with another canonical", "with another canonical"],
  "blocked-by-robots": ["blocked when crawled", "blocked when crawled"],
  duplicate: ["copy of another page", "copies of other pages"],
  "soft-404": ["soft 404", "soft 404s"],
  "not-indexable": ["marked as not indexable", "marked as not indexable"],
  "not-a-page": ["file that is not HTML", "files that are not HTML"],
};

function leftOutText({ duplicates, unindexableByCause, blockedCount, skippedCount }: BuildReport): string {
  const causes = Object.entries(unindexableByCause) as [UnindexableCause, number][];
  const parts = [
    ...causes.map(([cause, times]) => count(times, ...CAUSES[cause])),
    duplicates > 0 && count(duplicates, "duplicate"),
    blockedCount > 0 && `${figure(blockedCount)} blocked by robots.txt`,
    skippedCount > 0 && count(skippedCount, "skipped row"),
  ];
  return list(parts.filter((part) => part !== false)) || "nothing";
}

export function buildBlocks(report: BuildReport & Outcome & { list?: ListInfo }): Block[] {
  const info = report.list;
  const { urls, files, blocked, blockedCount, unindexable, unindexableCount, skippedCount, notices } = report;
  const lost = unindexableCount + blockedCount + skippedCount + report.duplicates;
  const unindexableTable = table(
    ["Row", "URL", "Why"],
    unindexable,
    ({ row, url, why }) => [String(row), code(clip(url)), why],
    { most: 20, total: unindexableCount },
  );
  return [
    ...outcomeBlocks(
      report,
      `${count(urls, "URL")} in ${list(files, 4)}${lost > 0 ? `. ${count(lost, "was", "were")} left out.` : ""}`,
    ),
    ...bullets(notices),
    facts([
      ["Site", report.origin],
      ["Left out", leftOutText(report)],
      ["By name", report.askedByName ? byNameText(report.askedByName, report.rows) : false],
      ["Judged by", list(info?.crawlColumns?.map(quote) ?? [])],
      ["Dates", info?.dateColumn && `column "${info.dateColumn}"`],
    ]),
    ...hostBlocks(report.host),
    ...listBlocks(info),
    ...section("Not indexable pages, so left out", unindexableTable),
    ...section("Blocked by robots.txt, so left out", blockedTable(blocked, blockedCount)),
    ...skippedBlocks(report),
    ...skippedBlocks({ skipped: report.duplicateRows, skippedCount: report.duplicates }, "Duplicates"),
    paragraph(`The line for robots.txt, if it is not there yet: Sitemap: ${report.sitemapUrl}`, "muted"),
  ];
}
