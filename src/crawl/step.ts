// Asks a site for one URL as a crawler would, robots.txt first, and runs the page's scripts.

import type { Step } from "../checks/page/visit.ts";
import { hrefOf, normalPath, urlOf } from "../core/url.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { directivesOf } from "../page/directives.ts";
import { toPage, withDocument } from "../page/page.ts";
import { redirectOf } from "../page/redirect.ts";
import { combined } from "../page/rendered.ts";
import type { Site } from "../site/site.ts";
import { isToRender, type RenderPlan } from "./render-plan.ts";

/** For `again`, so that a snapshot does not have a page's file as a page. */
export const AS_RESOURCE = -2;

export interface StepOptions {
  /** Fetches the URL even if it is blocked, to see what the crawler will not. */
  fetchesBlocked?: boolean;
  /** Goes on from there too, if it redirects. */
  followsBlocked?: boolean;
  hasAddress?: boolean;
  render?: RenderPlan;
  userAgent?: string;
  again?: number;
}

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

export async function takeStep(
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
