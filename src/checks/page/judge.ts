import { extended } from "../../core/collections.ts";
import { isSuccess } from "../../core/fetcher.ts";
import type { Finding } from "../../core/finding.ts";
import { placeName, type RulePlace } from "../../core/hosts.ts";
import { addressOf, hrefOf } from "../../core/url.ts";
import { type Directives, directivesOf } from "../../page/directives.ts";
import type { Page } from "../../page/page.ts";
import type { Redirect } from "../../page/redirect.ts";
import { type Canonical, canonicalOf } from "../../page/relations.ts";
import type { Verdict } from "../../robots/robots.ts";
import { FindingLog } from "../log.ts";
import { CANONICAL_RULES } from "./canonical.ts";
import { CHAIN_RULES } from "./chain.ts";
import { CONTENT_RULES } from "./content.ts";
import { DIRECTIVE_RULES } from "./directives.ts";
import { isExclusionInDoubt, renderedIn } from "./harm.ts";
import { HREFLANG_RULES } from "./hreflang.ts";
import { PROBE_RULES } from "./probes.ts";
import { type BlockedResource, blockedResourcesOf, RESOURCE_RULES } from "./resources.ts";
import { DOWNLOAD_RULES, RESPONSE_RULES } from "./response.ts";
import { SCRIPT_FAILURE_RULES } from "./script-failures.ts";
import { type Rendering, renderingOf, SCRIPT_RULES } from "./scripts.ts";
import { STAND_IN_RULES, soft404Sign } from "./stand-ins.ts";
import { type States, statesOf } from "./state.ts";
import { type PageVerdict, softNotFound, verdictOf } from "./verdict.ts";
import { hostFactsAt, type PageVisit, type Step, statusOf, type Visit } from "./visit.ts";

/** The rules about each header, which a folder's host may have set. */
const BY_HEADER = [
  ["x-robots-tag", DIRECTIVE_RULES],
  ["link", [...CANONICAL_RULES, ...HREFLANG_RULES]],
  ["content-type", RESPONSE_RULES],
  ["content-disposition", DOWNLOAD_RULES],
] as const;

const VISIT_RULES = [...PROBE_RULES, ...SCRIPT_FAILURE_RULES, ...SCRIPT_RULES];

export const PAGE_RULES = [
  ...CHAIN_RULES,
  ...VISIT_RULES,
  ...DIRECTIVE_RULES,
  ...CANONICAL_RULES,
  ...HREFLANG_RULES,
  ...RESPONSE_RULES,
  ...DOWNLOAD_RULES,
  ...RESOURCE_RULES,
  ...STAND_IN_RULES,
  ...CONTENT_RULES,
];

export type PageFindingId = (typeof PAGE_RULES)[number]["id"];

/** One URL of the chain. The last has no `kind`, unless the chain was given up. */
export interface Hop {
  url: string;
  /** Null where it was not fetched, or gave no answer. */
  status: number | null;
  kind: Redirect["kind"] | null;
  /** Seconds, for a refresh. */
  delay?: number;
  /** The part of its target that a redirect names, with the "#". */
  fragment?: string;
  /** The verdict of this URL's own robots.txt; null where that file is unknown. */
  robots: Verdict | null;
  /** In a folder, the host's rule that gave this answer, and how another host would differ. */
  rule?: RulePlace;
  doubt?: string;
}

/** `reason` and the other parts of the verdict describe `finalUrl`. */
export interface PageResult extends States, PageVerdict {
  url: string;
  /** The last page, or the first blocked URL. Null for a loop or an over-long chain. */
  finalUrl: string | null;
  crawler: string;
  redirected: boolean;
  /** Some finding puts the verdict in doubt. */
  uncertain: boolean;
  /** Whether the verdict is about the page after its scripts ran. */
  basis: "served" | "rendered";
  /** Null for a page with no script that was not rendered. */
  rendering: Rendering | null;
  status: number | null;
  title: string | null;
  hops: Hop[];
  /** In a folder, the host's rule that decides the state. */
  rule?: RulePlace;
  canonical: Canonical | null;
  directives: Directives | null;
  /** At most `LISTED_RESOURCES`. The findings count them all. */
  blockedResources: BlockedResource[];
  findings: Finding<PageFindingId>[];
}

const LISTED_RESOURCES = 200;
/** These findings put any verdict in doubt. Other uncertain findings affect only an "ok" verdict. */
const DOUBTS_ANY_VERDICT: PageFindingId[] = ["challenged", "differs-by-user-agent"];

/** The `not-checked` finding, which is present if we chose not to request the page. */
export function notAsked({ findings }: Pick<PageResult, "findings">): Finding | undefined {
  return findings.find(({ id }) => id === "not-checked");
}

/** True too for the last hop, which is no redirect. */
export function isPermanentHop({ kind, delay }: Hop): boolean {
  return kind !== "temporary" && !delay;
}

/** The page to judge at the end of a chain, if there is one. A 204 has nothing to index. */
export function contentOf({ last, end }: Pick<Visit, "last" | "end">): Page | null {
  const page = last.kind === "blocked" ? last.behind : "page" in last ? last.page : null;
  return page && end !== "loop" && end !== "too-long" && isSuccess(page.status) && page.status !== 204 ? page : null;
}

function pageVisitOf(visit: Visit): PageVisit | null {
  const page = contentOf(visit);
  if (!page) return null;
  const canonical = canonicalOf(page);
  const elsewhere = visit.hasAddress && canonical?.url !== addressOf(page.url) ? canonical : null;
  return extended(visit, { page, directives: directivesOf(page, visit.crawler, visit.now), canonical, elsewhere });
}

function toHop(step: Step): Hop {
  const redirect = step.kind === "redirect" ? step.redirect : null;
  const byHost = hostFactsAt(step);
  const rule = (redirect?.kind === "refresh" && byHost?.headerRules?.refresh) || byHost?.rule;
  return {
    url: hrefOf(step.url),
    status: statusOf(step),
    kind: redirect?.kind ?? null,
    ...(redirect?.kind === "refresh" && { delay: redirect.delay }),
    ...(redirect?.target.hash && { fragment: redirect.target.hash }),
    robots: step.robots?.verdict ?? null,
    ...(rule && { rule }),
    ...(byHost?.doubt && { doubt: byHost.doubt }),
  };
}

/** Drops `count` and `occurrences` from a finding whose only occurrence is the page itself. */
function withoutLoneOccurrence(url: string): (finding: Finding<PageFindingId>) => Finding<PageFindingId> {
  return ({ count, occurrences, ...finding }) => {
    const [first] = occurrences ?? [];
    const placed = first?.file ? { ...finding, file: first.file } : finding;
    return count === 1 && first?.url === url ? placed : { ...placed, count, occurrences };
  };
}

/** Why rendering was tried but gave no page; undefined otherwise. */
function renderFailureOf({ last }: Visit): string | undefined {
  const facts = last.kind === "page" ? last.scripts?.facts : undefined;
  if (facts?.kind === "rendered") return facts.document ? undefined : "They never let the browser finish.";
  return facts?.kind === "unrendered" && facts.failed ? facts.why : undefined;
}

const IN_DOUBT = "No tag or header that was seen keeps the page out of the index, but a finding puts that in doubt.";

/** For a page that something beyond its own response puts in doubt. */
export function asUncertain<Result extends PageResult>(page: Result): Result {
  const isSound = page.finalState === "indexable" && !page.uncertain;
  return { ...page, uncertain: true, ...(isSound && { summary: IN_DOUBT }) };
}

/** Adjusts an "ok" verdict for a soft 404, a failed render or an uncertain finding. */
function adjustedVerdict(
  verdict: PageVerdict,
  soft404: PageVerdict | undefined,
  renderFailure: string | undefined,
  isUncertain: boolean,
): PageVerdict {
  if (soft404) return soft404;
  if (renderFailure)
    return {
      ...verdict,
      summary: `Its scripts could not be run, so what they make of it is not known. ${renderFailure}`,
    };
  return isUncertain ? { ...verdict, summary: IN_DOUBT } : verdict;
}

/** The host's rule for the header that gives the page its verdict. */
function headerRuleFor(
  reason: PageVerdict["reason"],
  { page, directives, canonical }: PageVisit,
): RulePlace | undefined {
  const rules = page.byHost?.headerRules;
  if (reason === "noindex")
    return directives.noindexes.some(({ line }) => line === null) ? rules?.["x-robots-tag"] : undefined;
  if (reason === "canonicalised") return canonical?.source === "header" ? rules?.link : undefined;
  return reason === "unsupported-type" || page.looksLikeHtml ? rules?.["content-type"] : undefined;
}

export function judgeVisit(visit: Visit): PageResult {
  const pageVisit = pageVisitOf(visit);
  const document = pageVisit?.page.document;
  const blockedResources = blockedResourcesOf(visit);
  const place = { url: hrefOf(visit.last.url) };
  const log = new FindingLog<PageFindingId>();
  const hops = visit.steps.map(toHop);
  const byHost = pageVisit?.page.byHost;
  const chainRule = (hops.find(({ kind, rule }) => rule && kind === "temporary") ?? hops.find(({ rule }) => rule))
    ?.rule;
  log.run(CHAIN_RULES, visit, { ...place, rule: chainRule });
  log.run(VISIT_RULES, visit, place);
  if (pageVisit)
    for (const [header, rules] of BY_HEADER)
      log.run<PageVisit>(rules, pageVisit, { ...place, rule: byHost?.headerRules?.[header] });
  // Among many pages, how one that is noindex renders is of no concern.
  if (!(visit.isOneOfMany && pageVisit?.directives.noindex))
    log.run(RESOURCE_RULES, extended(visit, { blockedResources }), place);
  if (pageVisit && !document?.stoppedAt)
    log.run(STAND_IN_RULES, pageVisit, { ...place, rule: byHost?.isFallback && chainRule });
  if (pageVisit && document && !document.stoppedAt) log.run(CONTENT_RULES, extended(pageVisit, { document }), place);

  const findings = log.findings.map(withoutLoneOccurrence(place.url));
  const verdict = verdictOf(visit, pageVisit);
  const { reason } = verdict;
  const rendering = renderingOf(visit);
  const uncertain =
    findings.some(({ id, uncertain: doubts }) => doubts && (reason === "ok" || DOUBTS_ANY_VERDICT.includes(id))) ||
    renderedIn(visit).some((rendered) => isExclusionInDoubt(rendered, visit));
  const [missing, renderFailure] = [pageVisit ? soft404Sign(pageVisit) : undefined, renderFailureOf(visit)];
  const redirected = visit.steps[0].kind === "redirect";
  const soft404 = pageVisit && missing ? softNotFound(missing, pageVisit.page.status) : undefined;
  const final = reason === "ok" ? adjustedVerdict(verdict, soft404, renderFailure, uncertain) : verdict;
  const rule = (pageVisit && headerRuleFor(reason, pageVisit)) || chainRule;
  return {
    url: hrefOf(visit.steps[0].url),
    finalUrl: visit.end === "loop" || visit.end === "too-long" ? null : place.url,
    crawler: visit.crawler.name,
    ...statesOf({
      reason,
      redirected,
      looksMissing: missing !== undefined,
      hasFailedRender: renderFailure !== undefined,
    }),
    ...final,
    ...(rule && { rule, summary: `${final.summary} The host's rule is on ${placeName(rule)}.` }),
    redirected,
    uncertain,
    basis:
      rendering?.ran || visit.steps.some((step) => step.kind === "redirect" && step.scripts) ? "rendered" : "served",
    rendering,
    status: hops.at(-1)?.status ?? null,
    title: document?.titles[0]?.text || null,
    hops,
    canonical: pageVisit?.canonical ?? null,
    directives: pageVisit?.directives ?? null,
    blockedResources: blockedResources.slice(0, LISTED_RESOURCES),
    findings,
  };
}
