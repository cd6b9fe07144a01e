// Can this page be indexed?

import pMap from "p-map";
import { groupBy, uniqueBy } from "../../core/collections.ts";
import { type Fetcher, isSuccess, type Progress } from "../../core/fetcher.ts";
import { bySeverity } from "../../core/finding.ts";
import { PAGE_LIMITS } from "../../core/limits.ts";
import { count, figure } from "../../core/text.ts";
import { addressOf } from "../../core/url.ts";
import { basicFindings, titleOf } from "../../page/basics.ts";
import { readCanonical } from "../../page/canonical.ts";
import { readDirectives } from "../../page/directives.ts";
import { hreflangFindings } from "../../page/hreflang.ts";
import { finding, type Page, type PageFinding, uncertainty } from "../../page/page.ts";
import { checkResources } from "./blocked-resources.ts";
import { canonicalTargetFindings } from "./canonical-target.ts";
import { type Chain, followChain } from "./chain.ts";
import type { PageContext } from "./context.ts";
import type { PageReason, PageResult, PageVerdict } from "./result.ts";
import { canonicalised, httpError, noindex, OK, unreachable } from "./verdicts.ts";

type Evidence = Pick<PageResult, "title" | "canonical" | "directives" | "blockedResources" | "findings">;

const NO_EVIDENCE: Evidence = { title: null, canonical: null, directives: null, blockedResources: [], findings: [] };
const FINDINGS_PER_ID = 10;

const INDEXABLE: Record<PageReason, boolean | null> = {
  ok: true,
  noindex: false,
  "http-error": false,
  "redirect-loop": false,
  "too-many-redirects": false,
  "blocked-by-robots": null,
  canonicalised: null,
  unreachable: null,
};

async function judgePage(
  context: PageContext,
  page: Page,
  urlKnown: boolean,
): Promise<Evidence & { verdict: PageVerdict }> {
  if (!isSuccess(page.status) || page.status === 204) return { ...NO_EVIDENCE, verdict: httpError(page.status) };
  const { directives, findings: directiveFindings } = readDirectives(page, context.crawler, context.now);
  const { canonical, findings: canonicalFindings } = readCanonical(page);
  const elsewhere = urlKnown && canonical?.url !== addressOf(page.url) ? canonical : null;
  const [resources, targetFindings] = await Promise.all([
    checkResources(context, page),
    elsewhere ? canonicalTargetFindings(context, elsewhere) : [],
  ]);
  const hreflang = [...hreflangFindings(page)].filter(({ id }) => urlKnown || id !== "hreflang-no-self");
  const findings = [
    directiveFindings,
    canonicalFindings,
    targetFindings,
    resources.findings,
    hreflang,
    [...basicFindings(page)],
  ].flat();

  if (context.crawler.controlOnly) {
    const message = `${context.crawler.name} fetches and indexes nothing: it only controls how content is used.`;
    findings.push(
      finding("control-only-crawler", "warning", null, message, "Ask about a search crawler, such as Googlebot."),
    );
  }
  if (page.status !== 200)
    findings.push(uncertainty("unusual-status", null, `The server answered ${page.status}, not 200.`, "Answer 200."));
  if (directives.noindex && elsewhere) {
    findings.push(
      finding(
        "noindex-with-canonical",
        "warning",
        elsewhere.line,
        "The page is noindex and also names another canonical. The two say different things.",
        "Keep one.",
      ),
    );
  }
  const limit = page.document?.stoppedAt;
  const unread =
    limit &&
    unreachable(
      `The HTML is past this checker's limit of ${limit}, so the rest of it was not read.`,
      "Look for tags that are never closed.",
    );
  if (unread) findings.push(finding("html-too-complex", "error", null, unread.summary));
  const verdict = directives.noindex
    ? noindex(directives.noindex)
    : unread || (elsewhere ? canonicalised(elsewhere.url) : OK);
  return {
    verdict,
    title: titleOf(page.document),
    canonical,
    directives,
    blockedResources: resources.blocked,
    findings,
  };
}

function tidy(findings: PageFinding[]): PageFinding[] {
  const distinct = uniqueBy(findings, ({ message }) => message);
  return [...groupBy(distinct, ({ id }) => id).values()]
    .flatMap((same) => same.slice(0, FINDINGS_PER_ID))
    .sort(bySeverity);
}

export async function toResult(context: PageContext, chain: Chain, { urlKnown = true } = {}): Promise<PageResult> {
  const { verdict, ...evidence } =
    "page" in chain ? await judgePage(context, chain.page, urlKnown) : { ...NO_EVIDENCE, verdict: chain.verdict };
  const { hops } = chain;
  const last = hops.at(-1);
  const findings = tidy([...chain.findings, ...evidence.findings]);
  const indexable = INDEXABLE[verdict.reason];
  const result = {
    url: hops[0]?.url ?? "",
    finalUrl: last && !last.kind ? last.url : null,
    crawler: context.crawler.name,
    indexable,
    ...verdict,
    redirected: hops.some(({ kind }) => kind),
    uncertain: indexable === true && findings.some(({ uncertain }) => uncertain),
    status: last?.status ?? null,
    hops,
    ...evidence,
    findings,
  };
  // A copy, as its strings are slices that would keep the whole page in memory.
  return structuredClone(result);
}

export async function checkPage(context: PageContext, fetcher: Fetcher, url: URL): Promise<PageResult> {
  return toResult(context, await followChain(context, fetcher, url));
}

/** Checks a few at a time, and gives the results in the order of the URLs. */
export function checkPages(
  context: PageContext,
  fetcher: Fetcher,
  urls: readonly URL[],
  progress?: Progress,
): Promise<PageResult[]> {
  let done = 0;
  const checkOne = async (url: URL): Promise<PageResult> => {
    const result = await checkPage(context, fetcher, url);
    progress?.(`Checked ${figure(++done)} of ${count(urls.length, "page")}`);
    return result;
  };
  return pMap(urls, checkOne, { concurrency: PAGE_LIMITS.concurrency });
}
