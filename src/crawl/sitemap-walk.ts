// Fetches a site's sitemaps, and the sitemaps that they list.

import pMap from "p-map";
import { CHILD_RULES } from "../checks/sitemap/entry.ts";
import { uniqueBy } from "../core/collections.ts";
import { isGone, isTemporaryFailure, locationOf } from "../core/fetcher.ts";
import { FETCH_LIMITS, PAGE_LIMITS, SITEMAP_LIMITS } from "../core/limits.ts";
import type { Omission } from "../core/outcome.ts";
import { count, figure, quote } from "../core/text.ts";
import { addressOf, hrefOf, httpUrl, isAbsoluteUrl, MADE_UP_PATH, normalPath, urlOf } from "../core/url.ts";
import type { AnsweredFacts } from "../page/facts.ts";
import { ROBOTS_PATH } from "../robots/robots.ts";
import { followRedirects, whyGivenUp } from "../site/redirects.ts";
import type { SiteRules } from "../site/rules.ts";
import type { Site } from "../site/site.ts";
import { cannotFetch } from "../site/source.ts";
import type { SitemapAnswer } from "../sitemap/facts.ts";
import type { EntryContext, SitemapChecker, SitemapProgress } from "./sitemap-checker.ts";

interface QueuedSitemap {
  url: URL;
  /** Where the walk that found it began. */
  root: URL;
  /** The indexes above it, and the entry that lists it. */
  ancestors: string[];
  parent?: { file: string; line: number };
  /** Set for a guessed URL. A `usual` guess is ignored if missing, and a `spare` one unless it is a sitemap. */
  guess?: "usual" | "spare";
}

type Root = Pick<QueuedSitemap, "url" | "guess">;

/** One connection is left free, so that the next file to be judged can always be fetched. */
const FILES_AT_ONCE = FETCH_LIMITS.perHost - 1;

function folderOf({ pathname }: URL): string {
  return pathname.replace(/[^/]*$/, "");
}

function usable(rules: SiteRules | null): SiteRules | "unknown" {
  return rules && !rules.source.failure ? rules : "unknown";
}

async function isAbsent(site: Site, { guess, url }: QueuedSitemap, sitemap: SitemapProgress): Promise<boolean> {
  const { status, facts, failure, redirects } = sitemap;
  if (!guess || facts?.kind) return false;
  if (status) return guess === "spare" ? !isTemporaryFailure(status) : isGone(status);
  if (!facts) return !failure;
  // WordPress adds a slash to any URL.
  const isSentAway = redirects.some(({ to }) => to !== `${hrefOf(url)}/`);
  if (guess === "spare" || isSentAway || facts.stop?.why !== "unsupported-format") return guess === "spare";
  // A page in its place is a broken sitemap, unless the site answers every URL with a page.
  const madeUp = await site.page(new URL(MADE_UP_PATH, url));
  return madeUp.kind !== "answered" || !isGone(madeUp.status);
}

function leftOut(kind: Omission["kind"], cause: string, reason: string, sitemaps = 1): Omission {
  return { kind, cause, count: sitemaps, unit: "sitemap", reason };
}

class Walk {
  readonly #site: Site;
  readonly #checker: SitemapChecker;
  readonly #contextFor: (at: URL, root: URL) => Promise<EntryContext>;
  readonly #seen = new Set<string>();

  constructor(site: Site, checker: SitemapChecker, contextFor: (at: URL, root: URL) => Promise<EntryContext>) {
    this.#site = site;
    this.#checker = checker;
    this.#contextFor = contextFor;
  }

  /** Files are fetched concurrently but judged in order, after `turn`, so that every run gives the same findings. */
  async #read({ url: start, root }: QueuedSitemap, sitemap: SitemapProgress, turn: Promise<unknown>): Promise<void> {
    const ask = async (url: URL): Promise<{ url: URL; answer: SitemapAnswer; next: URL | null }> => {
      const context = await this.#contextFor(url, root);
      const rules = context.rulesFor(url.origin);
      if (typeof rules !== "string" && sitemap.verdict?.allowed !== false)
        sitemap.verdict = rules.check(sitemap.crawler, normalPath(url));
      const answer = await this.#site.sitemap(url, async (entries, kind) => {
        await turn;
        await this.#checker.add(sitemap, context, entries, kind);
      });
      const next =
        answer.kind === "answered" && !answer.file && answer.location !== null && httpUrl(answer.location, url);
      if (next) sitemap.redirects.push({ url: hrefOf(url), status: answer.status, to: hrefOf(next) });
      return { url, answer, next: next || null };
    };
    const { last, end } = await followRedirects(start, {
      limit: PAGE_LIMITS.redirects,
      ask,
      targetOf: ({ next }) => next,
    });
    const { url, answer } = last;
    if (end !== "arrived") sitemap.failure = { code: "unreachable", cause: whyGivenUp(end) };
    else if (answer.kind === "unknown")
      sitemap.unchecked.push(
        this.#checker.wasStopped
          ? leftOut("unjudged", "stopped", `The crawl was stopped before ${hrefOf(url)} was read.`)
          : leftOut("setAside", "out-of-reach", `${hrefOf(url)} was not read, as this check does not reach it.`),
      );
    else if (answer.kind === "failed") [sitemap.failure, sitemap.isSilent] = [answer, answer.code === "unreachable"];
    else if (answer.file) sitemap.facts = answer.file;
    else
      [sitemap.status, sitemap.failure] = [
        answer.status,
        { code: "unreachable", cause: `the site answered ${answer.status}` },
      ];
  }

  #childrenOf({ root, parent, ...queued }: QueuedSitemap, sitemap: SitemapProgress): QueuedSitemap[] {
    const { log, notChecked } = this.#checker;
    const { name: file } = sitemap;
    const ancestors = [...queued.ancestors, file];
    if (parent)
      log.run(
        CHILD_RULES,
        { url: file, isIndex: sitemap.facts?.kind === "sitemapindex", isAncestor: false },
        { url: file, ...parent },
      );
    const before = notChecked.length;
    const children = sitemap.children.splice(0).flatMap(({ loc: url, line }): QueuedSitemap[] => {
      log.run(CHILD_RULES, { url, isIndex: false, isAncestor: ancestors.includes(url) }, { url, file, line });
      if (this.#seen.has(url)) return [];
      if (this.#seen.size >= SITEMAP_LIMITS.files || ancestors.length > SITEMAP_LIMITS.indexDepth) {
        notChecked.push(url);
        return [];
      }
      this.#seen.add(url);
      return [{ url: urlOf(url), root, ancestors, parent: { file, line } }];
    });
    const limits = `${figure(SITEMAP_LIMITS.files)} files and ${SITEMAP_LIMITS.indexDepth} levels of index`;
    const past = notChecked.length - before;
    const reason = `Not checked: ${count(past, "listed sitemap")}, past this check's limits of ${limits}.`;
    if (past > 0) sitemap.unchecked.push(leftOut("unjudged", "limit", reason, past));
    return children;
  }

  /** `onRoot` is called for each root before it is judged. */
  async run(roots: readonly Root[], onRoot: (sitemap: SitemapProgress) => void): Promise<void> {
    const checker = this.#checker;
    let level = roots
      .slice(0, SITEMAP_LIMITS.files)
      .map((root): QueuedSitemap => ({ ...root, root: root.url, ancestors: [] }));
    for (const { url } of level) this.#seen.add(hrefOf(url));
    for (const { url } of roots.slice(SITEMAP_LIMITS.files)) checker.notChecked.push(hrefOf(url));
    let last: Promise<unknown> = Promise.resolve();

    const check = async (queued: QueuedSitemap, turn: Promise<unknown>): Promise<QueuedSitemap[]> => {
      const sitemap = { ...checker.open(hrefOf(queued.url)), isChild: !!queued.parent, isGuess: !!queued.guess };
      if (checker.isFull)
        sitemap.unchecked.push(
          leftOut("unjudged", "limit", "Not checked: the limit of URLs was reached before this file."),
        );
      else await this.#read(queued, sitemap, turn);
      await turn;
      if (await isAbsent(this.#site, queued, sitemap)) return [];
      if (!sitemap.facts && !sitemap.failure && !checker.isFull) checker.notChecked.push(sitemap.name);
      if (!queued.parent) onRoot(sitemap);
      const children = this.#childrenOf(queued, sitemap);
      checker.close(sitemap);
      return children;
    };
    while (level.length > 0) {
      const inOrder = (queued: QueuedSitemap): Promise<QueuedSitemap[]> => {
        const done = check(queued, last);
        last = done.catch(() => {});
        return done;
      };
      level = (await pMap(level, inOrder, { concurrency: FILES_AT_ONCE })).flat();
    }
  }
}

/** `rootsFor` picks the first sitemaps from those in the robots.txt of `origin`. Without it, `url` is the sitemap. */
async function walk(
  site: Site,
  url: URL,
  origin: string,
  checker: SitemapChecker,
  rootsFor?: (declared: Root[]) => Root[],
): Promise<void> {
  const siteRules = (await site.rules(origin))?.answered() ?? null;
  const lines = siteRules?.robots.sitemaps ?? [];
  const declared = uniqueBy(
    lines.filter(isAbsoluteUrl).map((each) => new URL(each)),
    addressOf,
  );
  const named = new Set(declared.map(addressOf));
  // If robots.txt redirects to another origin's, as from example.com to www, the site has moved there too.
  const movedTo = URL.parse(siteRules?.source.redirects.at(-1)?.to ?? "");
  const home = movedTo?.pathname === ROBOTS_PATH ? movedTo.origin : origin;

  const contextFor = async (at: URL, root: URL): Promise<EntryContext> => {
    const known = new Map([
      [at.origin, await site.rules(at.origin)],
      [home, await site.rules(home)],
      [origin, siteRules],
    ]);
    const isVouchedFor = named.has(addressOf(root)) || origin !== url.origin;
    return {
      scope: isVouchedFor
        ? { origin: home, folder: "/" }
        : { origin: at.origin, folder: folderOf(at.href.startsWith(root.origin + folderOf(root)) ? root : at) },
      indexScope: { origin: origin === url.origin ? at.origin : origin, folder: "/" },
      site: home,
      rulesFor: (each) => usable(known.get(each) ?? null),
    };
  };
  const relative = rootsFor ? lines.filter((line) => !isAbsoluteUrl(line)) : [];
  const roots = rootsFor?.(declared.map((each) => ({ url: each }))) ?? [{ url }];
  await new Walk(site, checker, contextFor).run(roots, ({ failure, status, unchecked }) => {
    if (failure && failure.code !== "challenged" && !status && !rootsFor) throw cannotFetch(url.href, failure);
    for (const line of relative.splice(0)) {
      const reason = `robots.txt also names ${quote(line)}, which is not a full URL. Google ignores it, and it was not checked.`;
      unchecked.push(leftOut("unjudged", "relative", reason));
    }
  });
}

/** For a path that ends in a slash. One that fails or redirects is a part of a site, unless `pathname`, where it ends, is named as a sitemap or a feed. */
function mayBeSitemap({ status, served, looksLikeHtml, shortText }: AnsweredFacts, pathname: string): boolean {
  if (status >= 300) return /sitemap|\.(?:xml|rss|gz|txt)$|\/(?:feeds?|rss2?|atom)\/?$/i.test(pathname);
  if (!served) return !looksLikeHtml && (shortText === undefined || /^(?:<|https?:)/.test(shortText));
  // Sitemaps are often sent as text/html.
  return /^<(?:\w+:)?(?:urlset|sitemapindex|rss|feed)>$/.test(served.bodyStart?.name ?? "");
}

/** The home page, if a URL such as example.com/docs/ names a site and not a sitemap. */
export async function homeAt(site: Site, typed: URL, hops = 0): Promise<URL | undefined> {
  const url = new URL(typed.href.replace(/\/index\.(?:html?|php)$/, "/"));
  const { pathname, search } = url;
  if (pathname === "/" || pathname === ROBOTS_PATH) return search ? undefined : new URL("/", url);
  if (search || /sitemap|\.(?:xml|gz|txt|rss|atom|x?html?|php|as[hp]x?|jsp)$/i.test(pathname)) return undefined;
  const facts = await site.page(url);
  if (facts.kind !== "answered") return undefined;
  const target = httpUrl(locationOf(facts) ?? "", url);
  if (target?.href === `${url.origin}/`) return pathname.endsWith("/") ? url : undefined;
  if (target?.origin === url.origin && target.href !== url.href && target.pathname.endsWith("/"))
    return hops < PAGE_LIMITS.redirects ? homeAt(site, target, hops + 1) : undefined;
  return pathname.endsWith("/") && !mayBeSitemap(facts, (target ?? url).pathname) ? url : undefined;
}

/** Checks the sitemap at `url`, or a site's. For a site that has none, it tells what its sitemap.xml answers. */
export async function walkSitemaps(
  site: Site,
  { url, home }: { url: URL; home: URL | undefined },
  origin: string,
  checker: SitemapChecker,
): Promise<void> {
  if (!home) return walk(site, url, origin, checker);
  await walkSiteSitemaps(site, home, checker, origin);
  if (checker.summary().files.length === 0)
    await walk(site, home, origin, checker, () => [{ url: new URL("sitemap.xml", home) }]);
}

/** A site under a path may have a sitemap there that its host's robots.txt does not name. */
function withOwnSitemap(declared: Root[], home: URL): Root[] {
  const isNamed = home.pathname === "/" || declared.some(({ url }) => url.href.startsWith(home.href));
  return isNamed ? declared : [...declared, { url: new URL("sitemap.xml", home), guess: "spare" }];
}

/** Having no sitemap is no error here. A site under a path may have one there, or share its host's. */
export async function walkSiteSitemaps(
  site: Site,
  home: URL,
  checker: SitemapChecker,
  origin = home.origin,
): Promise<void> {
  const [own, top] = [new URL("sitemap.xml", home), new URL("/sitemap.xml", home)];
  await walk(site, home, origin, checker, (declared) => {
    if (declared.length > 0) return withOwnSitemap(declared, home);
    return [{ url: own, guess: "usual" }, ...(own.href === top.href ? [] : [{ url: top, guess: "spare" } as const])];
  });
  if (checker.summary().files.length > 0) return;
  // Astro and Gatsby give theirs the first name. The second is for a part of a site that is itself under a path.
  const others = [
    new URL("sitemap-index.xml", home),
    new URL(`${home.origin}${home.pathname.replace(/(?<=^\/[^/]*\/).*/, "")}sitemap.xml`),
  ];
  const untried = others.filter(({ href }) => href !== own.href);
  await walk(site, home, origin, checker, () => untried.map((url) => ({ url, guess: "spare" })));
}
