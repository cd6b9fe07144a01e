import { type Hop, lacksContent, type PageFindingId, type PageResult } from "../checks/page/judge.ts";
import type { PageReason } from "../checks/page/verdict.ts";
import { unique } from "../core/collections.ts";
import { capitalise, clip, count, figure, list } from "../core/text.ts";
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
  paragraph,
  type Step,
  section,
  type Tone,
  table,
} from "./blocks.ts";
import type { CsvFormat } from "./csv.ts";
import { scriptsClause, scriptsMatter } from "./extent.ts";
import { findingBlocks, ignoredClause } from "./findings.ts";
import { listAsides, listBlocks, skippedBlocks, skippedClause } from "./list.ts";
import type { Presentation } from "./presentation.ts";
import { blockerText, deciderText } from "./verdict.ts";

const REASONS: Record<PageReason, [Tone, string]> = {
  ok: ["good", "can be indexed"],
  noindex: ["bad", "cannot be indexed: noindex"],
  "blocked-by-robots": ["bad", "is blocked by robots.txt"],
  canonicalised: ["warn", "points to another canonical"],
  "http-error": ["bad", "cannot be indexed: HTTP error"],
  "unsupported-type": ["bad", "cannot be indexed: its type"],
  blank: ["bad", "cannot be indexed: it renders blank"],
  "leaves-site": ["warn", "is outside this check"],
  "redirect-loop": ["bad", "cannot be indexed: redirect loop"],
  "too-many-redirects": ["bad", "cannot be indexed: too many redirects"],
  unreachable: ["warn", "could not be checked"],
};

const DOUBTS: Partial<Record<PageFindingId, string>> = {
  challenged: "a firewall challenged this tester",
  "differs-by-user-agent": "the crawler's name gets another answer",
  "script-error": "its scripts fail",
  "resource-too-large": "a script is past Google's size limit",
  "post-withheld": "we withheld a request of its scripts",
  "app-shell": "its content was not seen",
  "render-incomplete": "rendering did not finish",
  "soft-404": "it looks like a soft 404",
};

const REDIRECTED = "Page with redirect";

function doubtText({ id, cause }: PageResult["findings"][number]): string | undefined {
  return id === "render-incomplete" && cause === "failed" ? "a script was not loaded" : DOUBTS[id];
}

function flawIn(findings: PageResult["findings"]): string | false {
  if (findings.some(({ severity }) => severity === "error")) return "has errors";
  return findings.some(({ id }) => id === "resource-too-large") && "a file of it is past Google's size limit";
}

/** Where the URL asked about redirects, that comes first. */
export function pageOutcome({ reason, uncertain, redirected, finalUrl, findings }: PageResult): [Tone, string] {
  const flaw = reason === "ok" && flawIn(findings);
  const why = findings.flatMap((finding) => (finding.uncertain && doubtText(finding)) || [])[0] ?? "see the findings";
  const usual = reason === "ok" ? "can perhaps be indexed" : `${REASONS[reason][1]}, as seen from here`;
  const doubt = uncertain ? `${usual}: ${why}` : flaw && `can be indexed, but ${flaw}`;
  const [tone, words] = doubt ? (["warn", doubt] as const) : REASONS[reason];
  if (!redirected || !finalUrl) return [tone, capitalise(words.replace(/^is /, ""))];
  return [tone === "good" ? "warn" : tone, `${REDIRECTED}. The final page ${words}`];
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

export function pageBlocks(result: PageResult, aside = ""): Block[] {
  const [tone, words] = pageOutcome(result);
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
      tone,
      words +
        (rendering?.ran === false
          ? `. Its scripts were not run.${result.uncertain && rendering.why ? ` ${rendering.why}` : ""}`
          : "") +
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
          [result.redirected && finalUrl ? REDIRECTED : "", result.searchConsole ?? ""].filter(Boolean),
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
/** Up to this many typed pages are shown in full. */
const SHOWN_IN_FULL = 3;

export function pageTable(results: readonly CheckedPage[], total = results.length, valueColumn?: string): Block[] {
  const hasMoves = results.some(({ url, finalUrl }) => finalUrl !== url);
  const toRow = (result: CheckedPage): Cell[] => [
    code(clip(result.url, 80)),
    ...(valueColumn ? [figure(result.value ?? 0)] : []),
    result.hops.flatMap(({ status }) => status ?? []).join(" → "),
    ...(hasMoves ? [code(result.finalUrl === result.url ? "" : clip(result.finalUrl ?? "", 80))] : []),
    marked(...pageOutcome(result)),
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

function pagesHeadline(summary: PageSummary): Block {
  const { checked, indexable, redirecting, uncertain, unreachable, failed, skippedCount, crawler } = summary;
  const parts = [
    `${figure(indexable)} of ${count(checked, "URL")} can be indexed by ${crawler}.`,
    redirecting > 0 && `${count(redirecting, "redirects", "redirect")} to a page that can.`,
    uncertain > 0 && `For ${figure(uncertain)} that is uncertain.`,
    unreachable > 0 && `${figure(unreachable)} could not be checked.`,
  ];
  const tone =
    failed > unreachable
      ? "bad"
      : indexable < checked || uncertain + skippedCount > 0 || scriptsMatter(summary.scripts)
        ? "warn"
        : "good";
  return headline(
    tone,
    parts.filter(Boolean).join(" ") + scriptsClause(summary.scripts) + skippedClause(summary) + ignoredClause(summary),
  );
}

function pagesBlocks(summary: PageSummary, shown: readonly CheckedPage[]): Block[] {
  if (!summary.list && summary.checked <= SHOWN_IN_FULL)
    return shown.flatMap((page) => pageBlocks(page, ignoredClause(summary)));
  const problems = shown.filter(({ reason }) => reason !== "ok").map(({ url, summary: why }) => `${clip(url)}: ${why}`);
  return [
    pagesHeadline(summary),
    ...pageTable(shown, summary.checked, summary.list?.valueColumn),
    ...section("Why not", bullets(problems)),
  ];
}

const TONE_ORDER: Tone[] = ["bad", "warn", "good"];

/** The worst first, and of those the most valuable. */
export function worstFirst<Page extends CheckedPage>(pages: readonly Page[]): Page[] {
  const ranked = pages.map((page) => ({ page, rank: TONE_ORDER.indexOf(pageOutcome(page)[0]) }));
  return ranked.sort((a, b) => a.rank - b.rank || (b.page.value ?? 0) - (a.page.value ?? 0)).map(({ page }) => page);
}

export const PAGE_CSV: CsvFormat<CheckedPage | Skip> = {
  header:
    "url verdict final_url indexable reason status redirects search_console canonical title findings summary value blocked_resources basis uncertain".split(
      " ",
    ),
  toValues(page) {
    if (isSkip(page))
      return [
        page.text,
        "Skipped",
        "",
        "",
        "skipped",
        "",
        "",
        "",
        "",
        "",
        "",
        `Row ${page.row}: ${page.why}`,
        "",
        "",
        "",
        "",
      ];
    const resources = page.findings
      .filter(({ id }) => id.startsWith("blocked-"))
      .flatMap(({ occurrences = [] }) => occurrences.map(({ url }) => url));
    return [
      page.url,
      pageOutcome(page)[1],
      page.finalUrl,
      page.indexable,
      page.reason,
      page.status,
      page.hops.filter(({ kind }) => kind).length,
      page.redirected && page.finalUrl ? REDIRECTED : page.searchConsole,
      page.canonical?.url,
      page.title,
      unique(page.findings.map(({ id }) => id)).join(" "),
      page.summary,
      page.value,
      unique(resources).join(" "),
      page.basis,
      page.uncertain,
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
  asides: listAsides,
};
