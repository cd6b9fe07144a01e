// Follows a site's links as Googlebot would, and judges each page that it comes to.

import { contentOf, judgeVisit } from "../checks/page/judge.ts";
import { refusalsIn } from "../checks/page/probes.ts";
import { hostFactsAt, type Visit } from "../checks/page/visit.ts";
import type { JudgedPage, UnfollowedLink } from "../checks/site/graph.ts";
import { sampleOfSections } from "../checks/site/sections.ts";
import { sumOf } from "../core/collections.ts";
import { CRAWL_LIMITS, PAGE_LIMITS } from "../core/limits.ts";
import { untilStopped } from "../core/stop.ts";
import { detached } from "../core/text.ts";
import { addressOf, httpUrl, pathOf, urlOf } from "../core/url.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { BINGBOT, GOOGLEBOT, MAIN_CRAWLERS } from "../crawlers/select.ts";
import type { Page } from "../page/page.ts";
import type { Env } from "../site/env.ts";
import type { SiteRules } from "../site/rules.ts";
import { SeenUrls } from "../sitemap/seen.ts";
import type { ActionTest } from "./action-links.ts";
import { contentIn, renderPlanIn, visitInCrawl } from "./check.ts";
import { Frontier } from "./frontier.ts";
import { LinkGraph } from "./links.ts";
import { linksOutOf } from "./links-out.ts";
import type { Listing } from "./listing.ts";
import { Lookahead, type Slot } from "./lookahead.ts";
import { NewScripts } from "./new-scripts.ts";
import { type Outage, OutageWatch } from "./outage.ts";
import type { CrawlPlan } from "./plan.ts";
import { DRAWN_TEXT } from "./probes.ts";
import { isSampled, showsScriptsMatter } from "./render-plan.ts";
import { ResourceLog } from "./resources.ts";
import { SharedParts } from "./shared-parts.ts";
import { isUnder } from "./source.ts";
import { Variations } from "./variations.ts";

/** What is known of a site before its pages are crawled. */
export interface CrawlStart {
  home: URL;
  start: URL;
  rules: SiteRules;
  /** False where a function answers for a folder's robots.txt, and `rules` are empty in its place. */
  seesRobots: boolean;
  listing: Listing;
  /** Set where the crawl carries credentials. */
  actions: ActionTest | undefined;
  /** Seconds between requests, as robots.txt asks. */
  crawlDelay: number;
}

export type Interruption = Outage | { by: "user" } | { by: "server-limit"; cause: string };

const HOME_ID = 0;
/** Blocked URLs cost no request, so they are outside the page budget. The cap is this or the budget, if larger. */
const BLOCKED_PAGES = 1000;
/** Googlebot-Image asks for no pages. */
const SEARCH_AND_AI = MAIN_CRAWLERS.filter(
  ({ name, purpose }) => (purpose === "search" || purpose.startsWith("ai-")) && name !== "Googlebot-Image",
);

function newLookahead(): Lookahead<Visit> {
  const weightOf = (visited: Visit): number =>
    sumOf(contentOf(visited)?.document?.anchors ?? [], ([href]) => href.length + CRAWL_LIMITS.linkChars);
  return new Lookahead({ running: CRAWL_LIMITS.atOnce, weight: CRAWL_LIMITS.heldChars, weightOf });
}

export class PageCrawler {
  readonly graph: LinkGraph;
  /** By id, in the order in which they were judged. */
  readonly pages = new Map<number, JudgedPage>();
  /** By id, where a redirect leads. */
  readonly redirects = new Map<number, number>();
  /** The addresses of links that were not followed because they look like actions. */
  readonly left = new Set<string>();
  /** By address, the first link to each URL with no query that a crawler may fetch, and is not to follow. */
  readonly unfollowed = new Map<string, Omit<UnfollowedLink, "url">>();
  readonly variations: Variations;
  readonly outages: OutageWatch;
  readonly resources: ResourceLog;
  interruption: Interruption | undefined;
  /** Set if the crawl reached a URL that the snapshot did not record. */
  lacksFacts = false;
  readonly #plan: CrawlPlan;
  readonly #start: CrawlStart;
  readonly #stop: Env["stop"];
  readonly #frontier = new Frontier();
  readonly #queued = new Set<number>();
  /** The URLs that were named, and the targets of redirects and canonicals. */
  readonly #required = new Set<number>();
  readonly #taken = new Set<number>();
  /** The sample whose scripts are run. */
  readonly #sampled = new Set<number>();
  /** For a plan that `admits`, the page on which each URL was found. */
  readonly #finders = new Map<number, string>();
  readonly #sent = new SeenUrls();
  readonly #newScripts = new NewScripts();
  readonly #shared = new SharedParts();
  #ahead = newLookahead();
  #firstByNameId = HOME_ID;
  #rendersAll = false;
  #spent = 0;
  #blocked = 0;
  #counted = 0;
  #unlisted = 0;

  constructor(plan: CrawlPlan, start: CrawlStart, stop: Env["stop"]) {
    this.graph = new LinkGraph(start.home);
    this.variations = new Variations(plan.maxPages);
    this.outages = new OutageWatch(plan.site);
    this.resources = new ResourceLog(plan, start);
    this.#plan = plan;
    this.#start = start;
    this.#stop = stop;
    for (const url of [start.start, ...plan.first.map(({ url }) => urlOf(url))]) this.#addFirst(url);
    for (const href of [...start.listing.blocked, ...start.listing.chosen.map(({ url }) => url)]) {
      const id = this.graph.idOf(new URL(href));
      if (id !== undefined) this.#enqueue(id, () => this.#frontier.addListed(id));
    }
  }

  /** URLs that were found, in links or in sitemaps. */
  get known(): number {
    const [{ urls }, { listing }] = [this.graph, this.#start];
    for (; this.#counted < urls.length; this.#counted++)
      if (!listing.has(urls[this.#counted] as string)) this.#unlisted++;
    return listing.count + this.#unlisted;
  }

  get isSpent(): boolean {
    return this.#spent >= this.#plan.maxPages;
  }

  #addFirst(url: URL): number | undefined {
    const id = this.graph.idOf(url);
    if (id === undefined) return undefined;
    this.#required.add(id);
    this.#frontier.addUrgent(id);
    return id;
  }

  #isAdmitted(id: number): boolean {
    const [{ admits }, address] = [this.#plan, this.graph.urls[id] as string];
    return (
      !admits || this.#required.has(id) || admits(address, this.#start.listing.has(address), this.#finders.get(id))
    );
  }

  /** Yields each page as it is judged. Once the links are exhausted, it goes on with the URLs that `more` gives. */
  async *run(more: () => Promise<URL[]>): AsyncIterable<JudgedPage> {
    yield* this.#drain();
    if (this.interruption) return;
    for (const url of await more()) this.#addFirst(url);
    yield* this.#drain();
    if (
      this.#isSampling &&
      !this.interruption &&
      (await untilStopped(this.resources.scriptsMayExclude(), this.#stop))
    ) {
      this.#renderAll();
      yield* this.#drain();
    }
    const outage = !this.interruption && (await untilStopped(this.outages.atEnd(), this.#stop));
    if (outage) this.#interrupt(outage);
    if (this.#plan.isThorough && !this.interruption) yield* this.#askByName();
  }

  async *#askByName(): AsyncIterable<JudgedPage> {
    const names = this.#namesForHome();
    const [first] = [...this.pages].find(([, { page, content }]) => content && page.state === "indexable") ?? [];
    if (names.length > 0 && first && this.firstByName?.refusals?.Googlebot === undefined) {
      this.#firstByNameId = first;
      this.#schedule(first, names);
      yield* this.#drain();
    }
    if (!this.asksMoreByName) return;
    const admitted = [GOOGLEBOT, BINGBOT].filter(({ name }) => this.firstByName?.refusals?.[name] === false);
    for (const id of this.#sectionSamples()) this.#schedule(id, admitted);
    yield* this.#drain();
  }

  /** The page that is asked for under every name: the home page or, where that does not work, the first that does. */
  get firstByName(): JudgedPage | undefined {
    return this.pages.get(this.#firstByNameId);
  }

  /** Not where the first page refused the name: a firewall that verifies crawlers may ban those who keep borrowing it. */
  get asksMoreByName(): boolean {
    return this.#plan.isThorough && !this.interruption && this.firstByName?.refusals?.Googlebot === false;
  }

  /** How many sections, and how many sitemaps, are asked for by name. */
  get mostByName(): number {
    return this.#start.crawlDelay > 0 ? CRAWL_LIMITS.sectionsWithDelay : CRAWL_LIMITS.sections;
  }

  #sectionSamples(): number[] {
    const asked = this.firstByName?.page.finalUrl;
    const files = new Map(this.#start.listing.chosen.map(({ url, file }) => [url, file]));
    const others = [...this.pages].flatMap(([id, { page, content }]) =>
      content && page.state === "indexable" && page.url !== asked
        ? {
            id,
            url: page.url,
            file: files.get(page.url),
            isDrawn: content.textLength - content.servedLength >= DRAWN_TEXT,
          }
        : [],
    );
    // A page that scripts draw has the most that a server could refuse.
    others.sort((a, b) => Number(b.isDrawn) - Number(a.isDrawn));
    return sampleOfSections(others, this.#start.home.href, this.mostByName).map(({ id }) => id);
  }

  async *#drain(): AsyncIterable<JudgedPage> {
    try {
      for (let slot = this.#nextSlot(); slot; slot = this.#nextSlot()) {
        const visited = await this.#finished(slot);
        if (!visited) continue;
        if (this.#isMissingFromInput(visited)) {
          this.lacksFacts = true;
          this.#spent--;
          this.#release(slot.id);
          continue;
        }
        const isFirstTime = !this.pages.has(slot.id);
        const judged = this.#judge(slot.id, visited);
        yield judged;
        if (this.interruption) continue;
        if (!this.#rendersAll && this.#plan.isThorough && showsScriptsMatter(judged.page)) this.#renderAll();
        else if (isFirstTime && this.#isSampling && this.#newScripts.callForRender(visited)) this.#addToSample(slot.id);
        const outage = isFirstTime && (await untilStopped(this.outages.after(judged), this.#stop));
        if (outage) return this.#interrupt(outage);
      }
    } finally {
      this.#ahead.close();
    }
  }

  /** After an interruption nothing more is started, but the pages that are ready are still judged. */
  #interrupt(interruption: Interruption): void {
    this.interruption ??= interruption;
    this.#ahead.close();
  }

  #isBlocked(id: number): boolean {
    return !this.#start.rules.check(GOOGLEBOT, pathOf(this.graph.urls[id] as string)).allowed;
  }

  #enqueue(id: number, add: () => void): void {
    if (this.#queued.has(id)) return;
    this.#queued.add(id);
    if (this.#isBlocked(id)) this.#frontier.addUrgent(id);
    else add();
  }

  /** The lookahead starts short, since the first pages' links are needed to spread the choice over the site. */
  #nextSlot(): Slot<Visit> | undefined {
    const { atOnce, lookahead, lookaheadPerPage } = CRAWL_LIMITS;
    const length = Math.min(lookahead, atOnce + lookaheadPerPage * this.pages.size);
    while (!this.interruption && !this.isSpent && this.#ahead.size < length) {
      const id = this.#frontier.next();
      if (id === undefined) break;
      if (this.#taken.has(id)) continue;
      const isBlocked = this.#isBlocked(id);
      if (!isBlocked && !this.#isAdmitted(id)) {
        this.#release(id);
        continue;
      }
      if (isSampled(this.#taken.size)) this.#sampled.add(id);
      this.#taken.add(id);
      if (isBlocked) this.#blocked++;
      else this.#spent++;
      if (!isBlocked || this.#blocked <= Math.max(BLOCKED_PAGES, this.#plan.maxPages)) this.#schedule(id);
    }
    return this.#ahead.shift();
  }

  #namesForHome(): Crawler[] {
    const { source, isThorough, asksAsGooglebot } = this.#plan;
    if (source.kind === "folder" || !(isThorough || asksAsGooglebot)) return [];
    // Under a Crawl-delay, each extra User-Agent would take as long as another page.
    return this.#start.crawlDelay > 0 || !isThorough ? [GOOGLEBOT] : SEARCH_AND_AI;
  }

  #schedule(id: number, askAs = id === HOME_ID ? this.#namesForHome() : undefined): void {
    const { source, isThorough } = this.#plan;
    const href = this.graph.hrefOf(id);
    const isSampledPage = this.#sampled.has(id) || source.saved?.wasSampled(href) === true;
    const render = renderPlanIn(this.#plan, this.#rendersAll || (isThorough && isSampledPage));
    this.#ahead.add(id, () => visitInCrawl(this.#plan, urlOf(href), this.#start.actions, { render, askAs }));
  }

  get #isSampling(): boolean {
    const { isThorough, render, source } = this.#plan;
    return isThorough && render === undefined && source.kind !== "folder" && !this.#rendersAll;
  }

  #addToSample(id: number): void {
    if (this.#plan.source.saved?.hasRender(this.graph.hrefOf(id)) === false) return;
    this.#sampled.add(id);
    this.#schedule(id);
  }

  /** Renders every page with scripts from now on, and requeues those that were judged without rendering. */
  #renderAll(): void {
    const unrendered = [...this.pages].flatMap(([id, { page }]) => (page.rendering?.ran === false ? id : []));
    const queued = this.#ahead.close();
    this.#rendersAll = true;
    this.#ahead = newLookahead();
    for (const id of [...unrendered, ...queued]) this.#schedule(id);
  }

  /** Undefined for a page whose check was cut off. */
  async #finished({ id, pending, ready }: Slot<Visit>): Promise<Visit | undefined> {
    const visited = ready ?? (pending && (await untilStopped(pending, this.#stop)));
    const last = visited?.last;
    if (this.#stop?.aborted) this.#interrupt({ by: "user" });
    // The snapshot of a stopped crawl has no render for a page that was still being rendered.
    const wasBeingDrawn =
      this.#plan.source.saved?.wasStopped && last?.kind === "page" && last.scripts?.facts.kind === "unknown";
    if (last?.kind === "failed" && last.failure.code === "server-limit")
      this.#interrupt({ by: "server-limit", cause: last.failure.cause });
    else if (visited && !wasBeingDrawn) return visited;
    // The home page was fetched before the crawl, so it can be judged without its render or User-Agent probes.
    return id === HOME_ID && !this.pages.has(id)
      ? visitInCrawl(this.#plan, this.#start.start, this.#start.actions)
      : undefined;
  }

  /** Whether this is a URL of the site itself that the snapshot did not record. */
  #isMissingFromInput({ last }: Visit): boolean {
    return last.kind === "unknown" && !last.isAction && !last.byHost && this.graph.idOf(last.url) !== undefined;
  }

  #release(id: number, judged?: JudgedPage): void {
    const next = this.variations.settle(id, judged);
    if (next !== undefined) this.#frontier.addLinked(next, this.graph.urls[next] as string);
  }

  #leaves(url: URL, isAction: boolean | undefined): boolean {
    if (isAction && this.left.size < PAGE_LIMITS.urls) this.left.add(detached(addressOf(url)));
    return isAction === true;
  }

  #addTarget(url: URL): number | undefined {
    return this.#leaves(url, this.#start.actions?.isTarget(url)) ? undefined : this.#addFirst(url);
  }

  #judge(id: number, visited: Visit): JudgedPage {
    const [{ listing }, address] = [this.#start, this.graph.urls[id] as string];
    const family = listing.familyOf(address);
    const judged = {
      page: this.#shared.share(judgeVisit(visited)),
      content: contentIn(visited),
      inSitemap: listing.has(address),
      ...(family !== undefined && { family }),
      ...(visited.probes.length > 0 && { refusals: refusalsIn(visited) }),
      file: hostFactsAt(visited.steps[0])?.file,
      ...(id === HOME_ID && { linksOut: linksOutOf(contentOf(visited), this.#start.home) }),
    };
    if (this.#plan.asksForResources && !this.pages.has(id)) this.resources.add(visited);
    this.resources.addRequests(visited);
    this.pages.set(id, judged);
    this.#release(id, judged);
    if (this.#plan.isFixed) return judged;
    const [first] = visited.steps;
    // A folder has no page limit, and a host's rule can redirect each URL to a longer one.
    const isEndless = visited.end === "too-long" && this.#plan.host !== undefined;
    const next = first.kind === "redirect" && !isEndless ? this.#addTarget(first.redirect.target) : undefined;
    if (next !== undefined) this.redirects.set(id, next);
    const html = first.kind === "page" && contentOf(visited);
    if (html && !this.#repeatsFile(html)) this.#follow(id, judged, html);
    return judged;
  }

  /** Whether a host sent a file again under another URL. Its relative links would lead on without end. */
  #repeatsFile({ byHost, document }: Page): boolean {
    const isNew = !byHost || this.#sent.add(`${byHost.file} ${document?.textHash}`);
    return !isNew && Boolean(byHost?.rule || byHost?.isFallback);
  }

  #noteUnfollowed(url: URL | null, from: string, line: number | null): void {
    const { home, rules } = this.#start;
    const address = url && !url.search && addressOf(url);
    if (!address || !isUnder(address, addressOf(home)) || this.unfollowed.has(address)) return;
    if (this.unfollowed.size < PAGE_LIMITS.urls && rules.check(GOOGLEBOT, pathOf(address)).allowed)
      this.unfollowed.set(detached(address), { from, line });
  }

  #follow(id: number, judged: JudgedPage, { base, document }: Page): void {
    const { graph } = this;
    const [{ canonical, directives }, { actions }] = [judged.page, this.#start];
    const found = (to: number): void =>
      this.#enqueue(to, () => {
        const url = graph.urls[to] as string;
        if (this.#plan.admits) this.#finders.set(to, judged.page.url);
        if (this.variations.admits(to, url, judged)) this.#frontier.addLinked(to, url);
      });
    if (canonical) this.#addTarget(urlOf(canonical.url));
    for (const url of judged.content?.alternates.map((each) => urlOf(each.url)) ?? []) {
      const to = this.#leaves(url, actions?.isLink(url)) ? undefined : graph.idOf(url);
      if (to !== undefined) found(to);
    }
    const resolve = graph.resolver(base);
    const marked = new Set(document?.actions);
    const isAction = (href: string): boolean => {
      const url = actions && httpUrl(href, base);
      return url ? this.#leaves(url, actions.isLink(url, marked.has(href))) : false;
    };
    const links = new Map<number, number | null>();
    for (const [href, line, isMarked] of document?.anchors ?? []) {
      const isNofollow = isMarked || directives?.nofollow;
      if (isNofollow) this.#noteUnfollowed(httpUrl(href, base), judged.page.url, line);
      const to = isNofollow || isAction(href) ? undefined : resolve(href);
      if (to === undefined || to === id || links.has(to)) continue;
      links.set(to, line);
      found(to);
    }
    graph.setLinks(id, links);
  }
}
