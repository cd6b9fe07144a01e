// Follows links as Googlebot would. Pages are fetched several at a time but judged in order, so that the same facts
// always give the same crawl.

import { contentOf, judgeVisit, notAsked } from "../checks/page/judge.ts";
import type { Visit } from "../checks/page/visit.ts";
import type { PageContent, SitePage } from "../checks/site/graph.ts";
import { CRAWL_LIMITS } from "../core/limits.ts";
import { count, figure } from "../core/text.ts";
import { addressOf, httpUrl, pathOf, urlOf } from "../core/url.ts";
import { GOOGLEBOT } from "../crawlers/select.ts";
import type { Env } from "../jobs/job.ts";
import { metasNamed, type Page } from "../page/page.ts";
import { alternatesOf } from "../page/relations.ts";
import { isShell } from "../page/rendered.ts";
import type { SiteRules } from "../site/rules.ts";
import type { Site } from "../site/site.ts";
import type { ActionLinks } from "./action-links.ts";
import { Frontier } from "./frontier.ts";
import { LinkGraph } from "./links.ts";
import { SharedParts } from "./shared-parts.ts";
import { type VisitOptions, visit } from "./visit.ts";

export interface CrawlOptions extends Pick<Env, "now" | "progress" | "stop"> {
  budget: number;
  /** False to check only the URLs that were added. */
  follows: boolean;
  /** For the page that is started in this place. */
  visitOptions(position: number): Pick<VisitOptions, "render" | "askAs">;
  /** Set where the crawl carries credentials. */
  actions: ActionLinks | undefined;
  /** It replays a crawl that was stopped, so a page with no render is one that was not finished. */
  wasStopped: boolean;
  /** Seconds between requests, as robots.txt asks. */
  crawlDelay: number;
  isListed(address: string): boolean;
  /** How many URLs of this site the sitemaps list. */
  listed: number;
}

interface Started {
  id: number;
  pending: Promise<Visit>;
  ready?: Visit;
}

const HOME_ID = 0;
/** Blocked URLs cost no request, so they are listed beside the budget, up to the budget or this. */
const BLOCKED_PAGES = 1000;
const RATE_AFTER_MS = 1000;

export function contentAt(page: Page): PageContent | undefined {
  const { document } = page;
  if (!document) return undefined;
  const alternates = alternatesOf(page).flatMap(({ url, line, inHead }) =>
    url && inHead ? { url: addressOf(url), line } : [],
  );
  const isWordPress = metasNamed(page, "generator").some(({ content }) => content.startsWith("WordPress"));
  return {
    textHash: document.textLength > 0 && !isShell(document) ? document.textHash : null,
    textLength: document.textLength,
    heading: document.headings[0]?.text,
    alternates,
    isWordPress,
  };
}

export function untilStopped<T>(work: Promise<T>, stop: AbortSignal | undefined): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const leave = (): void => resolve(undefined);
    if (stop?.aborted) leave();
    stop?.addEventListener("abort", leave);
    work.then(resolve, reject).finally(() => stop?.removeEventListener("abort", leave));
  });
}

export class Crawl {
  readonly graph: LinkGraph;
  readonly frontier: Frontier;
  /** By id, in the order in which they were judged. */
  readonly pages = new Map<number, SitePage>();
  readonly traits = new Map<SitePage, PageContent>();
  /** Where a redirect leads. */
  readonly redirects = new Map<number, number>();
  stoppedBy: "user" | "down" | "server-limit" | null = null;
  /** Why a server's limit ended it. */
  limitReached: string | undefined;
  /** A calendar or a set of filters was left unfinished. */
  hasEndless = false;
  readonly #site: Site;
  readonly #rules: SiteRules;
  readonly #options: CrawlOptions;
  readonly #queued = new Set<number>();
  readonly #started = new Set<number>();
  readonly #shared = new SharedParts();
  readonly #startedAt = Date.now();
  #spent = 0;
  #blocked = 0;
  #failures = 0;
  #counted = 0;
  #unlisted = 0;

  constructor(site: Site, home: URL, rules: SiteRules, options: CrawlOptions) {
    this.graph = new LinkGraph(home);
    this.frontier = new Frontier(options.budget);
    this.#site = site;
    this.#rules = rules;
    this.#options = options;
    this.addFirst(home);
  }

  /** URLs that were found, in links or in sitemaps. */
  get known(): number {
    const { urls } = this.graph;
    for (; this.#counted < urls.length; this.#counted++)
      if (!this.#options.isListed(urls[this.#counted] ?? "")) this.#unlisted++;
    return this.#options.listed + this.#unlisted;
  }

  get isSpent(): boolean {
    return this.#spent >= this.#options.budget;
  }

  addFirst(url: URL): number | undefined {
    const id = this.graph.idOf(url);
    if (id !== undefined) this.frontier.addUrgent(id);
    return id;
  }

  addListed(url: URL): void {
    const id = this.graph.idOf(url);
    if (id !== undefined) this.#enqueue(id, () => this.frontier.addListed(id));
  }

  #isBlocked(id: number): boolean {
    return !this.#rules.check(GOOGLEBOT, pathOf(this.graph.urls[id] ?? "")).allowed;
  }

  #enqueue(id: number, add: () => unknown): void {
    if (this.#queued.has(id)) return;
    if (this.#isBlocked(id)) this.frontier.addUrgent(id);
    else if (add() === false) return;
    this.#queued.add(id);
  }

  #take(): number | undefined {
    while (!this.isSpent) {
      const id = this.frontier.next();
      if (id === undefined) return undefined;
      if (this.#started.has(id)) continue;
      this.#started.add(id);
      if (!this.#isBlocked(id)) this.#spent++;
      else if (++this.#blocked > Math.max(BLOCKED_PAGES, this.#options.budget)) continue;
      return id;
    }
    return undefined;
  }

  #visit(id: number, extras?: ReturnType<CrawlOptions["visitOptions"]>): Promise<Visit> {
    const { now, actions } = this.#options;
    return visit(this.#site, urlOf(this.graph.hrefOf(id)), {
      crawler: GOOGLEBOT,
      now,
      isOneOfMany: true,
      looksBehindBlock: false,
      leaves: (url) => actions?.leavesTarget(url) ?? false,
      ...extras,
    });
  }

  /** Yields each page as it is judged. It can be run again once more URLs were added. */
  async *run(): AsyncIterable<SitePage> {
    const window: Started[] = [];
    // Once it is stopped no more is started, but the pages that are ready are still judged.
    while (this.stoppedBy !== "down") {
      while (!this.stoppedBy && window.length < CRAWL_LIMITS.window) {
        const id = this.#take();
        if (id === undefined) break;
        const started: Started = { id, pending: this.#visit(id, this.#options.visitOptions(this.#started.size - 1)) };
        // A failure is thrown when the page's turn comes.
        started.pending.then(
          (ready) => Object.assign(started, { ready }),
          () => {},
        );
        window.push(started);
      }
      const next = window.shift();
      if (!next) return;
      const visited = await this.#outcomeOf(next);
      if (visited && this.#isMissingFromInput(visited)) this.#spent--;
      else if (visited) yield this.#add(next.id, visited);
    }
  }

  /** Undefined for a page whose check was cut off. */
  async #outcomeOf({ id, pending, ready }: Started): Promise<Visit | undefined> {
    const { stop, wasStopped } = this.#options;
    const visited = ready ?? (await untilStopped(pending, stop));
    const last = visited?.last;
    if (stop?.aborted) this.stoppedBy = "user";
    if (last?.kind === "failed" && last.failure.code === "server-limit") {
      this.stoppedBy = "server-limit";
      this.limitReached = last.failure.cause;
    } else if (last && !(wasStopped && last.kind === "page" && last.scripts?.facts.kind === "unknown")) return visited;
    // The home page was fetched before the crawl began, and only its render or its other names can be outstanding.
    return id === HOME_ID ? this.#visit(HOME_ID) : undefined;
  }

  /** A snapshot may hold nothing on a URL of its own site. */
  #isMissingFromInput({ last }: Visit): boolean {
    return last.kind === "unknown" && !last.isAction && this.graph.idOf(last.url) !== undefined;
  }

  #addTarget(url: URL): number | undefined {
    return this.#options.actions?.leavesTarget(url) ? undefined : this.addFirst(url);
  }

  #add(id: number, visited: Visit): SitePage {
    const result = this.#shared.share(judgeVisit(visited));
    const inSitemap = this.#options.isListed(this.graph.urls[id] ?? "");
    const page: SitePage = { ...result, depth: null, inlinks: 0, linkedFrom: [], inSitemap, siteFindings: [] };
    this.pages.set(id, page);
    const [first] = visited.steps;
    const content = contentOf(visited);
    const traits = first.kind === "page" && content && contentAt(content);
    if (traits) this.traits.set(page, traits);
    if (first.kind === "redirect" && this.#options.follows) {
      const next = this.#addTarget(first.redirect.target);
      if (next !== undefined) this.redirects.set(id, next);
    } else if (content && this.#options.follows) this.#follow(id, page, content);
    this.#watchHealth(page);
    const elapsed = Date.now() - this.#startedAt;
    const { crawlDelay } = this.#options;
    const speed = elapsed > RATE_AFTER_MS ? `, ${figure((this.pages.size * 1000) / elapsed)} a second` : "";
    const rate = crawlDelay > 0 ? `, with the ${crawlDelay} s between requests that robots.txt asks for` : speed;
    this.#options.progress(`Checked ${figure(this.pages.size)} of ${count(this.known, "known URL")}${rate}`);
    return page;
  }

  #follow(id: number, page: SitePage, content: Page): void {
    const { graph, frontier } = this;
    const { actions } = this.#options;
    const traits = this.traits.get(page);
    if (page.canonical) this.#addTarget(urlOf(page.canonical.url));
    const found = (to: number | undefined): void => {
      if (to === undefined) return;
      this.#enqueue(to, () => frontier.addLinked(to, graph.urls[to] ?? "", page.url));
      this.hasEndless ||= !this.#queued.has(to);
    };
    for (const { url } of traits?.alternates ?? []) if (!actions?.leavesLink(urlOf(url))) found(graph.idOf(urlOf(url)));
    if (page.directives?.nofollow) return;
    const resolve = graph.resolver(content.base);
    const marked = new Set(content.document?.actions);
    const isAction = (href: string): boolean => {
      const url = actions && httpUrl(href, content.base);
      return url ? actions.leavesLink(url, marked.has(href)) : false;
    };
    const links = new Map<number, number | null>();
    for (const [href, line, isNofollow] of content.document?.anchors ?? []) {
      const to = isNofollow || isAction(href) ? undefined : resolve(href);
      if (to === undefined || to === id || links.has(to)) continue;
      links.set(to, line);
      found(to);
    }
    graph.setLinks(id, links);
  }

  /** A plain 500 is often one broken template, so it takes more of those. */
  #watchHealth(page: SitePage): void {
    const { reason, status } = page;
    if (reason === "blocked-by-robots" || notAsked(page)) return;
    const isDown = reason === "unreachable" ? status === null || status === 429 : (status ?? 0) > 500;
    this.#failures = isDown ? this.#failures + 1 : status === 500 ? this.#failures + 1 / 8 : 0;
    if (this.#failures >= CRAWL_LIMITS.failures) this.stoppedBy = "down";
  }
}
