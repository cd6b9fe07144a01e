// Asks a site for one URL as a crawler would: robots.txt first, at every hop.

import { differenceIn, lacksOurText } from "../checks/page/cloaking.ts";
import { contentOf } from "../checks/page/judge.ts";
import type { Probe, Step, Visit } from "../checks/page/visit.ts";
import { groupBy, unique } from "../core/collections.ts";
import { PAGE_LIMITS } from "../core/limits.ts";
import { addressOf, hrefOf, normalPath, urlOf } from "../core/url.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { userAgentOf } from "../crawlers/user-agent.ts";
import { isAction } from "../page/actions.ts";
import { directivesOf } from "../page/directives.ts";
import { isAttachment, isIndexedType, mediaTypeOf } from "../page/media-type.ts";
import { type Page, toPage, withDocument } from "../page/page.ts";
import { redirectOf } from "../page/redirect.ts";
import { canonicalOf } from "../page/relations.ts";
import { combined } from "../page/rendered.ts";
import { resourcesOf } from "../page/resources.ts";
import { followRedirects } from "../site/redirects.ts";
import type { Site } from "../site/site.ts";
import type { Web } from "../site/web.ts";
import { isToRender, type RenderPlan } from "./render-plan.ts";

export interface VisitOptions extends Pick<Visit, "crawler" | "now" | "isOneOfMany"> {
  /** Fetches the URL even if it is blocked, to see what the crawler will not. */
  fetchesBlocked: boolean;
  /** Goes on from there too, if it redirects. */
  followsBlocked?: boolean;
  /** The input is a single file, so a meta refresh cannot be followed. */
  isFile?: boolean;
  hasAddress?: boolean;
  render?: RenderPlan;
  /** The page is requested again with each of these crawlers' User-Agents. */
  askAs?: readonly Crawler[];
  /** Whether to skip the target of a redirect or a canonical. */
  leaves?(url: URL): boolean;
}

/** For `leaves`: matches action URLs that would carry credentials. With a `preview`, all requests go there. */
export function actionsOn(web: Web, preview?: URL): (url: URL) => boolean {
  return (url) => web.hasCredentials(preview ?? url) && isAction(url);
}

/** Numbers the requests that follow the probes. A crawl numbers its own rechecks from 1. */
export const AFTER_PROBES = -1;
const TEXT_REPEATS = [-11, -12, -13, -14];

type Chain = Pick<Visit, "steps" | "last" | "end">;

type StepOptions = Partial<Pick<VisitOptions, "fetchesBlocked" | "followsBlocked" | "hasAddress" | "render">> & {
  userAgent?: string;
  again?: number;
};

async function withScripts(
  site: Site,
  step: Step & { kind: "page" },
  crawler: Crawler,
  plan: RenderPlan,
): Promise<Step> {
  const { url, page: served } = step;
  if (!served.document || served.status !== 200 || !isToRender(served.document, plan, crawler)) return step;
  const facts = await site.render(url, { ...plan, crawler });
  const scripts = { served, facts };
  // Google may not render a page that is served as noindex, so scripts cannot change the verdict.
  const isNoindex = directivesOf(served, crawler, 0).noindex;
  if (facts.kind === "failed" && !isNoindex)
    return { url, robots: step.robots, kind: "failed", at: facts.at, failure: facts };
  if (facts.kind !== "rendered") return { ...step, scripts };
  if (facts.movedTo && !isNoindex)
    return { ...step, scripts, kind: "redirect", redirect: { kind: "script", target: urlOf(facts.movedTo) } };
  const document = facts.document ? combined(served.document, facts.document) : served.document;
  const page = withDocument(served, document);
  // A script may add a refresh, which the browser times by its real clock and so may not have followed yet.
  const redirect = !isNoindex && redirectOf(page);
  return redirect ? { ...step, scripts, kind: "redirect", redirect } : { ...step, scripts, page };
}

async function takeStep(
  site: Site,
  url: URL,
  crawler: Crawler,
  { fetchesBlocked, followsBlocked, hasAddress = true, render, userAgent, again }: StepOptions = {},
): Promise<Step> {
  const rules = hasAddress ? await site.rules(url.origin) : null;
  const robots = rules && { rules, verdict: rules.check(crawler, normalPath(url)) };
  if (rules?.facts.kind === "failed")
    return { url, robots, kind: "failed", at: rules.source.name, failure: rules.facts };
  if (robots?.verdict.allowed === false) {
    const facts = fetchesBlocked && robots.verdict.reason === "rule" ? await site.page(url) : null;
    const behind = facts?.kind === "answered" ? toPage(url, facts) : null;
    const redirect = followsBlocked && behind && redirectOf(behind);
    return redirect
      ? { url, robots, kind: "redirect", page: behind, redirect }
      : { url, robots, kind: "blocked", behind };
  }
  const facts = await (again ? site.pageAgain(url, again, userAgent) : site.page(url, userAgent));
  if (facts.kind === "unknown") return { url, robots, kind: "unknown", byHost: facts.byHost };
  if (facts.kind === "failed") return { url, robots, kind: "failed", at: hrefOf(url), failure: facts };
  const page = toPage(url, facts);
  const redirect = redirectOf(page);
  if (redirect) return { url, robots, kind: "redirect", page, redirect };
  const step = { url, robots, kind: "page", page } as const;
  return render ? withScripts(site, step, crawler, render) : step;
}

/** Whether a browser would save it, and go on showing the page that asked for it. */
function isDownload(step: Step): boolean {
  if (step.kind !== "page" || step.page.status !== 200 || step.page.document || step.page.looksLikeHtml) return false;
  const type = mediaTypeOf(step.page);
  const isShown = isIndexedType(type) || /json|script|css/.test(type);
  return isAttachment(step.page) || !isShown;
}

/** Whether the page is shown before it sends the browser on. */
function isLeftLater(step: Step): boolean {
  return (
    step.kind === "redirect" &&
    (step.redirect.kind === "script" || (step.redirect.kind === "refresh" && step.redirect.delay > 0))
  );
}

/** The chain up to the page that a download leaves on the screen, if it ends in one. */
function beforeDownload({ steps, last, end }: Chain): Chain | undefined {
  const shown = end === "arrived" && isDownload(last) ? steps.findLast(isLeftLater) : undefined;
  if (shown?.kind !== "redirect") return undefined;
  const { url, robots, page, scripts } = shown;
  const facts = { kind: "unrendered", why: "One of them starts a download, which ends the render." } as const;
  const stays: Step = { url, robots, kind: "page", page, scripts: scripts && { served: page, facts } };
  return { steps: steps.toSpliced(steps.indexOf(shown), Infinity, stays) as Chain["steps"], last: stays, end };
}

async function follow(site: Site, start: URL, options: VisitOptions): Promise<Chain> {
  const { crawler, render, leaves, isFile } = options;
  const chain = await followRedirects(start, {
    limit: PAGE_LIMITS.redirects,
    ask: async (url, isFirst): Promise<Step> =>
      !isFirst && leaves?.(url)
        ? { url, robots: null, kind: "unknown", isAction: true }
        : takeStep(site, url, crawler, isFirst ? options : { render }),
    targetOf: (step) => (step.kind === "redirect" ? step.redirect.target : null),
  });
  const [first] = chain.steps;
  return isFile && chain.last !== first && chain.last.kind === "unknown"
    ? { steps: [first], last: first, end: "not-followed" }
    : (beforeDownload(chain) ?? chain);
}

async function resourcesByOrigin(site: Site, page: Page): Promise<Visit["resources"]> {
  const byOrigin = groupBy(resourcesOf(page), ({ url }) => url.origin);
  const withRules = unique([page.url.origin, ...byOrigin.keys()]).map(async (origin, at) => {
    const rules = at < PAGE_LIMITS.resourceOrigins ? await site.rules(origin) : null;
    return { origin, rules: rules?.source.failure ? null : rules, resources: byOrigin.get(origin) ?? [] };
  });
  return Promise.all(withRules);
}

/** One dropped connection or server error is no refusal of the name, so it is asked for again. */
async function probe(site: Site, ours: Step, crawler: Crawler, userAgent: string): Promise<Step> {
  const fails = (step: Step): boolean =>
    step.kind === "failed" ? step.failure.code === "unreachable" : "page" in step && step.page.status >= 500;
  const theirs = await takeStep(site, ours.url, crawler, { userAgent });
  if (!fails(theirs) || fails(ours)) return theirs;
  const again = await takeStep(site, ours.url, crawler, { userAgent, again: AFTER_PROBES });
  return again.kind === "unknown" ? theirs : again;
}

/** A page may show another text on each visit, so each name must get its own text several times in a row. */
async function hasOtherText(site: Site, { ours, theirs }: Probe, userAgent: string): Promise<boolean> {
  if (ours.kind !== "page" || theirs.kind !== "page") return false;
  const served = ours.scripts?.served ?? ours.page;
  if (differenceIn(served, theirs.page) || !lacksOurText(served, theirs.page)) return false;
  for (const name of [undefined, userAgent])
    for (const again of TEXT_REPEATS) {
      const facts = await site.pageAgain(ours.url, again, name);
      if (facts.kind !== "answered" || lacksOurText(served, toPage(ours.url, facts)) !== Boolean(name)) return false;
    }
  return true;
}

/** Requests the chain's first URL, and its last if different, with each crawler's User-Agent. Text is compared for the first. */
async function probesOf(
  site: Site,
  { steps: [first], last }: Pick<Visit, "steps" | "last">,
  crawlers: readonly Crawler[],
): Promise<Probe[]> {
  const asked = unique([first, last]).filter(
    (step) =>
      "page" in step || (step.kind === "failed" && step.at === hrefOf(step.url) && step.failure.code === "challenged"),
  );
  const probes = crawlers.flatMap((crawler) => {
    const userAgent = userAgentOf(crawler);
    return userAgent
      ? asked.map(async (ours) => {
          const both = { crawler, ours, theirs: await probe(site, ours, crawler, userAgent) };
          return { ...both, hasOtherText: crawler === crawlers[0] && (await hasOtherText(site, both, userAgent)) };
        })
      : [];
  });
  const all = await Promise.all(probes);
  const statusOf = (step: Step): number | null => ("page" in step ? step.page.status : null);
  const differing = all.filter(({ ours, theirs }) => theirs.kind !== "blocked" && statusOf(ours) !== statusOf(theirs));
  // The site may have begun to fail for everyone since we first asked.
  const hasChanged = async (ours: Step): Promise<boolean> => {
    const again = await site.pageAgain(ours.url, AFTER_PROBES);
    return again.kind !== "unknown" && (again.kind === "answered" ? again.status : null) !== statusOf(ours);
  };
  const changed = await Promise.all(unique(differing.map(({ ours }) => ours)).map(hasChanged));
  return changed.includes(true) ? [] : all;
}

export async function visit(site: Site, url: URL, options: VisitOptions): Promise<Visit> {
  const { crawler, now, isOneOfMany, hasAddress = true } = options;
  const chain = await follow(site, url, options);
  const page = contentOf(chain);
  const canonical = page && hasAddress && chain.last.kind !== "blocked" ? canonicalOf(page)?.url : undefined;
  const [resources, canonicalTarget, probes] = await Promise.all([
    page && chain.last.kind !== "blocked" ? resourcesByOrigin(site, page) : [],
    page && canonical && canonical !== addressOf(page.url) && !options.leaves?.(urlOf(canonical))
      ? takeStep(site, urlOf(canonical), crawler)
      : null,
    options.askAs ? probesOf(site, chain, options.askAs) : [],
  ]);
  return { crawler, now, isOneOfMany, hasAddress, ...chain, resources, canonicalTarget, probes };
}
