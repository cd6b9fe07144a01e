import { groupBy, unique, uniqueBy } from "../core/collections.ts";
import type { Outcome } from "../core/outcome.ts";
import { clip } from "../core/text.ts";
import { toTarget } from "../core/url.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { GOOGLEBOT } from "../crawlers/select.ts";
import { type Skip, withoutSkips } from "../jobs/skips.ts";
import type { Evidence, Ignored, ShownLine } from "../jobs/test/evidence.ts";
import type { TestSummary } from "../jobs/test/job.ts";
import type { TestResult } from "../jobs/test/tester.ts";
import type { Verdict } from "../robots/robots.ts";
import type { SourceInfo } from "../site/source.ts";
import { type Block, bullets, type Cell, code, firstAndRest, marked, paragraph, section } from "./blocks.ts";
import { lintFindingBlocks } from "./lint.ts";
import { listAsides, skippedBlocks } from "./list.ts";
import type { Presentation } from "./presentation.ts";
import { sourceBlocks } from "./source.ts";
import { TEST_CSV, testListBlocks } from "./test-list.ts";
import {
  byPurposeTitle,
  CACHED_A_DAY,
  caseMissSentence,
  crawlerLabel,
  JUDGED_AS_GOOGLE,
  STILL_INDEXED,
  verdictHeadline,
  verdictOf,
  whyText,
} from "./verdict.ts";

const COLUMNS = ["Verdict", "Group", "Line", "Rule"];
const SHOWN_LINES = 12;

function verdictCells(verdict: Verdict, crawler: Crawler): Cell[] {
  const { tone, word, caveat } = verdictOf(verdict, crawler);
  const why = clip(whyText(verdict), 70);
  return [
    marked(tone, caveat ? `${word} (${caveat})` : word),
    clip(verdict.group ?? "", 30),
    String(verdict.line ?? ""),
    verdict.line ? code(why) : { text: why, tone: "muted" },
  ];
}

function crawlerTable(results: readonly TestResult[], crawlers: readonly Crawler[]): Block {
  const cells = (crawler: Crawler): Cell[][] =>
    results
      .filter((each) => each.crawler === crawler.name)
      .map((result) => [crawlerLabel(crawler), ...verdictCells(result, crawler)]);
  const sections = byPurposeTitle(crawlers).map(([title, group]) => ({
    title: crawlers.length > 5 ? title : undefined,
    rows: group.flatMap(cells),
  }));
  return { kind: "table", columns: ["Crawler", ...COLUMNS], sections };
}

function verdictBlocks(results: readonly TestResult[], crawlers: readonly Crawler[], source: SourceInfo): Block[] {
  const lead = crawlers.find(({ name }) => name === GOOGLEBOT.name) ?? crawlers[0] ?? GOOGLEBOT;
  if (crawlers.length === 1 && results.length > 1) {
    const rows = results.map((result) => [code(clip(result.url)), ...verdictCells(result, lead)]);
    return section(crawlerLabel(lead), [{ kind: "table", columns: ["URL", ...COLUMNS], sections: [{ rows }] }]);
  }
  return [...groupBy(results, ({ url }) => url)].flatMap(([url, same]) => {
    const verdict = same.find(({ crawler }) => crawler === lead.name) ?? same[0];
    return [verdictHeadline(verdict, lead, source, url), crawlerTable(same, crawlers)];
  });
}

function excerpt(shown: readonly ShownLine[]): Block[] {
  const lines = shown.flatMap(({ number, text, decides }, at) => [
    ...(at > 0 && shown[at - 1]?.number !== number - 1 ? [{ number: null, text: "" }] : []),
    { number, text, marked: decides },
  ]);
  return lines.length > 0 ? [{ kind: "excerpt", lines }] : [];
}

export function ignoredBlocks({ ignored, ignoredCount }: Ignored): Block[] {
  return section(
    "Lines that Google ignores",
    firstAndRest(ignored, (lines) => ({ kind: "excerpt", lines }), { most: SHOWN_LINES, total: ignoredCount }),
  );
}

function errorBlocks(evidence: Evidence | undefined): Block[] {
  return section("Errors in this file (lint shows all findings)", lintFindingBlocks(evidence?.errors ?? []));
}

function evidenceBlocks(evidence: Evidence): Block[] {
  return [
    ...bullets(unique(evidence.caseMisses.map(caseMissSentence))),
    ...section("Deciding lines", excerpt(evidence.excerpt)),
    ...ignoredBlocks(evidence),
    ...errorBlocks(evidence),
  ];
}

function typedBlocks(summary: TestSummary, rows: (TestResult | Skip)[]): Block[] {
  const { sources, crawlers, byLine, notes } = summary;
  const results = uniqueBy(withoutSkips(rows), ({ url, crawler }) => `${crawler} ${url}`);
  const bySite = groupBy(results, ({ url }) => (sources.length > 1 ? toTarget(url)?.origin : sources[0]?.origin));
  const isLive = sources.some(({ status }) => status !== null);
  const reminders = [
    JUDGED_AS_GOOGLE,
    byLine.some(({ line }) => line !== null) && STILL_INDEXED,
    isLive && CACHED_A_DAY,
  ];
  return [
    ...sources.flatMap(({ evidence, ...source }) => {
      const own = bySite.get(source.origin);
      return own
        ? [
            ...sourceBlocks(source),
            ...verdictBlocks(own, crawlers, source),
            ...(evidence ? evidenceBlocks(evidence) : []),
          ]
        : [];
    }),
    ...bullets(notes),
    ...skippedBlocks(summary),
    paragraph(reminders.filter(Boolean).join(" "), "muted"),
  ];
}

const ERRORS_ASIDE = 3;

function sideNotes(summary: TestSummary & Outcome, format: "json" | "csv"): string[] {
  const aboutFiles = summary.sources.flatMap(({ name, meaning, failure, evidence }) => [
    ...(evidence && meaning && !failure ? [`${name}: ${meaning}`] : []),
    ...(evidence?.errors.slice(0, ERRORS_ASIDE).map(({ line, message }) => `${name}, line ${line}: ${message}`) ?? []),
  ]);
  return [...aboutFiles, ...listAsides(summary, format)];
}

/** For URLs given directly, not in a list. */
export const TEST: Presentation<TestSummary, TestResult | Skip> = {
  blocks: typedBlocks,
  keep: (rows) => rows,
  streams: "results",
  csv: TEST_CSV,
  sideNotes,
};

export const LIST_TEST: Presentation<TestSummary, TestResult | Skip> = {
  ...TEST,
  keep: undefined,
  blocks: (summary) => [
    ...testListBlocks(summary),
    ...(summary.sources.length === 1 ? errorBlocks(summary.sources[0]?.evidence) : []),
  ],
};
