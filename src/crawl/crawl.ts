// Gathers a whole site: robots.txt, the sitemaps, then the pages. Every job on a whole site starts with this.

import pMap from "p-map";
import { copiesIn, madeUpInSections, withCopies } from "../checks/site/copies.ts";
import type { JudgedPage, SiteGraph } from "../checks/site/graph.ts";
import type { CheckedAlternate } from "../checks/sitemap/alternates.ts";
import { CanicrawlError } from "../core/errors.ts";
import { wasNotRequested } from "../core/fetcher.ts";
import { CRAWL_LIMITS } from "../core/limits.ts";
import { untilStopped } from "../core/stop.ts";
import { count, figure } from "../core/text.ts";
import { addressOf, hrefOf, isSameSite, MADE_UP_PATH, urlOf } from "../core/url.ts";
import { GOOGLEBOT } from "../crawlers/select.ts";
import { isAction } from "../page/actions.ts";
import { ROBOTS_PATH } from "../robots/robots.ts";
import type { Env } from "../site/env.ts";
import { SiteRules } from "../site/rules.ts";
import { cannotFetch } from "../site/source.ts";
import { type ActionTest, actionTest, notFollowedText } from "./action-links.ts";
import { judgedAlone, renderPlanIn, visitInCrawl } from "./check.ts";
import { filesByName } from "./files-by-name.ts";
import { readListing } from "./listing.ts";
import { type CrawlStart, PageCrawler } from "./pages.ts";
import type { CrawlPlan } from "./plan.ts";
import { type CrawlResult, crawlResult, folderMapOf } from "./result.ts";
import { isUnder, movedTo } from "./source.ts";

const SPEED_AFTER_MS = 1000;

/** If the home page redirects to www or https, the crawl uses that origin. */
async function findHome(plan: CrawlPlan): Promise<Pick<CrawlStart, "home" | "start" | "rules" | "seesRobots">> {
  const { site, source, robots } = plan;
  if (robots) site.overrideRobots(source.home.origin, robots);
  (await site.rules(source.home.origin))?.answered();
  const actions = source.hasCredentials ? { isLink: isAction, isTarget: isAction } : undefined;
  const { last } = await visitInCrawl(plan, source.start ?? source.home, actions);
  if (last.kind === "failed" && wasNotRequested(last.failure)) throw cannotFetch(last.at, last.failure);
  const hasMoved = source.kind === "live" && isSameSite(last.url, source.home);
  const { home, start = home } = hasMoved ? movedTo(source, last.url.origin) : source;
  if (robots) site.overrideRobots(home.origin, robots);
  const rules = await site.rules(home.origin);
  if (!rules && plan.host) {
    const none = new SiteRules({
      kind: "given",
      name: hrefOf(new URL(ROBOTS_PATH, home)),
      origin: home.origin,
      bytes: "",
    });
    return { home, start, rules: none, seesRobots: false };
  }
  if (!rules)
    throw new CanicrawlError("invalid-input", `${source.name} holds no robots.txt, nor word that there is none.`);
  return { home, start, rules: rules.answered(), seesRobots: true };
}

async function startOf(plan: CrawlPlan, env: Env): Promise<CrawlStart> {
  const { source, first } = plan;
  env.progress("Reading robots.txt and the sitemaps");
  const found = await untilStopped(findHome(plan), env.stop);
  if (!found) throw new CanicrawlError("unreachable", "It was stopped before the home page was read.");
  const listing = await readListing(plan, found.home, env);
  const chosen = new Set([found.start, ...first.map(({ url }) => urlOf(url))].map(addressOf));
  return {
    ...found,
    listing,
    actions: source.hasCredentials
      ? actionTest(found.home, (address) => chosen.has(address) || listing.has(address))
      : undefined,
    crawlDelay: source.kind === "folder" || source.saved ? 0 : env.web.crawlDelay(found.rules),
  };
}

/** A folder's pages that no link led to, each at a URL that its host serves it on. They omit .html if the site's links do. */
async function unlinkedFiles({ source, site, host }: CrawlPlan, { pages }: PageCrawler): Promise<URL[]> {
  const folder = folderMapOf(source);
  if (!folder) return [];
  const served = [...pages.values()].map(({ page: { url, state }, file }) => ({
    url,
    file: host && state !== "blocked" ? file : folder.fileAt(urlOf(url)),
  }));
  const isClean = served.some(({ url, file }) => file?.endsWith(".html") && !/(?:\/|\.html)(?:\?|$)/.test(url));
  const reached = new Set([...served.map(({ file }) => file), ...(host?.rewritten ?? [])]);
  const servedAt = async ([file, urls]: [string, URL[]]): Promise<URL> => {
    for (const url of host ? urls : []) {
      const facts = await site.page(url);
      if (facts.kind === "answered" && facts.byHost?.file === file) return url;
    }
    return urls[0] as URL;
  };
  return pMap(folder.unreached(reached, { isClean }), servedAt, { concurrency: CRAWL_LIMITS.atOnce });
}

function progressText({ pages, known }: PageCrawler, { crawlDelay }: CrawlStart, elapsedMs: number): string {
  const speed = elapsedMs > SPEED_AFTER_MS ? `, ${figure((pages.size * 1000) / elapsedMs)} a second` : "";
  const pace = crawlDelay > 0 ? `, with the ${crawlDelay} s between requests that robots.txt asks for` : speed;
  return `Checked ${figure(pages.size)} of ${count(known, "known URL")}${pace}`;
}

async function checkOne(
  plan: CrawlPlan,
  url: URL,
  actions: ActionTest | undefined,
  followsBlocked = false,
): Promise<JudgedPage> {
  const extras = { render: renderPlanIn(plan, false), fetchesBlocked: followsBlocked, followsBlocked };
  return judgedAlone(await visitInCrawl(plan, url, actions, extras));
}

function checkAlternates(plan: CrawlPlan, { listing, actions }: CrawlStart): Promise<CheckedAlternate[]> {
  const safe = listing.unlistedAlternates.filter(({ href }) => !actions?.isLink(urlOf(href)));
  return Promise.all(
    safe.map(async (each) => ({ ...each, target: (await checkOne(plan, urlOf(each.href), actions)).page })),
  );
}

/** The site's stylesheets and scripts, and then the files that are asked for under Googlebot's name. */
async function checkFiles(
  { site }: CrawlPlan,
  { listing, rules }: CrawlStart,
  crawler: PageCrawler,
  stop: Env["stop"],
): Promise<Pick<SiteGraph, "resources" | "filesByName">> {
  const pages = [...crawler.pages.values()].map(({ page }) => page);
  // A page that was rendered has had its stylesheets asked for by name.
  const main = crawler.asksMoreByName && pages[0]?.basis === "served" ? crawler.resources.mainStylesheets : [];
  const resources = (await untilStopped(crawler.resources.ask(main), stop)) ?? [];
  const stylesheets = resources.flatMap(({ url, answer }) =>
    main.includes(url) && answer && !answer.failure ? url : [],
  );
  const seen = { pages, sitemaps: listing.summary?.files, isListed: listing.has, stylesheets };
  const files =
    crawler.asksMoreByName && (await untilStopped(filesByName(site, rules, seen, GOOGLEBOT, crawler.mostByName), stop));
  return { resources, filesByName: files || [] };
}

/** What is asked for once the pages are judged. */
async function lastRequests(
  plan: CrawlPlan,
  start: CrawlStart,
  crawler: PageCrawler,
  stop: Env["stop"],
): Promise<Parameters<typeof crawlResult>[3]> {
  if (crawler.interruption) return { madeUp: [], resources: [], filesByName: [], listedAlternates: [] };
  const asksMadeUp = plan.asksMadeUp && (plan.source.kind !== "folder" || plan.host);
  const inSections = asksMadeUp ? madeUpInSections([...crawler.pages.values()], start.home.href) : [];
  const urls = asksMadeUp ? [new URL(MADE_UP_PATH, start.home), ...inSections.slice(0, crawler.mostByName)] : [];
  const [madeUp = [], files, listedAlternates = []] = await Promise.all([
    untilStopped(Promise.all(urls.map((url) => checkOne(plan, url, start.actions))), stop),
    checkFiles(plan, start, crawler, stop),
    plan.isThorough ? untilStopped(checkAlternates(plan, start), stop) : [],
  ]);
  return { madeUp, ...files, listedAlternates };
}

/** Yields each page as it is judged, before any comparison across pages, and returns the full result. */
export async function* crawlPages(plan: CrawlPlan, env: Env): AsyncGenerator<JudgedPage, CrawlResult> {
  const { source } = plan;
  const start = await startOf(plan, env);
  const crawler = new PageCrawler(plan, start, env.stop);
  const startedAt = Date.now();
  for await (const judged of crawler.run(() => unlinkedFiles(plan, crawler))) {
    env.progress(progressText(crawler, start, Date.now() - startedAt));
    yield judged;
  }
  const result = crawlResult(plan, start, crawler, await lastRequests(plan, start, crawler, env.stop));
  const { notFollowed } = result.extent;
  if (notFollowed.length > 0 && !source.saved) env.notice(notFollowedText(notFollowed));
  return result;
}

export async function crawl(plan: CrawlPlan, env: Env): Promise<CrawlResult> {
  const pages = crawlPages(plan, env);
  for (;;) {
    const next = await pages.next();
    if (next.done) return next.value;
  }
}

/** Checks URLs that the crawl did not reach. With a snapshot, URLs that it did not record are left out. */
export async function checkMore(
  plan: CrawlPlan,
  crawled: CrawlResult,
  hrefs: readonly string[],
  { followsBlocked = false } = {},
): Promise<JudgedPage[]> {
  const all = await pMap(hrefs, (href) => checkOne(plan, urlOf(href), crawled.actions, followsBlocked), {
    concurrency: CRAWL_LIMITS.atOnce,
  });
  const more = all.filter(
    ({ page }) =>
      !plan.source.saved ||
      page.finalState !== "unknown" ||
      (page.reason === "leaves-site" && page.redirected && !isUnder(page.finalUrl ?? "", crawled.home)),
  );
  const known = crawled.pages.map((page) => ({ page, content: crawled.contentAt(page), inSitemap: page.inSitemap }));
  const copies = copiesIn([...known, ...more], crawled.madeUpAnswers);
  return more.map((each) => ({ ...each, page: withCopies(each.page, each, copies) }));
}
