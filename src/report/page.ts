import { unique } from "../core/collections.ts";
import { capitalise, clip, count, figure, list } from "../core/text.ts";
import type { Hop, PageReason, PageResult } from "../jobs/page/result.ts";
import { isSkip, type Skip } from "../jobs/skips.ts";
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
import { findingBlocks } from "./findings.ts";
import { blockerText, deciderText } from "./verdict.ts";

const REASONS: Record<PageReason, [Tone, string]> = {
  ok: ["good", "can be indexed"],
  noindex: ["bad", "cannot be indexed: noindex"],
  "blocked-by-robots": ["bad", "is blocked by robots.txt"],
  canonicalised: ["warn", "points to another canonical"],
  "http-error": ["bad", "cannot be indexed: HTTP error"],
  "redirect-loop": ["bad", "cannot be indexed: redirect loop"],
  "too-many-redirects": ["bad", "cannot be indexed: too many redirects"],
  unreachable: ["warn", "could not be checked"],
};

const REDIRECTED = "Page with redirect";

/** Where the URL asked about redirects, that comes first. */
export function pageOutcome({ reason, uncertain, redirected, finalUrl }: PageResult): [Tone, string] {
  const [tone, words] = uncertain ? (["warn", "can perhaps be indexed: see the findings"] as const) : REASONS[reason];
  if (!redirected || !finalUrl) return [tone, capitalise(words.replace(/^is /, ""))];
  return [tone === "good" ? "warn" : tone, `${REDIRECTED}. The final page ${words}`];
}

function toStep({ url, status, kind, delay, ms, robots }: Hop): Step {
  const isBlocked = robots?.allowed === false && robots.reason === "rule";
  const tone = status === null || status >= 400 ? "bad" : kind ? "warn" : "good";
  const detail = [ms !== null && `${figure(ms)} ms`, robots?.line && `robots.txt ${deciderText(robots)}`];
  const refresh = `refresh after ${delay} s, which counts as ${delay ? "temporary" : "permanent"}`;
  return {
    url: clip(url, 300),
    status: { tone, text: status === null ? (isBlocked ? "blocked" : "not fetched") : String(status) },
    detail: detail.filter(Boolean).join(" · "),
    arrow: kind === "refresh" ? refresh : (kind ?? undefined),
  };
}

function directiveText({ directives }: PageResult): string | null {
  return (
    directives &&
    (list(
      directives.rules.map(({ name, value }) => clip(value === null ? name : `${name}: ${value}`)),
      12,
    ) ||
      "none")
  );
}

export function pageBlocks(result: PageResult): Block[] {
  const [tone, words] = pageOutcome(result);
  const { canonical, blockedResources, hops, finalUrl, url } = result;
  const wasFetched = hops.some(({ status }) => status !== null);
  const resources = table(
    ["Resource", "Kind", "Crawler", "Blocked by"],
    blockedResources,
    (each) => [code(clip(each.url)), each.kind, each.crawler, blockerText(each)],
    { most: 20 },
  );
  return [
    headline(tone, words),
    paragraph(result.summary),
    facts([
      ["URL", code(clip(url, 300))],
      ["Final URL", finalUrl !== url && finalUrl !== null && code(clip(finalUrl, 300))],
      ["Crawler", result.crawler],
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
  ];
}

export function pageTable(results: readonly PageResult[], total = results.length): Block[] {
  const toRow = (result: PageResult): Cell[] => [
    code(clip(result.url, 80)),
    marked(...pageOutcome(result)),
    list(unique(result.findings.map(({ id }) => id)), 3),
  ];
  return table(["URL", "Verdict", "Findings"], results, toRow, { most: SHOWN_PAGES, total });
}

export const SHOWN_PAGES = 100;

/** `shown` has the pages that cannot be indexed first. */
export function pagesBlocks(shown: readonly PageResult[], { total, ok }: { total: number; ok: number }): Block[] {
  const problems = shown.filter(({ reason }) => reason !== "ok").map(({ url, summary }) => `${clip(url)}: ${summary}`);
  return [
    headline(
      ok === total ? "good" : "bad",
      `${figure(ok)} of ${count(total, "URL")} ${ok === 1 ? "leads" : "lead"} to a page that can be indexed.`,
    ),
    ...pageTable(shown, total),
    ...section("Why not", bullets(problems)),
  ];
}

export const PAGE_CSV: CsvFormat<PageResult | Skip> = {
  header: [
    "url",
    "verdict",
    "final_url",
    "indexable",
    "reason",
    "status",
    "redirects",
    "search_console",
    "canonical",
    "title",
    "findings",
    "summary",
  ],
  toValues(result) {
    if (isSkip(result))
      return [result.text, "Skipped", "", "", "skipped", "", "", "", "", "", "", `Row ${result.row}: ${result.why}`];
    const {
      url,
      finalUrl,
      indexable,
      reason,
      status,
      hops,
      searchConsole,
      canonical,
      title,
      findings,
      summary,
      redirected,
    } = result;
    const ids = [...new Set(findings.map(({ id }) => id))].join(" ");
    const name = redirected && finalUrl ? REDIRECTED : searchConsole;
    return [
      url,
      pageOutcome(result)[1],
      finalUrl,
      indexable,
      reason,
      status,
      hops.filter(({ kind }) => kind).length,
      name,
      canonical?.url,
      title,
      ids,
      summary,
    ];
  },
};
