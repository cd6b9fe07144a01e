import { placeName } from "../core/hosts.ts";
import type { Outcome } from "../core/outcome.ts";
import { clip, count, figure } from "../core/text.ts";
import { hostCaveats } from "../hosts/served.ts";
import {
  isUnseen,
  MANY_TO_HOME,
  REDIRECT_OUTCOMES,
  type RedirectReport,
  type RedirectResult,
  unseenTargets,
} from "../jobs/redirects/result.ts";
import { type Block, code, outcomeBlocks, section, table } from "./blocks.ts";
import { type Annotation, headlineAnnotations } from "./github.ts";
import { hostBlocks } from "./host.ts";
import { listAsides, listBlocks, skippedBlocks } from "./list.ts";
import type { Presentation } from "./presentation.ts";

const TOLD_FAULTS = 5;

const TITLES: Record<RedirectResult["outcome"], string> = {
  right: "Right",
  chain: "Right, but by several redirects",
  temporary: "Right, but by a temporary redirect",
  blocked: "Right, but robots.txt blocks the old URL, so Googlebot never sees the redirect",
  "wrong-target": "Redirected to another URL than the map says",
  "no-redirect": "Not redirected",
  "not-indexable": "Ending on a page that cannot be indexed",
  broken: "Broken",
};

function chainText({ hops, reason, finalState, from, rule }: RedirectResult, { isShort = true } = {}): string {
  const site = /^https?:\/\/[^/]*/.exec(from)?.[0] ?? "";
  const steps = hops.map(({ url, status }, at) =>
    [at > 0 && (isShort ? clip(url.replace(`${site}/`, "/"), 80) : url), status].filter(Boolean).join(" "),
  );
  const notes = [
    reason !== "ok" && reason !== "http-error" && reason,
    reason === "ok" && finalState === "soft-404" && finalState,
    hops[0]?.robots?.allowed === false && hops[0].robots.line && `robots.txt line ${hops[0].robots.line}`,
    rule && placeName(rule),
  ].filter(Boolean);
  return steps.join(" → ") + (notes.length > 0 ? ` (${notes.join(", ")})` : "");
}

function redirectBlocks(report: RedirectReport & Outcome): Block[] {
  const { results, outcomes, toHome } = report;
  const unseen = unseenTargets(results);
  const doubted = results.filter(({ doubt }) => doubt);
  const right = outcomes.right ?? 0;
  const faults = REDIRECT_OUTCOMES.toReversed().flatMap((outcome) => {
    const same = outcome === "right" ? [] : results.filter((each) => each.outcome === outcome && !isUnseen(each));
    const rows = table(
      ["Row", "Old URL", "Should lead to", "Chain"],
      same,
      (each) => [String(each.row), code(clip(each.from, 80)), code(clip(each.expected ?? "", 80)), chainText(each)],
      { most: 20 },
    );
    return section(`${TITLES[outcome]}: ${figure(same.length)} (${outcome})`, rows);
  });
  return [
    ...outcomeBlocks(
      report,
      `${figure(right)} of ${count(results.length, "old URL")} ${right === 1 || results.length === 1 ? "is" : "are"} right for Googlebot.`,
      toHome >= MANY_TO_HOME &&
        `${figure(toHome)} old pages are sent to the home page, which Google takes for soft 404s.`,
      results.some(
        ({ hops, finalState }) => hops.at(-1)?.robots?.reason === "unreachable" && finalState === "blocked",
      ) && "A robots.txt answers with a server error, which blocks every URL on its site.",
      unseen > 0 && `${count(unseen, "of them leads", "of them lead")} to another site, which was not asked.`,
      doubted.length > 0 && `${count(doubted.length, "of them is", "of them are")} in doubt.`,
      results.length > 0 &&
        results.every(({ expected }) => expected === null) &&
        "No column of new URLs was found, so each old URL only had to end on a page that can be indexed.",
      ...report.siteFaults.slice(0, TOLD_FAULTS),
      report.siteFaults.length > TOLD_FAULTS &&
        `So it is with ${count(report.siteFaults.length - TOLD_FAULTS, "more URL")}. An audit says why.`,
      // The faults may explain a row that failed or was set aside, and have no bearing on the others.
      ...((report.mark !== "✓" && report.hostFaults) || []),
      report.hostDoubt,
      ...hostCaveats(report.host),
    ),
    ...listBlocks(report.list),
    ...hostBlocks(report.host),
    ...faults,
    ...section(
      "Right, but in doubt",
      table(
        ["Row", "Leads to", "Why"],
        doubted,
        ({ row, finalUrl, doubt }) => [String(row), code(clip(finalUrl ?? "", 80)), doubt ?? ""],
        { most: 20 },
      ),
    ),
    ...section(
      "No answer, so not judged",
      table(
        ["Row", "Old URL", "Why"],
        results.filter(isUnseen),
        ({ row, from, summary }) => [String(row), code(clip(from, 80)), summary],
        { most: 20 },
      ),
    ),
    ...skippedBlocks(report),
  ];
}

export const REDIRECTS = {
  blocks: redirectBlocks,
  csv: {
    header: ["row", "from", "expected", "final_url", "outcome", "reason", "chain", "summary"],
    toValues: (each) => [
      each.row,
      each.from,
      each.expected,
      each.finalUrl,
      each.outcome,
      each.reason,
      chainText(each, { isShort: false }),
      each.summary,
    ],
  },
  annotations: (report) => [
    ...headlineAnnotations(redirectBlocks(report)),
    ...report.results
      .filter((each) => each.outcome !== "right" && !isUnseen(each))
      .map(
        (each): Annotation => ({
          severity: "error",
          file: report.file ?? null,
          line: report.list?.format === "xlsx" || report.list?.format === "zip" ? null : each.row,
          title: each.outcome,
          message: `${TITLES[each.outcome]}: ${clip(each.from)} ${chainText(each)}`,
        }),
      ),
  ],
  sideNotes: listAsides,
} satisfies Presentation<RedirectReport, RedirectResult>;
