// Gives the page check to a sample of the URLs that the sitemaps list.

import { asUncertain, contentOf, judgeVisit, notAsked, type PageResult } from "../../checks/page/judge.ts";
import { refusalsIn } from "../../checks/page/probes.ts";
import { statesOf } from "../../checks/page/state.ts";
import { type Copies, copiesIn, madeUpInSections, withCopies } from "../../checks/site/copies.ts";
import { commonFolder, type JudgedPage } from "../../checks/site/graph.ts";
import { weighingLostBodies } from "../../checks/site/lost-bodies.ts";
import { withoutOwnText } from "../../checks/site/own-text.ts";
import { alikeAmong, type ComparedPage } from "../../checks/site/placeholders.ts";
import { SAME_TEXT, sameTextAmong } from "../../checks/site/same-text.ts";
import { inSections, sampleOfSections, sharingDoubt } from "../../checks/site/sections.ts";
import { ALTERNATE_RULES } from "../../checks/sitemap/alternates.ts";
import { LACKS_CONTENT, LISTED_PAGE_RULES } from "../../checks/sitemap/pages.ts";
import { unique } from "../../core/collections.ts";
import { CRAWL_LIMITS, SITEMAP_LIMITS } from "../../core/limits.ts";
import { clip, count, detached, figure } from "../../core/text.ts";
import { addressOf, MADE_UP_PATH, pathOf, urlOf } from "../../core/url.ts";
import { contentIn, judgedAlone } from "../../crawl/check.ts";
import { checkMany } from "../../crawl/many.ts";
import { isSampled, renderPlan } from "../../crawl/render-plan.ts";
import type { ListedUrl } from "../../crawl/sample.ts";
import type { SitemapChecker } from "../../crawl/sitemap-checker.ts";
import { actionsOn, type VisitOptions, visit } from "../../crawl/visit.ts";
import type { Crawler } from "../../crawlers/crawler.ts";
import { linkedUrls, type Page } from "../../page/page.ts";
import type { Env } from "../../site/env.ts";
import type { Site } from "../../site/site.ts";

const RECHECKED_PAGES = 3;

/** The errors that pages which had worked now give too. Those are a firewall's or a limiter's, and not the pages'. */
async function firewallStatuses(site: Site, pages: readonly PageResult[]): Promise<Set<number | null>> {
  if (!pages.some(({ finalState }) => finalState === "http-error")) return new Set();
  const worked = pages.filter(({ hops }) => hops[0]?.status === 200).slice(0, RECHECKED_PAGES);
  const again = await Promise.all(worked.map(({ url }) => site.pageAgain(urlOf(url), 1)));
  return new Set(again.flatMap((facts) => (facts.kind === "answered" && facts.status >= 400 ? facts.status : [])));
}

function asTurnedAway(page: PageResult): PageResult {
  const verdict = { reason: "unreachable", redirected: page.redirected } as const;
  const summary = `The site began to answer ${page.status}, even for a page that it had served.`;
  return {
    ...page,
    ...verdict,
    ...statesOf(verdict),
    summary,
    searchConsole: null,
    nextStep: "Check again at a lower rate.",
    findings: [],
  };
}

function isInner({ url }: { url: string }): boolean {
  return pathOf(url) !== "/";
}

function linksOn(page: Page | null): string[] {
  const urls = page ? linkedUrls(page) : [];
  return unique(urls.filter(({ origin }) => origin === page?.url.origin).map((url) => detached(addressOf(url))));
}

/** The pages that are what the site gives for a made-up URL, or copies of each other. */
async function copiesAmong(
  pages: readonly JudgedPage[],
  top: string,
  check: (url: URL) => Promise<JudgedPage>,
): Promise<Copies> {
  const served = pages.find(({ page, content }) => content && isInner(page));
  if (!served) return copiesIn([], []);
  const folder = new URL(urlOf(served.page.url).origin + top);
  const madeUp = await check(new URL(MADE_UP_PATH, folder));
  // The first page is taken for the home page, which may be the very one that is sent for any URL.
  const home = pages.find(({ page }) => !isInner(page));
  const first = home ?? { ...madeUp, content: undefined };
  const inSections = await Promise.all(madeUpInSections(pages, folder.href).map(check));
  return copiesIn([first, ...pages.filter((each) => each !== home)], [madeUp, ...inSections]);
}

interface ListedPage extends JudgedPage {
  listed: ListedUrl;
  wasAskedByName: boolean;
  /** Only for a page so short that it may be only a template. */
  links: string[] | undefined;
}

/** Logs the pages that repeat another or seem to be placeholders, and gives the URLs of the placeholders. */
function logPlaceholders(all: readonly ListedPage[], top: string, { log }: SitemapChecker): Set<string> {
  const compared = all.flatMap(({ page: { url, title }, content }): ComparedPage[] =>
    content ? [{ url, title, content, isProminent: true }] : [],
  );
  const links = new Map(all.map(({ page, links = [] }) => [page.url, links]));
  const homeTitle = all.find(({ page }) => !isInner(page))?.page.title ?? all[0]?.page.title;
  const alike = alikeAmong(compared, homeTitle);
  const same = new Set((alike?.same ?? withoutOwnText(compared, top, () => links)).map(({ url }) => url));
  const heading = `${count(same.size, "listed page has", "listed pages have")} ${alike?.sign ?? "no text of their own"}.`;
  for (const { listed } of all.filter(({ page }) => same.has(page.url)))
    log.add(
      LACKS_CONTENT,
      { cause: "alike", heading, message: `${clip(listed.url)} seems to be a placeholder.` },
      listed,
    );
  const indexable = new Set(all.flatMap(({ page }) => (page.state === "indexable" ? page.url : [])));
  const repeats = alike ? [] : sameTextAmong(compared.filter(({ url }) => indexable.has(url)));
  const byUrl = new Map(repeats.map((problem) => [problem.url, problem]));
  for (const { page, listed } of all) {
    const problem = byUrl.get(page.url);
    if (problem) log.add(SAME_TEXT, problem, listed);
  }
  return same;
}

interface Checking {
  options: VisitOptions;
  render: boolean | undefined;
  /** The pages that are asked for under the crawler's name too. */
  byName: ReadonlySet<ListedUrl>;
  checker: SitemapChecker;
}

/** Only the first page and `sections` where the first refuses the name, since a firewall may ban those who keep borrowing it. */
async function toAskByName(
  urls: readonly ListedUrl[],
  sections: readonly ListedUrl[],
  options: VisitOptions,
  site: Site,
): Promise<Checking["byName"]> {
  const [first] = urls;
  if (!first) return new Set();
  const refusals = refusalsIn(await visit(site, new URL(first.url), { ...options, askAs: [options.crawler] }));
  const others = refusals[options.crawler.name] ? [] : urls;
  return new Set(unique([first, ...sections, ...others]).slice(0, SITEMAP_LIMITS.pages));
}

async function visitListed(
  urls: readonly ListedUrl[],
  { options, render, byName, checker }: Checking,
  { web, progress }: Env,
): Promise<ListedPage[]> {
  let done = 0;
  const results = checkMany(urls, {
    isSampled: (position) => render === undefined && (position < SITEMAP_LIMITS.pages || isSampled(position)),
    async check(listed, _, runsScripts): Promise<ListedPage> {
      const visited = await visit(web.live, new URL(listed.url), {
        ...options,
        render: renderPlan(render, runsScripts ? "scripted" : "shells"),
        askAs: byName.has(listed) ? [options.crawler] : [],
      });
      progress(`Checked ${figure(++done)} of ${count(urls.length, "page")}`);
      const content = contentIn(visited);
      const links = content?.parts ? linksOn(contentOf(visited)) : undefined;
      return {
        listed,
        page: judgeVisit(visited),
        content,
        links,
        inSitemap: true,
        family: checker.familyOf(addressOf(urlOf(listed.url))),
        wasAskedByName: visited.probes.length > 0,
      };
    },
    pageOf: ({ page }) => page,
  });
  const checked = [];
  for await (const each of results) checked.push(each);
  return checked;
}

export async function checkPages(
  chosen: ListedUrl[],
  checker: SitemapChecker,
  { crawler, render }: { crawler: Crawler; render?: boolean },
  env: Env,
): Promise<{ pages: PageResult[]; identical: number; askedByName: number }> {
  const { web, now } = env;
  const inOrder = chosen.toSorted((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
  const inner = inOrder.filter(isInner);
  const top = commonFolder(inner);
  const options = { crawler, now, isOneOfMany: true, fetchesBlocked: false, leaves: actionsOn(web) };
  const checkOther = (url: URL): Promise<JudgedPage> =>
    visit(web.live, url, { ...options, render: renderPlan(render, "shells") }).then(judgedAlone);
  const sections = [
    ...inOrder.filter((each) => !isInner(each)),
    ...sampleOfSections(inner, top, CRAWL_LIMITS.sections),
  ];
  const byName = await toAskByName(inOrder, sections, options, web.live);
  const seen = await visitListed(inOrder, { options, render, byName, checker }, env);
  const refusals = await firewallStatuses(
    web.live,
    seen.map(({ page }) => page),
  );
  const { likeMadeUp, duplicates } = await copiesAmong(seen, top, checkOther);
  const placeholders = logPlaceholders(
    seen.filter((each) => !likeMadeUp.has(each)),
    top,
    checker,
  );
  const copies = {
    likeMadeUp,
    duplicates: new Map([...duplicates].filter(([{ page }]) => !placeholders.has(page.url))),
  };
  const checked = seen.map((each) => ({
    ...each,
    page: refusals.has(each.page.status) ? asTurnedAway(each.page) : withCopies(each.page, each, copies),
  }));
  const pages = checked.map(({ page }) => page);
  const weighed = weighingLostBodies(pages);
  for (const { listed, page } of checked) {
    checker.log.run(LISTED_PAGE_RULES, { ...page, findings: page.findings.map(weighed) }, listed);
    const unasked = notAsked(page);
    if (unasked) checker.log.add({ ...unasked, id: "not-checked" }, { ...unasked, line: listed.line }, listed);
  }
  for (const alternate of checker.unlistedAlternates((href) => seen.length > 0 && !options.leaves(urlOf(href)))) {
    const { page: target } = await checkOther(urlOf(alternate.href));
    if (!refusals.has(target.status))
      checker.log.run(ALTERNATE_RULES, { listedAlternates: [{ ...alternate, target }] }, alternate);
  }
  const withDoubt = sharingDoubt(inSections(pages.filter(isInner), top));
  return {
    pages: checked
      .map(({ page, wasAskedByName }) => (wasAskedByName ? page : withDoubt(page)))
      .map((page) => (placeholders.has(page.url) ? asUncertain(page) : page)),
    askedByName: checked.filter(({ wasAskedByName }) => wasAskedByName).length,
    identical: placeholders.size,
  };
}
