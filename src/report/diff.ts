import { decide, type Outcome } from "../core/outcome.ts";
import { capitalise, clip, count, figure, list } from "../core/text.ts";
import type { DiffReport, ListDiffReport } from "../jobs/diff.ts";
import { assessDiff } from "../jobs/diff.ts";
import type { Flip, FlipSummary } from "../jobs/diff-list.ts";
import { isSkip, type Skip, withoutSkips } from "../jobs/skips.ts";
import type { Effect } from "../lint/lint.ts";
import { NOT_PROVED } from "../proof/budget.ts";
import type { Closures } from "../proof/closures.ts";
import type { Change, Diff } from "../proof/diff.ts";
import type { OtherLine } from "../proof/other-lines.ts";
import type { ListInfo } from "../url-list/row.ts";
import { type Block, bullets, code, headline, marked, outcomeBlocks, paragraph, section, table } from "./blocks.ts";
import type { CsvFormat } from "./csv.ts";
import type { Annotation } from "./github.ts";
import { listAsides, listBlocks, skippedBlocks, valuableBlocks } from "./list.ts";
import type { Presentation } from "./presentation.ts";
import { crawlersText, deciderText } from "./verdict.ts";

const SHOWN_CHANGES = 40;
const SHOWN_EFFECTS = 2;
const SHOWN_FLIPS = 50;

export function changeSentence({ crawlers, becomes, example, before, after }: Change): string {
  const who = crawlersText(crawlers);
  const by = after.line === null ? "as no rule matches" : `by ${deciderText(after)}`;
  return `${who}: newly ${becomes}, for example ${clip(example, 300)}, ${by}; before, ${deciderText(before)}`;
}

/** Headlines for an edit that shuts search crawlers out, to go first in a report. Empty for other edits. */
export function closureBlocks(closes: Closures): Block[] {
  return closureSentences(closes).map((text) => headline("bad", text));
}

function closureSentences({ site, homePage }: Closures): string[] {
  const sentences = [
    site.length > 0 && `This closes the site to ${crawlersText(site)}. Its pages will drop out of their results.`,
    homePage.length > 0 && `This closes the home page to ${crawlersText(homePage)}.`,
  ];
  return sentences.filter((text) => text !== false);
}

function diffText(diff: Diff, scope = "every crawler"): string {
  const { equivalent, changes } = diff;
  const others = lineChanges(diff).length;
  if (equivalent === null)
    return `${NOT_PROVED}${changes.length > 0 ? " These changes were found before the search stopped." : ""}`;
  if (equivalent && others > 0)
    return `Every URL gets the same verdict for ${scope}, but ${count(others, "other line is", "other lines are")} added or removed.`;
  if (equivalent) return `Equivalent: every URL gets the same verdict for ${scope}.`;
  const blocked = changes.filter(({ becomes }) => becomes === "blocked").length;
  const parts = [
    blocked > 0 && `${figure(blocked)} newly blocked`,
    changes.length > blocked && `${figure(changes.length - blocked)} newly allowed`,
  ];
  return `${count(changes.length, "change")}: ${parts.filter(Boolean).join(", ")}`;
}

export function diffHeadline(diff: Diff, scope?: string): Block {
  return headline(decide(assessDiff(diff)), diffText(diff, scope));
}

/** For a diff inside a larger result, so it gets a section and no headline. */
export function diffSection(heading: string, diff: Diff, scope?: string): Block[] {
  return section(heading, [paragraph(diffText(diff, scope)), ...changeBlocks(diff)]);
}

/** Changes to lines that decide no verdict. `line` is in the new file. */
function lineChanges({ sitemaps, otherLines }: Diff): { text: string; line: number | null }[] {
  const readers = ({ crawlers }: OtherLine): string => {
    if (crawlers.length === 0) return "";
    return crawlers.includes("*") ? ", for the * group" : `, for ${crawlersText(crawlers)}`;
  };
  return (["removed", "added"] as const).flatMap((how) => [
    ...sitemaps[how].map((url) => ({ text: `Sitemap ${how}: ${clip(url, 300)}`, line: null })),
    ...otherLines[how].map((each) => ({
      text: `${capitalise(how)}${readers(each)}: ${clip(each.text, 300)} (line ${each.line})`,
      line: how === "added" ? each.line : null,
    })),
  ]);
}

/** What a fix does, in a sentence. */
export function effectText({ changes, changeCount, ...diff }: Effect): string {
  const shown = changes
    .slice(0, SHOWN_EFFECTS)
    .map(({ becomes, example, crawlers }) => `${clip(example)} becomes ${becomes} for ${crawlersText(crawlers)}`);
  const rest = changeCount > shown.length ? [count(changeCount - shown.length, "more change")] : [];
  const lines = lineChanges({ ...diff, changes }).map(({ text }) => text);
  const verdicts = changeCount > 0 ? [...shown, ...rest].join("; ") : "No URL changes its verdict, for any crawler";
  return `${verdicts}.${lines.length > 0 ? ` ${list(lines, SHOWN_EFFECTS)}` : ""}`;
}

export function changeBlocks(diff: Diff): Block[] {
  const groups = (["blocked", "allowed"] as const).flatMap((becomes) => {
    const changes = diff.changes.filter((change) => change.becomes === becomes);
    return section(`Newly ${becomes}`, bullets(changes.map(changeSentence), { most: SHOWN_CHANGES }));
  });
  return [...groups, ...otherLineBlocks(diff)];
}

export function otherLineBlocks(diff: Diff): Block[] {
  return section(
    "Other lines",
    bullets(
      lineChanges(diff).map(({ text }) => text),
      { most: SHOWN_CHANGES },
    ),
  );
}

export function diffBlocks(diff: Diff, scope?: string): Block[] {
  return [...closureBlocks(diff.closes), diffHeadline(diff, scope), ...changeBlocks(diff)];
}

function changeAnnotation(file: string | null, change: Change): Annotation {
  const severity = change.becomes === "blocked" ? "error" : "warning";
  return { severity, file, line: change.after.line, title: `Newly ${change.becomes}`, message: changeSentence(change) };
}

export function diffAnnotations(file: string | null, diff: Diff): Annotation[] {
  const unproved: Annotation = { severity: "error", file, line: null, title: "Not proved", message: NOT_PROVED };
  return [
    ...(diff.equivalent === null ? [unproved] : []),
    ...closureSentences(diff.closes).map((message) => ({ ...unproved, title: "Closed to search", message })),
    ...diff.changes.map((change) => changeAnnotation(file, change)),
    ...lineChanges(diff).map(
      ({ text, line }): Annotation => ({ severity: "note", file, line, title: "Other lines", message: text }),
    ),
  ];
}

/** `flips` holds only the first few; `summary.flipCount` is the total. */
export function flipBlocks(
  flips: readonly Flip[],
  summary: FlipSummary & Outcome,
  info: ListInfo,
  scope = "any crawler",
): Block[] {
  const { judged, newlyBlocked, newlyAllowed } = summary;
  const text = `Of ${count(judged, "listed URL")}, ${figure(newlyBlocked)} newly blocked and ${figure(newlyAllowed)} newly allowed, for ${scope}.`;
  const rows = table(
    ["URL", "Crawler", "Becomes", "Now", "Before"],
    flips,
    ({ url, crawlers, becomes, before, after }) => [
      code(clip(url)),
      crawlersText(crawlers),
      marked(becomes === "blocked" ? "bad" : "good", becomes),
      deciderText(after),
      deciderText(before),
    ],
    { most: SHOWN_FLIPS, total: summary.flipCount },
  );
  return [
    ...outcomeBlocks(
      summary,
      text,
      summary.flipCount === 0 && summary.outcome === "found" && "The edit changes the verdicts of other URLs.",
    ),
    ...listBlocks(info),
    ...rows,
    ...valuableBlocks(summary.mostValuable, info),
    ...skippedBlocks(summary),
  ];
}

export const FLIP_CSV: CsvFormat<Flip | Skip> = {
  header: [
    "url",
    "crawler",
    "becomes",
    "line_before",
    "rule_before",
    "line_after",
    "rule_after",
    "row",
    "note",
    "crawlers",
  ],
  toValues(outcome) {
    if (isSkip(outcome)) return [outcome.text, "", "skipped", "", "", "", "", outcome.row, outcome.why, ""];
    const { url, crawler, crawlers, becomes, before, after, row } = outcome;
    return [url, crawler, becomes, before.line, before.rule, after.line, after.rule, row, "", crawlers.join(" ")];
  },
};

export const CHANGE_CSV: CsvFormat<Change> = {
  header: ["example", "crawlers", "becomes", "line_before", "rule_before", "line_after", "rule_after"],
  toValues: ({ example, crawlers, becomes, before, after }) => [
    example,
    crawlers.join(" "),
    becomes,
    before.line,
    before.rule,
    after.line,
    after.rule,
  ],
};

function scopeText({ scope }: DiffReport): string | undefined {
  return scope ? crawlersText(scope) : undefined;
}

export const DIFF: Presentation<DiffReport, Change> = {
  blocks: (diff) => diffBlocks(diff, scopeText(diff)),
  csv: CHANGE_CSV,
  annotations: (diff) => diffAnnotations(diff.names[1], diff),
};

export const LIST_DIFF: Presentation<ListDiffReport, Flip | Skip> = {
  blocks: (diff, shown) => [
    ...closureBlocks(diff.closes),
    ...flipBlocks(withoutSkips(shown), diff, diff.list, scopeText(diff)),
    ...diffSection("Over all URLs, listed or not", diff, scopeText(diff)),
  ],
  keep: (rows) => withoutSkips(rows).slice(0, SHOWN_FLIPS),
  streams: "flips",
  csv: FLIP_CSV,
  annotations: (diff, shown) => [
    ...diffAnnotations(diff.names[1], diff),
    ...withoutSkips(shown).map((flip) => changeAnnotation(diff.names[1], { ...flip, example: flip.url })),
  ],
  sideNotes: listAsides,
};
