// A judged list stays in the worker. The page asks for one screenful at a time.

import { CanicrawlError } from "../../core/errors.ts";
import type { Progress } from "../../core/fetcher.ts";
import { LIST_LIMITS } from "../../core/limits.ts";
import { capitalise, clip, count } from "../../core/text.ts";
import { matchesText } from "../../core/url.ts";
import { listDiffJob } from "../../jobs/diff.ts";
import type { Flip } from "../../jobs/diff-list.ts";
import { runJob } from "../../jobs/job.ts";
import { isSkip, type Skip } from "../../jobs/skips.ts";
import { testJob } from "../../jobs/test/job.ts";
import type { TestResult } from "../../jobs/test/tester.ts";
import { type Block, type Cell, code, marked, table } from "../../report/blocks.ts";
import { type CsvFormat, toCsv } from "../../report/csv.ts";
import { FLIP_CSV, flipBlocks } from "../../report/diff.ts";
import { TEST_CSV, testListBlocks } from "../../report/test-list.ts";
import { crawlersText, deciderText, whyText } from "../../report/verdict.ts";
import type { CoverageSummary } from "../../site/coverage.ts";
import type { RobotsFacts } from "../../site/robots-facts.ts";
import type { ListFilter } from "../model/workspace.ts";
import type { Question } from "../parts/list-input.tsx";
import { listOf, type SentList } from "./sources.ts";

export interface ListRequest {
  list: SentList;
  crawler: string;
  rules: RobotsFacts;
  /** Given to compare two files. */
  before?: RobotsFacts;
}

export interface ListSummary {
  blocks: Block[];
  question: Question | null;
}

export interface ListResults {
  summary: ListSummary;
  page(filter: ListFilter, offset: number, size: number): { total: number; blocks: Block[] };
  csv(filter: ListFilter): string;
}

type Outcome = TestResult | Flip | Skip;

function statusOf(outcome: Outcome): ListFilter["status"] {
  if (isSkip(outcome)) return "skipped";
  return "becomes" in outcome ? outcome.becomes : outcome.allowed ? "allowed" : "blocked";
}

function cellsOf(outcome: Outcome): Cell[] {
  if (isSkip(outcome)) return [String(outcome.row), code(clip(outcome.text)), marked("muted", "Skipped"), outcome.why];
  const status = statusOf(outcome);
  const isFlip = "becomes" in outcome;
  const why = isFlip
    ? `${crawlersText(outcome.crawlers)}: ${deciderText(outcome.after)}; before, ${deciderText(outcome.before)}`
    : outcome.line
      ? deciderText(outcome)
      : whyText(outcome);
  return [
    String(outcome.row),
    code(clip(outcome.url)),
    marked(status === "blocked" ? "bad" : "good", isFlip ? `Newly ${status}` : capitalise(status)),
    why,
  ];
}

/** Asks which origin to judge, if that is unclear. Rules that already have an origin get no such question. */
function whichSite({ originUnclear, otherOrigins }: CoverageSummary, rules: RobotsFacts): Question | null {
  const choices = otherOrigins.map(({ origin, urls }) => ({
    value: origin,
    label: `Judge ${origin} instead (${count(urls, "URL")})`,
    preview: [],
  }));
  return originUnclear && !rules.origin ? { option: "origin", choices } : null;
}

function resultsOf<T extends Outcome>(outcomes: T[], summary: ListSummary, format: CsvFormat<T>): ListResults {
  const matching = ({ status, text }: ListFilter): T[] =>
    outcomes.filter(
      (each: Outcome) =>
        (status === "all" || statusOf(each) === status) && matchesText(isSkip(each) ? each.text : each.url, text),
    );
  return {
    summary,
    page(filter, offset, size) {
      const found = matching(filter);
      return {
        total: found.length,
        blocks: table(["Row", "URL", "Verdict", "Why"], found.slice(offset, offset + size), cellsOf, { most: size }),
      };
    },
    csv: (filter) => toCsv(format, matching(filter)),
  };
}

export async function judgeList(
  { list, crawler, rules, before }: ListRequest,
  progress: Progress,
): Promise<ListResults> {
  const input = { list: listOf(list), origin: list.origin || undefined };
  const into =
    <T>(outcomes: T[]) =>
    (batch: T[]): void => {
      for (const outcome of batch) outcomes.push(outcome);
      if (outcomes.length > LIST_LIMITS.pageRows)
        throw new CanicrawlError(
          "too-large",
          `The page takes up to ${count(LIST_LIMITS.pageRows, "row")}. The command has no such limit.`,
        );
    };
  if (!before) {
    const outcomes: (TestResult | Skip)[] = [];
    const summary = await runJob(
      testJob,
      { ...input, robots: rules, crawlers: [crawler] },
      { progress, rows: into(outcomes) },
    );
    return resultsOf(
      outcomes,
      { blocks: testListBlocks({ ...summary, skipped: [] }), question: whichSite(summary, rules) },
      TEST_CSV,
    );
  }
  const outcomes: (Flip | Skip)[] = [];
  const diff = await runJob(listDiffJob, { ...input, before, after: rules }, { progress, rows: into(outcomes) });
  return resultsOf(
    outcomes,
    { blocks: flipBlocks([], { ...diff, skipped: [] }, diff.list), question: whichSite(diff, rules) },
    FLIP_CSV,
  );
}
