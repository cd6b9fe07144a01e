// Fetches a site's sitemaps, and the sitemaps that they list.

import pMap from "p-map";
import { CHILD_RULES } from "../checks/sitemap/entry.ts";
import { uniqueBy } from "../core/collections.ts";
import { FETCH_LIMITS, PAGE_LIMITS, SITEMAP_LIMITS } from "../core/limits.ts";
import { count, figure, quote } from "../core/text.ts";
import { addressOf, hrefOf, httpUrl, isAbsoluteUrl, normalPath, urlOf } from "../core/url.ts";
import { ROBOTS_PATH } from "../robots/robots.ts";
import type { SiteRules } from "../site/rules.ts";
import type { Site } from "../site/site.ts";
import { cannotFetch } from "../site/source.ts";
import type { EntryContext, SitemapChecker, SitemapProgress } from "./sitemap-checker.ts";

interface QueuedSitemap {
  url: URL;
  /** Where the walk that found it began. */
  root: URL;
  /** The indexes above it, and the entry that lists it. */
  ancestors: string[];
  parent?: { file: string; line: number };
}

/** One request is left free, so that the file whose turn it is can always be fetched. */
const FILES_AT_ONCE = FETCH_LIMITS.perHost - 1;

function usable(rules: SiteRules | null): SiteRules | "unknown" {
  return rules && !rules.source.failure ? rules : "unknown";
}

class Walk {
  readonly #site: Site;
  readonly #checker: SitemapChecker;
  readonly #contextFor: (at: URL, root: URL) => Promise<EntryContext>;
  readonly #met = new Set<string>();

  constructor(site: Site, checker: SitemapChecker, contextFor: (at: URL, root: URL) => Promise<EntryContext>) {
    this.#site = site;
    this.#checker = checker;
    this.#contextFor = contextFor;
  }

  /** Files are asked for together but judged in `turn`, so that every run gives the same findings. */
  async #read({ url: start, root }: QueuedSitemap, reading: SitemapProgress, turn: Promise<unknown>): Promise<void> {
    for (let url = start; reading.redirects.length <= PAGE_LIMITS.redirects; ) {
      const context = await this.#contextFor(url, root);
      const rules = context.rulesFor(url.origin);
      if (typeof rules !== "string" && reading.verdict?.allowed !== false)
        reading.verdict = rules.check(reading.crawler, normalPath(url));
      const answer = await this.#site.sitemap(url, async (entries, kind) => {
        await turn;
        await this.#checker.add(reading, context, entries, kind);
      });
      if (answer.kind === "unknown") {
        this.#checker.notChecked.push(reading.name);
        reading.unchecked.push(`${hrefOf(url)} was not read, as this check does not reach it.`);
        return;
      }
      const next = answer.kind === "answered" && answer.location !== null ? httpUrl(answer.location, url) : null;
      if (answer.kind === "failed") reading.failure = answer;
      else if (answer.file) reading.facts = answer.file;
      else if (next) reading.redirects.push({ url: hrefOf(url), status: answer.status, to: hrefOf(next) });
      else
        Object.assign(reading, {
          status: answer.status,
          failure: { code: "unreachable", cause: `the site answered ${answer.status}` },
        });
      if (!next) return;
      url = next;
    }
    reading.failure = { code: "unreachable", cause: `it redirects more than ${PAGE_LIMITS.redirects} times` };
  }

  #childrenOf({ root, parent, ...stop }: QueuedSitemap, reading: SitemapProgress): QueuedSitemap[] {
    const { log, notChecked } = this.#checker;
    const { name: file } = reading;
    const ancestors = [...stop.ancestors, file];
    if (parent)
      log.run(
        CHILD_RULES,
        { url: file, isIndex: reading.facts?.kind === "sitemapindex", isAncestor: false },
        { url: file, ...parent },
      );
    const before = notChecked.length;
    const children = reading.children.splice(0).flatMap(({ loc: url, line }): QueuedSitemap[] => {
      log.run(CHILD_RULES, { url, isIndex: false, isAncestor: ancestors.includes(url) }, { url, file, line });
      if (this.#met.has(url)) return [];
      if (this.#met.size >= SITEMAP_LIMITS.files || ancestors.length > SITEMAP_LIMITS.indexDepth) {
        notChecked.push(url);
        return [];
      }
      this.#met.add(url);
      return [{ url: urlOf(url), root, ancestors, parent: { file, line } }];
    });
    const limits = `${figure(SITEMAP_LIMITS.files)} files and ${SITEMAP_LIMITS.indexDepth} levels of index`;
    if (notChecked.length > before)
      reading.unchecked.push(
        `Not checked: ${count(notChecked.length - before, "listed sitemap")}, past this check's limits of ${limits}.`,
      );
    return children;
  }

  /** `onRoot` is shown each of the roots before it is judged. */
  async run(roots: readonly URL[], onRoot: (reading: SitemapProgress) => void): Promise<void> {
    const checker = this.#checker;
    let level = roots.slice(0, SITEMAP_LIMITS.files).map((url): QueuedSitemap => ({ url, root: url, ancestors: [] }));
    for (const { url } of level) this.#met.add(hrefOf(url));
    for (const url of roots.slice(SITEMAP_LIMITS.files)) checker.notChecked.push(hrefOf(url));
    let last: Promise<unknown> = Promise.resolve();

    const check = async (stop: QueuedSitemap, turn: Promise<unknown>): Promise<QueuedSitemap[]> => {
      const reading = checker.open(hrefOf(stop.url));
      if (checker.isFull) reading.unchecked.push("Not checked: the limit of URLs was reached before this file.");
      else await this.#read(stop, reading, turn);
      await turn;
      if (!stop.parent) onRoot(reading);
      const children = this.#childrenOf(stop, reading);
      checker.close(reading);
      return children;
    };
    while (level.length > 0) {
      const inOrder = (stop: QueuedSitemap): Promise<QueuedSitemap[]> => {
        const done = check(stop, last);
        last = done.catch(() => {});
        return done;
      };
      level = (await pMap(level, inOrder, { concurrency: FILES_AT_ONCE })).flat();
    }
  }
}

/** Checks a sitemap by its URL or, given a site, those that the robots.txt of `origin` names, else /sitemap.xml. */
export async function walkSitemaps(
  site: Site,
  url: URL,
  origin: string,
  checker: SitemapChecker,
  isSite = !url.search && (url.pathname === "/" || url.pathname === ROBOTS_PATH),
): Promise<void> {
  const siteRules = (await site.rules(origin))?.answered() ?? null;
  const lines = siteRules?.robots.sitemaps ?? [];
  const declared = uniqueBy(
    lines.filter(isAbsoluteUrl).map((each) => new URL(each)),
    addressOf,
  );
  const named = new Set(declared.map(addressOf));
  // A site whose robots.txt moved, as from example.com to www, has moved too.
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
        : { origin: at.origin, folder: at.pathname.replace(/[^/]*$/, "") },
      indexScope: { origin: origin === url.origin ? at.origin : origin, folder: "/" },
      site: home,
      rulesFor: (each) => usable(known.get(each) ?? null),
    };
  };
  const unread = isSite ? lines.filter((line) => !isAbsoluteUrl(line)) : [];
  const roots = !isSite ? [url] : declared.length > 0 ? declared : [new URL("sitemap.xml", url)];
  await new Walk(site, checker, contextFor).run(roots, ({ failure, status, unchecked }) => {
    if (failure && failure.code !== "challenged" && !status && !isSite) throw cannotFetch(url.href, failure);
    for (const line of unread.splice(0))
      unchecked.push(
        `robots.txt also names ${quote(line)}, which is not a full URL. Google ignores it, and it was not checked.`,
      );
  });
}
