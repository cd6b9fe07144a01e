import { clip, count, figure, list } from "../core/text.ts";
import type { Flip, FlipSummary } from "../jobs/diff-list.ts";
import { isSkip, type Skip } from "../jobs/skips.ts";
import { NOT_PROVED } from "../proof/budget.ts";
import type { Change, Diff } from "../proof/diff.ts";
import type { ListInfo } from "../url-list/row.ts";
import { andMore, type Block, bullets, code, headline, marked, section, table } from "./blocks.ts";
import type { CsvFormat } from "./csv.ts";
import type { Annotation } from "./github.ts";
import { listBlocks, skippedBlocks, skippedClause, valuableBlocks } from "./list.ts";
import { crawlerLabel, deciderText } from "./verdict.ts";

const SHOWN_CHANGES = 40;
export const SHOWN_FLIPS = 50;

function changeSentence({ crawlers, becomes, example, before, after }: Change): string {
  const who = list(
    crawlers.map((name) => crawlerLabel({ name })),
    crawlers.length > 3 ? 1 : 3,
  );
  const by = after.line === null ? "as no rule matches" : `by ${deciderText(after)}`;
  return `${who}: newly ${becomes}, for example ${clip(example, 300)}, ${by}; before, ${deciderText(before)}`;
}

function diffHeadline({ equivalent, changes }: Diff, scope: string): Block {
  if (equivalent === null)
    return headline(
      "warn",
      `${NOT_PROVED}${changes.length > 0 ? " These changes were found before the search stopped." : ""}`,
    );
  if (equivalent) return headline("good", `Equivalent: every URL gets the same verdict for ${scope}.`);
  const blocked = changes.filter(({ becomes }) => becomes === "blocked").length;
  const parts = [
    blocked > 0 && `${figure(blocked)} newly blocked`,
    changes.length > blocked && `${figure(changes.length - blocked)} newly allowed`,
  ];
  return headline(
    blocked > 0 ? "bad" : "warn",
    `${count(changes.length, "change")}: ${parts.filter(Boolean).join(", ")}`,
  );
}

function sitemapSentences({ sitemaps }: Diff): string[] {
  return (["added", "removed"] as const).flatMap((how) =>
    sitemaps[how].slice(0, SHOWN_CHANGES).map((url) => `Sitemap ${how}: ${clip(url, 300)}`),
  );
}

export function changeBlocks(diff: Diff): Block[] {
  const groups = (["blocked", "allowed"] as const).flatMap((becomes) => {
    const changes = diff.changes.filter((change) => change.becomes === becomes);
    const rest = andMore(changes.length - SHOWN_CHANGES);
    return section(`Newly ${becomes}`, [...bullets(changes.slice(0, SHOWN_CHANGES).map(changeSentence)), ...rest]);
  });
  return [...groups, ...section("Sitemap lines", bullets(sitemapSentences(diff)))];
}

export function diffBlocks(diff: Diff, scope = "every crawler"): Block[] {
  return [diffHeadline(diff, scope), ...changeBlocks(diff)];
}

export function diffAnnotations(file: string | null, diff: Diff): Annotation[] {
  const about = (
    severity: Annotation["severity"],
    title: string,
    message: string,
    line: number | null = null,
  ): Annotation => ({ severity, file, line, title, message });
  return [
    ...(diff.equivalent === null ? [about("error", "Not proved", NOT_PROVED)] : []),
    ...diff.changes.map((change) =>
      about(
        change.becomes === "blocked" ? "error" : "warning",
        `Newly ${change.becomes}`,
        changeSentence(change),
        change.after.line,
      ),
    ),
    ...sitemapSentences(diff).map((sentence) => about("note", "Sitemap", sentence)),
  ];
}

/** `flips` are the first of them. */
export function flipBlocks(flips: readonly Flip[], summary: FlipSummary, info: ListInfo): Block[] {
  const { judged, newlyBlocked, newlyAllowed } = summary;
  const text = `Of ${count(judged, "listed URL")}, ${figure(newlyBlocked)} newly blocked and ${figure(newlyAllowed)} newly allowed.`;
  const rows = table(
    ["URL", "Crawler", "Becomes", "Now", "Before"],
    flips,
    ({ url, crawler, becomes, before, after }) => [
      code(clip(url)),
      crawler,
      marked(becomes === "blocked" ? "bad" : "good", becomes),
      deciderText(after),
      deciderText(before),
    ],
    { most: SHOWN_FLIPS, total: Math.max(flips.length, newlyBlocked + newlyAllowed) },
  );
  return [
    headline(
      newlyBlocked > 0 ? "bad" : newlyAllowed + summary.skippedCount > 0 ? "warn" : "good",
      text + skippedClause(summary),
    ),
    ...listBlocks(info),
    ...rows,
    ...valuableBlocks(summary.mostValuable, info),
    ...skippedBlocks(summary),
  ];
}

export const FLIP_CSV: CsvFormat<Flip | Skip> = {
  header: ["url", "crawler", "becomes", "line_before", "rule_before", "line_after", "rule_after", "row", "note"],
  toValues(outcome) {
    if (isSkip(outcome)) return [outcome.text, "", "skipped", "", "", "", "", outcome.row, outcome.why];
    const { url, crawler, becomes, before, after, row } = outcome;
    return [url, crawler, becomes, before.line, before.rule, after.line, after.rule, row, ""];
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

export function flipAnnotations(file: string | null, flips: readonly Flip[]): Annotation[] {
  const changes = flips.map(({ url, crawler, ...flip }): Change => ({ ...flip, crawlers: [crawler], example: url }));
  return diffAnnotations(file, { equivalent: false, changes, sitemaps: { added: [], removed: [] } });
}
