import { notAsked } from "../checks/page/judge.ts";
import { reaches } from "../core/finding.ts";
import type { Outcome } from "../core/outcome.ts";
import { capitalise, clip, count, figure } from "../core/text.ts";
import type { BlockedUrl, OccurrenceRow } from "../crawl/sitemap-result.ts";
import type { SitemapReport } from "../jobs/sitemap/check.ts";
import { type Block, code, facts, outcomeBlocks, section, table } from "./blocks.ts";
import type { CsvFormat } from "./csv.ts";
import { findingBlocks, ignoredClause, tallyText } from "./findings.ts";
import { byNameText, pageTable, worstFirst } from "./page.ts";
import type { Presentation } from "./presentation.ts";
import { scriptsText } from "./scripts.ts";
import { blockerText } from "./verdict.ts";

export function blockedTable(blocked: readonly BlockedUrl[], total = blocked.length): Block[] {
  return table(["URL", "Blocked by"], blocked, (each) => [code(clip(each.url)), blockerText(each)], { total });
}

export function fileTable({ files, notChecked }: Pick<SitemapReport, "files" | "notChecked">): Block[] {
  const rows = [
    ...files.map(({ url, kind, entries, redirects }) => [
      code(clip(url) + (redirects ? ` → ${clip(redirects.at(-1)?.to ?? "")}` : "")),
      kind ?? "",
      entries === null ? `not read${kind ? " to its end" : ""}` : figure(entries),
    ]),
    ...notChecked.map((url) => [code(clip(url)), "", "not checked"]),
  ];
  return table(["File", "Kind", "Entries"], rows, (row) => row);
}

function sitemapBlocks(report: SitemapReport & Outcome): Block[] {
  const { files, findings, urls, judged, blocked, complete, crawler, pages } = report;
  const isUnread = urls === 0 && files.every(({ entries }) => entries === null);
  const size = isUnread ? "no URLs were read" : `${count(urls, "URL")} in ${count(files.length, "file")}`;
  const found = tallyText(findings);
  const doubtful = pages.filter(({ uncertain }) => uncertain).length;
  const warned = pages.filter((page) => reaches(page.findings, "warning")).length;
  const doubt =
    doubtful > 0
      ? `${count(doubtful, "page is", "pages are")} in doubt`
      : warned > 0 && `${count(warned, "page has", "pages have")} warnings`;
  const problems = [found, !reaches(findings, "warning") && doubt].filter(Boolean).join(", and ");
  const text =
    complete && report.outcome !== "incomplete"
      ? `${capitalise(problems || (report.scripts.unrendered > 0 ? "no problems in the HTML as served" : "no problems"))}: ${size}`
      : `Partial check, with ${found || "parts left out"}: ${size}`;
  const robots =
    judged > 0
      ? `${figure(blocked.length)} of ${count(judged, "URL")} blocked for ${crawler}`
      : urls > 0 && (pages.length > 0 ? "checked for those pages only" : "not checked");
  const where = ({ file, line, count: times }: (typeof findings)[number]): string =>
    times > 1
      ? `${figure(times)} times`
      : [files.length > 1 && clip(file), line && `line ${line}`].filter(Boolean).join(", ");
  const isSample = pages.length > 0 && pages.length < urls;
  const sample = isSample ? `, of which ${figure(pages.length)} got the page check` : "";
  return [
    ...outcomeBlocks(report, text + sample + ignoredClause(report), scriptsText(report.scripts)),
    ...(robots || pages.length > 0
      ? [
          facts([
            ["robots.txt", robots],
            [
              "Page check",
              pages.length > 0 && `${figure(pages.filter((page) => !notAsked(page)).length)} of ${count(urls, "URL")}`,
            ],
            [
              "By name",
              pages.length > 0
                ? byNameText(report.askedByName, pages.length, crawler)
                : `Nothing was asked for under ${crawler}'s name. The page check does that`,
            ],
          ]),
        ]
      : []),
    ...fileTable(report),
    ...section("Findings", findingBlocks(findings, where)),
    ...section("Blocked by robots.txt", blockedTable(blocked)),
    ...section("Pages", pageTable(worstFirst(pages))),
  ];
}

/** A row for each place that has a finding. `line` and `rule` are those of robots.txt, for a blocked URL. */
const OCCURRENCE_CSV: CsvFormat<OccurrenceRow> = {
  header: ["url", "line", "rule", "id", "severity", "sitemap", "sitemap_line", "message"],
  toValues: ({ url, blockedBy, id, severity, file, line, message }) => [
    url,
    blockedBy?.line,
    blockedBy?.rule,
    id,
    severity,
    file,
    line,
    message,
  ],
};

export const SITEMAP_CHECK = { blocks: sitemapBlocks, csv: OCCURRENCE_CSV } satisfies Presentation<
  SitemapReport,
  OccurrenceRow
>;
