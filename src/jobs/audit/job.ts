// What keeps this site out of search?

import * as z from "zod/mini";
import { isUnseen } from "../../checks/page/assess.ts";
import { asUncertain } from "../../checks/page/judge.ts";
import { type GraphPage, lacksOwnHome } from "../../checks/site/graph.ts";
import { isHoldingPage } from "../../checks/site/placeholders.ts";
import { countUnseen } from "../../checks/site/resources.ts";
import { compareVariant, type Variant, variantsOf } from "../../checks/site/variants.ts";
import { type Waste, wasteIn } from "../../checks/site/waste.ts";
import { hasFailed } from "../../compare/outage.ts";
import type { Omission } from "../../core/outcome.ts";
import { untilStopped } from "../../core/stop.ts";
import { capitalise, count, figure } from "../../core/text.ts";
import { urlOf } from "../../core/url.ts";
import { checkMore, crawl } from "../../crawl/crawl.ts";
import { type Extent, extentText } from "../../crawl/extent.ts";
import { type CrawlPlan, planCrawl } from "../../crawl/plan.ts";
import { addToTally, NO_RENDERING, type RenderTally, scriptsMatter } from "../../crawl/render-plan.ts";
import { type CrawlResult, redirectedIn } from "../../crawl/result.ts";
import { openSource, type SiteSource } from "../../crawl/source.ts";
import { ruleLines } from "../../generate/closing.ts";
import { type HostSummary, hostCaveats, hostSummary } from "../../hosts/served.ts";
import type { LintFinding } from "../../lint/lint.ts";
import { NOT_PROVED_ID } from "../../lint/problems.ts";
import type { Env } from "../../site/env.ts";
import type { SourceInfo } from "../../site/source.ts";
import type { AccessReport } from "../crawlers.ts";
import { firstUrls } from "../first-urls.ts";
import { callback, crawlInput, listSource, robotsSource, siteInput } from "../input.ts";
import { defineJob } from "../job.ts";
import { type SitemapsChecked, sitemapsChecked } from "../sitemap/check.ts";
import { knownRobots } from "../sources.ts";
import { type FilteredFindings, threshold, withoutIgnored } from "../threshold.ts";
import { AUDIT_RULES, type AuditFinding, auditFindings, robotsChecks } from "./findings.ts";
import { type SiteSummary, summaryOfSite } from "./summary.ts";

export interface SitePage extends GraphPage {
  /** Ids of the site-wide findings that include this page. */
  siteFindings: string[];
}

export interface Audit extends AccessReport, FilteredFindings<AuditFinding>, Extent, SiteSummary {
  /** The address that the site was judged as, or else the folder's name. */
  site: string;
  target: Pick<SiteSource, "kind" | "name">;
  /** Null unless the target is a folder whose host is known. */
  host: HostSummary | null;
  /** When the site was crawled, in ISO 8601. */
  date: string;
  robots: SourceInfo;
  lint: LintFinding[];
  variants: Variant[];
  /** Null where the site has no sitemap. */
  sitemaps: SitemapsChecked | null;
  /** The home page first. */
  pages: SitePage[];
  indexable: number;
  scripts: RenderTally;
  /** How many pages were also asked for under Googlebot's name. */
  askedByName: number;
  /** How many of the site's own stylesheets and scripts this tester did not get. */
  unseenResources: number;
  /** The URLs of the user's list that end in an error or a loop. Without clicks, that is no finding. */
  failedInList?: string[];
  /** The lines for robots.txt that would close the wasted URLs. */
  suggestedRules: string[];
  /** With the robots.txt that they would go into: its bytes as a string, and its file if it is on disk. */
  waste: (Waste & { robotsText: string; robotsFile?: string }) | null;
  omissions: Omission[];
  /** Why the audit may not reflect the site's normal state: the crawl was stopped, or the site was failing. */
  outage: string | null;
  /** Why the command did not replace the snapshot that it was asked to. */
  notSaved?: string;
}

const ROWS_AT_ONCE = 2000;
/** Findings across pages that put each page's own verdict in doubt. */
const DOUBTS_PAGE = ["placeholder-pages", "no-own-text", "script-may-exclude"];

async function variantsIn({ site }: CrawlPlan, { source, home, rules }: CrawlResult): Promise<Variant[]> {
  const others = await Promise.all(
    (source.kind === "live" ? variantsOf(urlOf(home)) : []).map((origin) => site.rules(origin)),
  );
  return others.flatMap((other) => (other ? compareVariant(rules, other) : []));
}

function outageIn({ wasInterrupted, extent, rules, pages: all, listing, home }: CrawlResult): string | null {
  // A redirect already stands for its target.
  const pages = all.filter((page, at) => at === 0 || page.inlinks > 0 || page.inSitemap || page.depth === null);
  const failing = pages.filter(hasFailed);
  const sitemap = listing.summary?.unread.find(({ isLasting }) => !isLasting);
  if (wasInterrupted) return `${capitalise(extentText(extent))}.`;
  if (rules.source.state === "unreachable") return `${rules.source.name} answered ${rules.source.status}.`;
  if ((failing[0] === pages[0] && !lacksOwnHome({ home, pages })) || failing.length * 2 > pages.length)
    return `${figure(failing.length)} of ${count(pages.length, "page")} failed.`;
  if (pages[0] && isHoldingPage(pages[0])) return "The home page is a holding page, or reports an error.";
  return sitemap?.reason ?? null;
}

export const auditJob = defineJob({
  input: z.object({
    target: siteInput,
    ...crawlInput,
    /** The list's URLs are checked first, and its clicks rank the findings. */
    list: z.optional(listSource),
    /** A robots.txt to try in place of the site's own. */
    robots: z.optional(robotsSource),
    /** Called with each line of a snapshot of the crawl. */
    record: z.optional(callback<(line: string) => void>()),
    ...threshold(AUDIT_RULES),
  }),

  async run({ list, ignore, ...input }, env: Env<SitePage>): Promise<Audit> {
    const source = await openSource(input.target, input, env);
    const listed = list && (await firstUrls(list, source, input.maxPages, env));
    const robots = input.robots === undefined ? undefined : await knownRobots(input.robots, env);
    const plan = planCrawl(source, { ...input, ...listed, robots, isThorough: true, asksForResources: true }, env.now);
    const crawled = await crawl(plan, env);
    const { rules, home, extent, listing, omissions } = crawled;
    const variants = (!robots && (await untilStopped(variantsIn(plan, crawled), env.stop))) || [];
    const moved = await checkMore(plan, crawled, redirectedIn(crawled), { followsBlocked: true });
    plan.recorder?.end(extent.stoppedBy === "user");

    const origin = home.startsWith("/") ? null : urlOf(home).origin;
    const { lint, access, closed } = robotsChecks(crawled);
    const { findings, idsByPage } = auditFindings(crawled, {
      lint,
      variants,
      closed,
      oldUrls: moved.map(({ page }) => page),
    });
    const pages = crawled.pages.map((page) => {
      const siteFindings = idsByPage.get(page) ?? [];
      return { ...(siteFindings.some((id) => DOUBTS_PAGE.includes(id)) ? asUncertain(page) : page), siteFindings };
    });
    const waste = ignore.has("crawl-waste") ? null : wasteIn(crawled);
    for (let at = 0; at < pages.length; at += ROWS_AT_ONCE) await env.rows(pages.slice(at, at + ROWS_AT_ONCE));
    return {
      site: origin ? home.slice(0, -1) : source.name,
      target: { kind: source.kind, name: source.name },
      host: hostSummary(crawled.host),
      date: crawled.date,
      ...extent,
      omissions,
      outage: outageIn(crawled),
      indexable: pages.filter(({ state }) => state === "indexable").length,
      scripts: pages.reduce(addToTally, NO_RENDERING),
      askedByName: crawled.askedByName,
      unseenResources: countUnseen(crawled.resources),
      failedInList: listed?.first
        ?.map(({ url }) => url)
        .filter((url) => crawled.pageAt(url)?.finalState === "http-error"),
      ...withoutIgnored(findings, ignore),
      ...summaryOfSite(pages, home),
      robots: { ...rules.source, origin },
      suggestedRules: ruleLines(waste?.rules ?? []),
      waste: waste && { ...waste, robotsText: rules.bytes, robotsFile: crawled.fileOf(rules.source.name) },
      lint,
      ...access,
      variants,
      sitemaps: listing.summary && sitemapsChecked(listing.summary, ignore),
      pages,
    };
  },

  assess: (
    { pages, omissions, findings, scripts, host, notSaved, unseenResources, failedInList = [] },
    { failOn },
  ) => ({
    judged: pages.filter((page) => !isUnseen(page)).length,
    omissions,
    findings,
    failOn,
    undone: notSaved,
    isUncertain:
      scriptsMatter(scripts) ||
      scripts.why !== null ||
      unseenResources > 0 ||
      failedInList.length > 0 ||
      // No link then leads to any other page.
      pages[0]?.directives?.nofollow === true ||
      hostCaveats(host).length > 0 ||
      findings.some(({ id }) => id === NOT_PROVED_ID) ||
      pages.some(({ state, uncertain }) => state === "indexable" && uncertain),
  }),
});
