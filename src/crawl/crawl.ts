// Gathers a whole site: robots.txt, the sitemaps, then the pages. Every job on a whole site starts with this.

import * as z from "zod/mini";
import { contentOf, judgeVisit, notAsked, type PageResult } from "../checks/page/judge.ts";
import type { Link, SiteGraph, SitePage } from "../checks/site/graph.ts";
import { CanicrawlError } from "../core/errors.ts";
import { wasNotAsked } from "../core/fetcher.ts";
import { CRAWL_LIMITS, PAGE_LIMITS } from "../core/limits.ts";
import { addressOf, hrefOf, isSameSite, urlOf } from "../core/url.ts";
import { GOOGLEBOT, MAIN_CRAWLERS } from "../crawlers/select.ts";
import { url, wholeNumber } from "../jobs/input.ts";
import type { Env } from "../jobs/job.ts";
import { isAction } from "../page/actions.ts";
import { FolderMap } from "../site/folder.ts";
import type { SiteRules } from "../site/rules.ts";
import { Site } from "../site/site.ts";
import { Recorder } from "../site/snapshot.ts";
import type { SnapshotHeader } from "../site/snapshot-format.ts";
import { cannotFetch } from "../site/source.ts";
import { ActionLinks, notFollowedText } from "./action-links.ts";
import { Crawl, contentAt, untilStopped } from "./pages.ts";
import { isSampled, renderInput, renderPlan } from "./render-plan.ts";
import { type ListedUrl, Sample } from "./sample.ts";
import { SitemapChecker } from "./sitemap-checker.ts";
import { walkSitemaps } from "./sitemap-walk.ts";
import type { Target } from "./source.ts";
import { type VisitOptions, visit } from "./visit.ts";

/** The input fields of every job that crawls. */
export const crawlInput = {
  as: z.optional(url),
  maxPages: z.optional(wholeNumber(PAGE_LIMITS.urls)),
  render: renderInput,
};

export interface SurveyOptions {
  maxPages?: number;
  render?: boolean;
  /** Also renders a sample of the pages that are no shells, and asks for the home page under the main crawlers' names. */
  isThorough?: boolean;
  first?: SnapshotHeader["first"];
  /** Checks the home page and `first`, and looks for no others. */
  isFixed?: boolean;
  /** Takes the lines of a snapshot. */
  record?(line: string): void;
}

export interface Extent {
  /** URLs that were found, in links or in sitemaps, and those of them that were checked. */
  known: number;
  checked: number;
  /** All of them were, and all answered. */
  complete: boolean;
  /** Why not. `endless` is a calendar or a set of filters, and `disallowed` a rule for canicrawl itself. */
  stoppedBy: "limit" | "endless" | "user" | "down" | "no-answer" | "disallowed" | "server-limit" | null;
  /** For `disallowed` and `server-limit`, what was not asked for and why. */
  notAsked?: string;
  /** Links that look like actions, which a crawl with credentials leaves alone. They are not among the known URLs. */
  notFollowed: string[];
}

const OTHER_ORIGINS = 100;
const MADE_UP_PATH = "canicrawl-asks-for-a-page-that-is-not-there";
/** Googlebot-Image asks for no pages. */
const SEARCH_AND_AI = MAIN_CRAWLERS.filter(
  ({ name, purpose }) => (purpose === "search" || purpose.startsWith("ai-")) && name !== "Googlebot-Image",
);

/** A site that sends its home page to www or https has moved there. */
async function homeOf(site: Site, { home, kind, hasCredentials }: Target, now: number): Promise<URL> {
  const options = { crawler: GOOGLEBOT, now, isOneOfMany: true, looksBehindBlock: false };
  const { last } = await visit(site, home, { ...options, leaves: hasCredentials ? isAction : undefined });
  if (last.kind === "failed" && wasNotAsked(last.failure)) throw cannotFetch(last.at, last.failure);
  return kind === "live" && isSameSite(last.url, home) ? new URL("/", last.url) : home;
}

export class Survey {
  readonly target: Target;
  readonly site: Site;
  readonly now: number;
  readonly sitemaps: SitemapChecker;
  readonly listedElsewhere = new Map<string, number>();
  readonly budget: number;
  readonly recorder: Recorder | undefined;
  /** These are set once `pages` has started. */
  home: URL;
  rules!: SiteRules;
  crawl!: Crawl;
  listed: ListedUrl[] = [];
  readonly #env: Env;
  readonly #render: boolean | undefined;
  readonly #isThorough: boolean;
  readonly #isFixed: boolean;
  readonly #first: SnapshotHeader["first"];
  readonly #sample: Sample;
  readonly #folder: FolderMap | undefined;
  readonly #listedBlocked: string[] = [];
  #listedHere = 0;
  #actions: ActionLinks | undefined;
  #crawlDelay = 0;
  #madeUp: PageResult | undefined;

  constructor(target: Target, options: SurveyOptions, env: Env) {
    const { kind, name, paths, saved, home, hasCredentials } = target;
    this.target = target;
    this.home = home;
    this.now = saved ? Date.parse(saved.date) : env.now;
    this.budget = Math.max(1, options.maxPages ?? saved?.maxPages ?? (paths ? PAGE_LIMITS.urls : CRAWL_LIMITS.pages));
    this.#env = env;
    this.#render = options.render ?? saved?.render;
    this.#isThorough = options.isThorough ?? false;
    this.#isFixed = options.isFixed ?? saved?.isFixed ?? false;
    this.#first = options.first ?? saved?.first ?? [];
    this.#sample = new Sample(this.budget);
    this.#folder = paths && new FolderMap(paths, home);
    const header = {
      date: new Date(this.now).toISOString(),
      kind,
      name,
      home: hrefOf(home),
      paths,
      maxPages: this.budget,
      first: this.#first,
      render: this.#render,
      isFixed: this.#isFixed,
      hasCredentials,
    };
    this.recorder = options.record && new Recorder(header, options.record);
    this.site = new Site(this.recorder?.recording(target.gatherer) ?? target.gatherer);
    this.sitemaps = new SitemapChecker({
      ...env,
      now: this.now,
      rows() {},
      crawler: GOOGLEBOT,
      ignore: new Set(),
      onListed: (...listed) => this.#onListed(...listed),
    });
  }

  #onListed(listed: ListedUrl, origin: string, isFetchable: boolean): void {
    const { home, listedElsewhere } = this;
    if (origin === home.origin && (home.pathname === "/" || listed.url.startsWith(home.href))) {
      this.#listedHere++;
      if (isFetchable) this.#sample.add(listed);
      else if (this.#listedBlocked.length < this.budget) this.#listedBlocked.push(listed.url);
    } else if (listedElsewhere.has(origin) || listedElsewhere.size < OTHER_ORIGINS)
      listedElsewhere.set(origin, (listedElsewhere.get(origin) ?? 0) + 1);
  }

  async #open(): Promise<void> {
    const { site, now } = this;
    (await site.rules(this.home.origin))?.answered();
    this.home = await homeOf(site, this.target, now);
    const rules = await site.rules(this.home.origin);
    if (!rules)
      throw new CanicrawlError(
        "invalid-input",
        `${this.target.name} holds no robots.txt, nor word that there is none.`,
      );
    this.rules = rules.answered();
    this.#crawlDelay = this.#folder || this.target.saved ? 0 : this.#env.web.crawlDelay(rules);
    const chosen = new Set([this.home, ...this.#first.map((each) => urlOf(each.url))].map(addressOf));
    const isListed = (address: string): boolean => chosen.has(address) || this.sitemaps.listed.has(address);
    if (this.target.hasCredentials) this.#actions = new ActionLinks(this.home, isListed);
    if (!this.#isFixed) await walkSitemaps(site, this.home, this.home.origin, this.sitemaps, true);
  }

  #visitOptions(position: number): Pick<VisitOptions, "render" | "askAs"> {
    const isServed = this.target.kind !== "folder";
    const usual = this.#isThorough && isSampled(position) ? "scripted" : "shells";
    // Under a Crawl-delay, each further name would cost a page's worth of time.
    const names = this.#crawlDelay > 0 ? [GOOGLEBOT] : SEARCH_AND_AI;
    return {
      render: renderPlan(this.#render, isServed ? usual : null),
      askAs: position === 0 && isServed && this.#isThorough ? names : undefined,
    };
  }

  /** Whether a URL that the crawl did not check must be left alone, as an action. */
  leaves(url: URL): boolean {
    return this.#actions ? this.#actions.wasLeft(url) || this.#actions.leavesLink(url) : false;
  }

  /** One more URL, which is not counted among the pages. */
  async ask(url: URL): Promise<NonNullable<SiteGraph["madeUp"]>> {
    const { render } = this.#visitOptions(Number.MAX_SAFE_INTEGER);
    const visited = await visit(this.site, url, {
      crawler: GOOGLEBOT,
      now: this.now,
      isOneOfMany: true,
      looksBehindBlock: false,
      render,
      leaves: (target) => this.#actions?.leavesTarget(target) ?? false,
    });
    const content = contentOf(visited);
    return { page: judgeVisit(visited), traits: content ? contentAt(content) : undefined };
  }

  /** The file on disk that answers for a URL, in a folder. */
  fileOf(href: string): string | undefined {
    const path = this.#folder && /^(?:\/|https?:)/.test(href) ? this.#folder.fileAt(urlOf(href)) : undefined;
    return path && `${this.target.name.replace(/[\\/]+$/, "")}/${path}`;
  }

  /** Runs the crawl. The pages' `depth`, `inlinks` and `value` are filled in by `finish`. */
  async *pages(): AsyncIterable<SitePage> {
    const { stop, progress } = this.#env;
    progress("Reading robots.txt and the sitemaps");
    await untilStopped(this.#open(), stop);
    if (!this.rules) throw new CanicrawlError("unreachable", "It was stopped before the home page was read.");
    const isListed = (address: string): boolean => this.sitemaps.listed.has(address);
    const crawl = new Crawl(this.site, this.home, this.rules, {
      now: this.now,
      stop,
      progress,
      budget: this.budget,
      isListed,
      follows: !this.#isFixed,
      visitOptions: (position) => this.#visitOptions(position),
      listed: this.#listedHere,
      actions: this.#actions,
      wasStopped: this.target.wasStopped ?? false,
      crawlDelay: this.#crawlDelay,
    });
    this.crawl = crawl;
    this.listed = this.#sample.chosen;
    for (const each of this.#first) crawl.addFirst(urlOf(each.url));
    for (const each of [...this.#listedBlocked, ...this.listed.map((listed) => listed.url)])
      crawl.addListed(new URL(each));
    yield* crawl.run();
    const notFollowed = this.#notFollowed;
    if (notFollowed.length > 0 && !this.target.saved) this.#env.notice(notFollowedText(notFollowed));
    if (!this.#folder) return;

    const served = [...crawl.pages.values()].map((page) => ({
      href: page.url,
      file: this.#folder?.fileAt(urlOf(page.url)),
    }));
    const isClean = served.some(({ href, file }) => file?.endsWith(".html") && !/(?:\/|\.html)(?:\?|$)/.test(href));
    for (const each of this.#folder.unreached(new Set(served.map(({ file }) => file)), { isClean }))
      crawl.addFirst(new URL(each));
    yield* crawl.run();
  }

  get #notFollowed(): string[] {
    const { pages, graph } = this.crawl;
    return this.#actions?.notFollowed((address) => pages.has(graph.find(address) ?? -1)) ?? [];
  }

  get extent(): Extent {
    const { crawl } = this;
    const { known, pages } = crawl;
    const isShort = this.#isFixed || pages.size < known || crawl.graph.isFull || this.sitemaps.isFull;
    const short =
      crawl.isSpent || this.#isFixed ? "limit" : crawl.hasEndless ? "endless" : this.target.saved ? "user" : "limit";
    const isUnanswered = [...pages.values()].some(({ reason }) => reason === "unreachable");
    const unasked = [...pages.values()].filter(notAsked);
    const refusal =
      (unasked[0] && notAsked(unasked[0])) ?? this.sitemaps.notAsked ?? (this.#madeUp && notAsked(this.#madeUp));
    const ended = crawl.stoppedBy ?? (this.target.wasStopped ? "user" : (refusal?.cause as Extent["stoppedBy"]));
    const stoppedBy = ended ?? (isShort ? short : isUnanswered ? "no-answer" : null);
    return {
      known: Math.max(known, pages.size),
      checked: pages.size - unasked.length,
      complete: stoppedBy === null,
      stoppedBy,
      notAsked: crawl.limitReached ? `The crawl ended early: ${crawl.limitReached}.` : refusal?.message,
      notFollowed: this.#notFollowed,
    };
  }

  /** A redirect adds nothing to the depth of where it leads. */
  #setDepths(): void {
    const { pages, graph, redirects } = this.crawl;
    const order: number[] = [];
    const reach = (start: number, depth: number): void => {
      for (let id: number | undefined = start; id !== undefined; id = redirects.get(id)) {
        const page = pages.get(id);
        if (page?.depth !== null) return;
        page.depth = depth;
        order.push(id);
      }
    };
    reach(0, 0);
    for (const id of order) graph.eachLink(id, (to) => reach(to, (pages.get(id)?.depth ?? 0) + 1));
  }

  /** Runs the crawl to its end. */
  async finish(): Promise<SiteGraph> {
    for await (const _ of this.pages());
    const { pages, graph, traits } = this.crawl;
    const pageAt = (address: string): SitePage | undefined => pages.get(graph.find(address) ?? -1);
    const isAskable = this.#isThorough && !this.#folder && !this.crawl.stoppedBy;
    const madeUp = isAskable ? await untilStopped(this.ask(new URL(MADE_UP_PATH, this.home)), this.#env.stop) : null;
    this.#madeUp = madeUp?.page;
    this.#setDepths();
    for (const [at, [id, page]] of [...pages].entries()) {
      if (this.#folder) page.file = this.fileOf(page.url);
      graph.eachLink(id, (to) => {
        const target = pages.get(to);
        if (target && ++target.inlinks <= CRAWL_LIMITS.linkedFrom) target.linkedFrom.push(at);
      });
    }
    for (const { url: href, value } of this.#first) {
      const page = pageAt(addressOf(urlOf(href)));
      if (page && value !== undefined) page.value = (page.value ?? 0) + value;
    }
    const linksTo = (isWanted: (page: SitePage) => boolean): Link[] => {
      const wanted = new Map([...pages].filter(([, page]) => isWanted(page)));
      const links: Link[] = [];
      for (const [id, from] of wanted.size > 0 ? pages : []) {
        graph.eachLink(id, (target, line) => {
          const to = wanted.get(target);
          if (to && links.length < CRAWL_LIMITS.known) links.push({ from, to, line });
        });
      }
      return links;
    };
    return {
      home: hrefOf(this.home),
      pages: [...pages.values()],
      complete: this.extent.complete,
      hasWholeSitemap: this.sitemaps.complete && this.#listedHere > 0,
      listedElsewhere: this.listedElsewhere,
      contentAt: (page) => traits.get(page),
      madeUp: madeUp ?? null,
      pageAt,
      linksTo,
    };
  }
}
