import { uniqueBy } from "../../core/collections.ts";
import type { Fetcher, Progress } from "../../core/fetcher.ts";
import { bySeverity } from "../../core/finding.ts";
import { SITEMAP_LIMITS } from "../../core/limits.ts";
import type { Chunks } from "../../core/streams.ts";
import { count, list, quote } from "../../core/text.ts";
import { addressOf, isAbsoluteUrl } from "../../core/url.ts";
import type { Crawler } from "../../crawlers/crawler.ts";
import { ROBOTS_PATH } from "../../robots/robots.ts";
import { SeenUrls } from "../../sitemap/seen.ts";
import { Coverage } from "../coverage.ts";
import { pageContext } from "../page/context.ts";
import { cannotFetch, type RobotsSource } from "../robots-source.ts";
import { RulesByOrigin, SiteRules } from "../site-rules.ts";
import { FileCheck, type Run, type Setting } from "./file-check.ts";
import { checkListedPages } from "./pages.ts";
import type { SitemapReport } from "./result.ts";
import { type Walked, walkSitemaps } from "./walk.ts";

export interface SitemapOptions {
  crawler: Crawler;
  now: number;
  /** A file to judge by in place of the site's own, and the origin that it stands in for. */
  robots?: RobotsSource;
  origin?: string | null;
  /** How many of the listed URLs get the page check. */
  pages?: number;
  /** Where the check stops, and says that it is partial. */
  maxUrls?: number;
  progress?: Progress;
}

function startRun({
  crawler,
  now,
  pages = 0,
  maxUrls = SITEMAP_LIMITS.totalUrls,
  progress,
  robots,
}: SitemapOptions): Run {
  if (robots?.failure) throw cannotFetch(robots.name, robots.failure);
  return { crawler, now, seen: new SeenUrls(), urls: 0, maxUrls, sampleSize: pages, progress };
}

async function finish(
  { checks, notChecked }: Pick<Walked, "checks" | "notChecked">,
  fetcher: Fetcher | null,
  store: RulesByOrigin,
  coverage: Coverage,
  { crawler, now, pages: most, progress }: SitemapOptions,
): Promise<SitemapReport> {
  const pages =
    most && fetcher
      ? await checkListedPages(checks, most, pageContext(fetcher, store, crawler, now), fetcher, progress)
      : [];
  const sum = (key: "urls" | "judged"): number => checks.reduce((total, check) => total + check[key], 0);
  return {
    files: checks.map(({ file }) => file),
    blocked: checks.flatMap(({ blocked }) => blocked),
    findings: checks.flatMap(({ log }) => log.findings).sort(bySeverity),
    urls: sum("urls"),
    judged: sum("judged"),
    crawler: crawler.name,
    complete: notChecked.length === 0 && checks.every(({ complete }) => complete),
    notChecked,
    originUnclear: coverage.guessedWrong,
    pages,
  };
}

/** Checks a file. It uses the network only for the page check, and opens none of an index's sitemaps. */
export async function checkSitemapFile(
  name: string,
  chunks: Chunks,
  fetcher: Fetcher | null,
  options: SitemapOptions,
): Promise<SitemapReport> {
  const check = new FileCheck(name, startRun(options));
  const given = options.robots && new SiteRules(options.robots);
  const coverage = new Coverage(options.origin, options.robots?.origin);
  await check.read(chunks, {
    scope: options.origin ? { origin: options.origin, folder: "/" } : null,
    rulesFor: (origin) => given && (coverage.excludes(origin) ? null : given),
  });
  const notChecked = check.children.map(({ loc }) => loc);
  if (notChecked.length > 0) {
    check.skip(
      `The ${count(notChecked.length, "sitemap")} that this index lists were not checked: ${list(notChecked, 3)}. Give the index's URL to check them.`,
    );
  }
  const store = new RulesByOrigin(fetcher);
  if (given && coverage.origin) store.give(coverage.origin, given);
  return finish({ checks: [check], notChecked }, fetcher, store, coverage, options);
}

/** The sitemaps that a site's robots.txt names. */
function declaredBy(rules: SiteRules | null): URL[] {
  const urls = rules?.robots.sitemaps.filter(isAbsoluteUrl).map((url) => new URL(url)) ?? [];
  return uniqueBy(urls, addressOf);
}

/** Checks a sitemap by its URL or, given a site, those that its robots.txt names, else /sitemap.xml. */
export async function checkSitemapUrl(
  url: URL,
  fetcher: Fetcher,
  options: SitemapOptions,
  store = new RulesByOrigin(fetcher),
): Promise<SitemapReport> {
  const run = startRun(options);
  const site = options.origin ?? options.robots?.origin ?? url.origin;
  if (options.robots) store.give(site, new SiteRules(options.robots));
  const siteRules = await store.get(site);
  const isSite = !url.search && (url.pathname === "/" || url.pathname === ROBOTS_PATH);
  if (siteRules?.source.failure) throw cannotFetch(siteRules.source.name, siteRules.source.failure);

  const declared = declaredBy(siteRules);
  const named = new Set(declared.map(addressOf));
  // A site whose robots.txt moved, as from example.com to www, has moved too.
  const movedTo = URL.parse(siteRules?.source.redirects.at(-1)?.to ?? "");
  const home = movedTo?.pathname === ROBOTS_PATH ? movedTo.origin : site;
  const settingFor = async (at: URL, root: URL): Promise<Setting> => {
    const known = new Map<string, SiteRules | null>([
      [at.origin, await store.get(at.origin)],
      [home, await store.get(home)],
      [site, siteRules],
    ]);
    const isVouchedFor = named.has(addressOf(root)) || site !== url.origin;
    const scope = isVouchedFor
      ? { origin: home, folder: "/" }
      : { origin: at.origin, folder: at.pathname.replace(/[^/]*$/, "") };
    return { scope, rulesFor: (origin) => known.get(origin) ?? null };
  };

  const roots = !isSite ? [url] : declared.length > 0 ? declared : [new URL("/sitemap.xml", url)];
  const walked = await walkSitemaps(roots, { fetcher, run, settingFor });
  const [failure] = walked.failures;
  if (failure && !isSite) throw cannotFetch(url.href, failure);
  for (const value of isSite ? (siteRules?.robots.sitemaps ?? []) : []) {
    if (!isAbsoluteUrl(value))
      walked.checks[0]?.skip(
        `robots.txt also names ${quote(value)}, which is not a full URL. Google ignores it, and it was not checked.`,
      );
  }
  return finish(walked, fetcher, store, new Coverage(site), options);
}
