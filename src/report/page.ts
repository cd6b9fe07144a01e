import { assessPage } from "../checks/page/assess.ts";
import { lacksContent } from "../checks/page/failure.ts";
import type { Hop, PageFindingId, PageResult } from "../checks/page/judge.ts";
import { CAN_BE_INDEXED, type PageState } from "../checks/page/state.ts";
import type { PageReason } from "../checks/page/verdict.ts";
import { unique } from "../core/collections.ts";
import { decide, type Outcome } from "../core/outcome.ts";
import { capitalise, clip, count, figure, list } from "../core/text.ts";
import { GOOGLEBOT } from "../crawlers/select.ts";
import type { CheckedPage, PageSummary } from "../jobs/page/job.ts";
import { isSkip, type Skip, withoutSkips } from "../jobs/skips.ts";
import {
  type Block,
  bullets,
  type Cell,
  code,
  facts,
  headline,
  marked,
  outcomeBlocks,
  paragraph,
  type Step,
  section,
  type Tone,
  table,
  toneOf,
} from "./blocks.ts";
import type { CsvFormat } from "./csv.ts";
import { findingBlocks, ignoredClause } from "./findings.ts";
import { listAsides, listBlocks, skippedBlocks } from "./list.ts";
import type { Presentation } from "./presentation.ts";
import { scriptsText } from "./scripts.ts";
import { blockerText, deciderText } from "./verdict.ts";

/** `tone` colours a table row. For an indexable page, `pageMark` decides it from the findings instead. */
const STATES: Record<PageState, { tone: "warn" | "bad"; words: string }> = {
  indexable: { tone: "warn", words: "can be indexed" },
  redirect: { tone: "warn", words: "page with redirect" },
  blocked: { tone: "bad", words: "is blocked by robots.txt" },
  noindex: { tone: "bad", words: "cannot be indexed: noindex" },
  canonicalised: { tone: "warn", words: "points to another canonical" },
  duplicate: { tone: "warn", words: "is a copy of another page" },
  "soft-404": { tone: "bad", words: "is probably not indexed: a soft 404" },
  "http-error": { tone: "bad", words: "cannot be indexed: HTTP error" },
  "not-a-page": { tone: "bad", words: "cannot be indexed: its type" },
  unknown: { tone: "warn", words: "could not be checked" },
};

/** Wording that replaces the state's, for reasons that are more specific. */
const REASONS: Partial<Record<PageReason, string>> = {
  blank: "cannot be indexed: it renders blank",
  "leaves-site": "is outside this check",
  "handed-over": "is answered by a function or a proxy",
  "redirect-loop": "cannot be indexed: redirect loop",
  "too-many-redirects": "cannot be indexed: too many redirects",
};

const DOUBTS: Partial<Record<PageFindingId, string>> = {
  challenged: "a firewall challenged this tester",
  "differs-by-user-agent": "the crawler's name gets another answer",
  "error-title": "it has an error's name",
  "empty-page": "it seems empty",
  "gated-page": "it is behind a login or a question",
  "script-error": "its scripts fail",
  "resource-too-large": "a script is past Google's size limit",
  "post-withheld": "we withheld a request of its scripts",
  "app-shell": "its content was not seen",
  "render-incomplete": "rendering did not finish",
};

const REDIRECTED = "Page with redirect";

function doubtText({ id, cause }: PageResult["findings"][number]): string | undefined {
  if (id === "empty-page" && cause === "apology") return "it has only a notice in place of its content";
  if (id === "differs-by-user-agent" && cause === "not asked")
    return "the crawler's name gets another answer for a page like it";
  return id === "render-incomplete" && cause === "failed" ? "a request that it needs failed" : DOUBTS[id];
}

function flawIn(findings: PageResult["findings"]): string | false {
  if (findings.some(({ severity }) => severity === "error")) return "has errors";
  return findings.some(({ id }) => id === "resource-too-large") && "a file of it is past Google's size limit";
}

function finalText({ finalState, reason, uncertain, findings }: PageResult): string {
  const words = REASONS[reason] ?? STATES[finalState].words;
  const doubts = findings.filter((finding) => finding.uncertain);
  const why = doubts.map(doubtText).find(Boolean) ?? `see the ${doubts.length > 0 ? "" : "site's "}findings`;
  if (finalState !== "indexable") return uncertain && reason !== "ok" ? `${words}, as seen from here: ${why}` : words;
  const flaw = flawIn(findings);
  return uncertain ? `can perhaps be indexed: ${why}` : flaw ? `${words}, but ${flaw}` : words;
}

/** Where the URL asked about redirects, that comes first. */
export function verdictText(page: PageResult): string {
  const words = finalText(page);
  return page.state === "redirect" ? `${REDIRECTED}. The final page ${words}` : capitalise(words.replace(/^is /, ""));
}

/** The mark of a page's row, and of its details in an audit. */
export function pageMark(page: PageResult): "warn" | "bad" | Outcome {
  return page.state === "indexable" ? decide(assessPage(page)) : STATES[page.finalState].tone;
}

export function pageTone(page: PageResult): Tone {
  const mark = pageMark(page);
  return typeof mark === "string" ? mark : toneOf(mark);
}

function toStep({ url, status, kind, delay, robots }: Hop): Step {
  const isBlocked = robots?.allowed === false && robots.reason === "rule";
  const tone = status === null || status >= 400 ? "bad" : kind ? "warn" : "good";
  const refresh = `refresh after ${delay} s, which counts as ${delay ? "temporary" : "permanent"}`;
  return {
    url: clip(url, 300),
    status: { tone, text: status === null ? (isBlocked ? "blocked" : "not fetched") : String(status) },
    detail: robots?.line ? `robots.txt ${deciderText(robots)}` : "",
    arrow:
      kind === "refresh" ? refresh : kind === "script" ? "by a script, which counts as permanent" : (kind ?? undefined),
  };
}

function directiveText({ directives }: PageResult): string | null {
  const rules = directives?.rules.map(({ name, value }) =>
    name === "none" ? '"none", which means noindex and nofollow' : clip(value === null ? name : `${name}: ${value}`),
  );
  return rules ? list(unique(rules), 12) || "no robots tag or header applies" : null;
}

function basisText({ rendering, basis, reason, findings }: PageResult): string | null {
  if (rendering?.ran && lacksContent({ findings })) return "the rendered page";
  if (rendering?.ran)
    return `the rendered page. A crawler that runs no scripts is left with ${Math.round(rendering.servedText * 100)}% of its text`;
  if (rendering) return `the served HTML. ${rendering.why ?? "Rendering was not asked for."}`;
  return reason === "unreachable" || reason === "blocked-by-robots" ? null : `the ${basis} response`;
}

export function refusedBlocks({ rendering }: PageResult): Block[] {
  const rows = table(
    ["Request", "Kind", "Why"],
    rendering?.ran ? rendering.refused : [],
    ({ url, type, outcome, detail }) => [code(clip(url)), type, `${outcome.replace("-", " ")}: ${detail}`],
    { most: 20 },
  );
  return section("Requests that were blocked or failed", rows);
}

export function pageBlocks(
  result: PageResult,
  mark: ReturnType<typeof pageMark> = decide(assessPage(result)),
  aside = "",
): Block[] {
  const { canonical, blockedResources, hops, finalUrl, url, rendering } = result;
  const wasFetched = hops.some(({ status }) => status !== null);
  const resources = table(
    ["Resource", "Kind", "Crawler", "Blocked by"],
    blockedResources,
    (each) => [code(clip(each.url)), each.kind, each.crawler, blockerText(each)],
    { most: 20 },
  );
  return [
    headline(
      mark,
      verdictText(result) +
        (rendering?.ran === false ? `. Its scripts were not run.${rendering.why ? ` ${rendering.why}` : ""}` : "") +
        aside,
    ),
    paragraph(result.summary),
    facts([
      ["URL", code(clip(url, 300))],
      ["Final URL", finalUrl !== url && finalUrl !== null && code(clip(finalUrl, 300))],
      ["Crawler", result.crawler],
      ["Basis", basisText(result)],
      [
        "Search Console",
        list(
          [result.state === "redirect" ? REDIRECTED : "", result.searchConsole ?? ""].filter(Boolean),
          2,
          "and, for the final page,",
        ),
      ],
      ["Next step", result.nextStep],
      ["Title", result.title],
      ["Directives", directiveText(result)],
      ["Canonical", canonical && code(`${clip(canonical.url, 300)} (${canonical.source})`)],
    ]),
    ...section("Chain", wasFetched ? [{ kind: "chain", steps: hops.map(toStep) }] : []),
    ...section("Findings", findingBlocks(result.findings)),
    ...section("Blocked resources", resources),
    ...refusedBlocks(result),
  ];
}

export const SHOWN_PAGES = 100;
/** Up to this many pages, given as URLs and not in a list, are shown in full. */
const SHOWN_IN_FULL = 3;

export function pageTable(results: readonly CheckedPage[], total = results.length, valueColumn?: string): Block[] {
  const hasMoves = results.some(({ url, finalUrl }) => finalUrl !== url);
  const toRow = (result: CheckedPage): Cell[] => [
    code(clip(result.url, 80)),
    ...(valueColumn ? [figure(result.value ?? 0)] : []),
    result.hops.flatMap(({ status }) => status ?? []).join(" → "),
    ...(hasMoves ? [code(result.finalUrl === result.url ? "" : clip(result.finalUrl ?? "", 80))] : []),
    marked(pageTone(result), verdictText(result) + (result.rendering?.ran === false ? " (scripts not run)" : "")),
    list(unique(result.findings.map(({ id }) => id)), 3),
  ];
  const columns = [
    "URL",
    ...(valueColumn ? [clip(valueColumn, 30)] : []),
    "Status",
    ...(hasMoves ? ["Final URL"] : []),
    "Verdict",
    "Findings",
  ];
  return table(columns, results, toRow, { most: SHOWN_PAGES, total });
}

export function byNameText(asked: number, pages: number, crawler = GOOGLEBOT.name): string {
  const which = `${figure(asked)} of the ${count(pages, "page")} ${asked > 1 ? "were" : "was"} also`;
  const unseen = asked < pages ? `, so a rule on that name${asked > 0 ? " for the others" : ""} would not be seen` : "";
  return `${asked > 0 ? which : "No page was"} asked for under ${crawler}'s name${unseen}`;
}

/** The start of a headline, and its caveat. It counts the sure ones of `indexable`, unless most are uncertain. */
export function indexableText(indexable: number, uncertain: number, all: string): [string, string | false] {
  const sure = indexable - uncertain;
  return uncertain > sure
    ? [`It is uncertain whether ${figure(uncertain)} of ${all} can be indexed`, sure > 0 && `${figure(sure)} more can.`]
    : [
        `${figure(sure)} of ${all} can be indexed`,
        uncertain > 0 && `It is uncertain whether ${figure(uncertain)} more can.`,
      ];
}

function pagesHeadline(summary: PageSummary & Outcome): Block[] {
  const { checked, indexable, redirecting, uncertain, crawler, scripts } = summary;
  // `uncertain` counts the redirects too.
  const [lead, doubt] = indexableText(indexable, redirecting > 0 ? 0 : uncertain, count(checked, "URL"));
  return outcomeBlocks(
    summary,
    `${lead} by ${crawler}${ignoredClause(summary)}.`,
    redirecting > 0 && `${count(redirecting, "redirects", "redirect")} to a page that can.`,
    redirecting > 0 && uncertain > 0 ? `For ${figure(uncertain)} that is uncertain.` : doubt,
    scriptsText(scripts),
  );
}

function pagesBlocks(summary: PageSummary & Outcome, shown: readonly CheckedPage[]): Block[] {
  if (!summary.list && summary.checked <= SHOWN_IN_FULL)
    return shown.flatMap((page) => pageBlocks(page, decide(assessPage(page, summary.failOn)), ignoredClause(summary)));
  const problems = shown
    .filter(({ finalState }) => finalState !== "indexable")
    .map(({ url, summary: why }) => `${clip(url)}: ${why}`);
  return [
    ...pagesHeadline(summary),
    facts([["By name", byNameText(summary.askedByName, summary.checked, summary.crawler)]]),
    ...pageTable(shown, summary.checked, summary.list?.valueColumn),
    ...section("Why not", bullets(problems)),
  ];
}

const TONE_ORDER: Tone[] = ["bad", "warn", "good"];

/** The worst first, and of those the most valuable. */
export function worstFirst<Page extends CheckedPage>(pages: readonly Page[]): Page[] {
  const ranked = pages.map((page) => ({ page, rank: TONE_ORDER.indexOf(pageTone(page)) }));
  return ranked.sort((a, b) => a.rank - b.rank || (b.page.value ?? 0) - (a.page.value ?? 0)).map(({ page }) => page);
}

export const PAGE_CSV: CsvFormat<CheckedPage | Skip> = {
  header:
    "url verdict final_url indexable reason status redirects search_console canonical title findings summary value blocked_resources basis uncertain state final_state final_status".split(
      " ",
    ),
  toValues(page) {
    if (isSkip(page)) {
      const cells: Record<string, string> = {
        url: page.text,
        verdict: "Skipped",
        reason: "skipped",
        summary: `Row ${page.row}: ${page.why}`,
      };
      return PAGE_CSV.header.map((name) => cells[name]);
    }
    const resources = page.findings
      .filter(({ id }) => id.startsWith("blocked-"))
      .flatMap(({ occurrences = [] }) => occurrences.map(({ url }) => url));
    return [
      page.url,
      verdictText(page),
      page.finalUrl,
      CAN_BE_INDEXED[page.state],
      page.reason,
      page.hops[0]?.status,
      page.hops.filter(({ kind }) => kind).length,
      page.state === "redirect" ? REDIRECTED : page.searchConsole,
      page.canonical?.url,
      page.title,
      unique(page.findings.map(({ id }) => id)).join(" "),
      page.summary,
      page.value,
      unique(resources).join(" "),
      page.basis,
      page.uncertain,
      page.state,
      page.finalState,
      page.status,
    ];
  },
};

export const PAGES: Presentation<PageSummary, CheckedPage | Skip> = {
  blocks: (summary, shown) => [
    ...pagesBlocks(summary, withoutSkips(shown)),
    ...listBlocks(summary.list),
    ...skippedBlocks(summary),
  ],
  keep: (rows) => worstFirst(withoutSkips(rows)).slice(0, SHOWN_PAGES),
  streams: "results",
  csv: PAGE_CSV,
  sideNotes: listAsides,
};
