// Rules about pages that are kept out of the index, canonicalised or duplicated.

import { groupBy } from "../../core/collections.ts";
import { clip, count, figure } from "../../core/text.ts";
import { pathOf } from "../../core/url.ts";
import { LISTING } from "../../page/bare.ts";
import { causeOf, causeText, placeOf } from "../page/cause.ts";
import { isSurelyFlawed } from "../page/failure.ts";
import { type Problem, rulesAbout } from "../rule.ts";
import { listing } from "../sitemap/examples.ts";
import { DUPLICATE_PAGE, NOT_INDEXABLE, PAGE_CANONICALISED, PAGE_REDIRECTS } from "../sitemap/pages.ts";
import { about, linking, TWO_PAGES } from "./examples.ts";
import { isMeantForSearch, MANY, SEVERAL } from "./excluded.ts";
import { type GraphPage, type SiteGraph, underText } from "./graph.ts";

const rule = rulesAbout<SiteGraph>();

/** This many different pages with one canonical suggest a mistake in a template. */
const SHARING_PAGES = 3;

/** Whether these noindex pages are more than the usual login and search pages. */
function areMany(urls: readonly string[], { pages, home }: SiteGraph): boolean {
  const isOrdinary = (url: string): boolean => url !== home && isMeantForSearch({ url, depth: 1 }, home);
  const ordinary = urls.filter(isOrdinary).length;
  const isMost =
    ordinary >= SEVERAL && ordinary > pages.filter(({ state, url }) => state === "indexable" && isOrdinary(url)).length;
  return isMost || urls.filter((url) => !LISTING.test(url)).length >= MANY;
}

function pagesText(pages: readonly GraphPage[], one: string, many: string): string {
  return pages.length > 1
    ? `${figure(pages.length)} pages${underText(pages)} ${many}`
    : `${clip(pages[0]?.url ?? "")} ${one}`;
}

/** The owner wants it found: it is in a sitemap, or has clicks. */
export function isWanted({ inSitemap, value }: GraphPage): boolean {
  return inSitemap || Boolean(value);
}

export function knownCause({ directives }: GraphPage, { pages, contentAt, home: top }: SiteGraph): string | undefined {
  const home = pages.find((page) => page.depth === 0 && contentAt(page));
  const source = directives?.noindex?.source;
  if (!source || home?.directives?.noindex?.source !== source) return undefined;
  if (contentAt(home)?.isWordPress && home.directives.nofollow)
    return 'WordPress does this while "Discourage search engines from indexing this site" is ticked. Untick it under Settings, Reading.';
  // A section may well be kept out on purpose.
  if (pathOf(top) !== "/") return undefined;
  return `The home page has it too, so it is probably a setting left from staging. Remove the ${source.startsWith("<") ? "tag from the template" : "header from the server or the host"}.`;
}

function exclusionProblems(pages: GraphPage[], site: SiteGraph, advise: (page: GraphPage) => string): Problem[] {
  return [...groupBy(pages, causeOf)].flatMap(([cause, same]) => {
    const heading = `${pagesText(same, causeText(same, 1), causeText(same, 2))}.`;
    const fix = knownCause(same[0], site) ?? advise(same[0]);
    return same.map((page) => ({
      url: page.url,
      ...placeOf(page),
      cause,
      heading,
      fix,
      message: page.summary,
    }));
  });
}

/** The URL without its query, pagination, index file name or /amp suffix. */
export function stemOf(url: string): string {
  return url
    .replace(/\?.*/, "")
    .replace(/\/(?:(?:page[/-]?)?\d+\/?|index\.\w+|amp\/?)?$/, (end) => (/^\/\d/.test(end) ? end : ""));
}

/** Canonicals that many different pages name, with those pages. Versions and copies of one page count once. */
export function sharedCanonicalsOf({ pages, contentAt, pageAt }: SiteGraph): [canonical: string, pages: GraphPage[]][] {
  const lastName = (url: string): string | undefined => stemOf(url).split("/").at(-1);
  const pointing = pages.filter(
    ({ state, url, canonical }) => state === "canonicalised" && lastName(url) !== lastName(canonical?.url ?? ""),
  );
  return [...groupBy(pointing, ({ canonical }) => canonical?.url ?? "")].filter(([canonical, same]) => {
    const target = pageAt(canonical);
    const texts = new Set(same.map((page) => contentAt(page)?.textHash ?? page.url));
    texts.delete((target && contentAt(target)?.textHash) ?? "");
    return texts.size >= SHARING_PAGES;
  });
}

const TO_HOME = '<link rel="canonical" href="https://example.com/">';
const THREE = linking("/a", "/b", "/c");

export const ACROSS_RULES = [
  rule({
    id: "shared-canonical",
    severity: "error",
    explanation: `${SHARING_PAGES} or more different pages name one canonical, which asks Google to drop them all for that one.`,
    fix: "The template probably gives every page the same canonical. Make each page name itself, and keep them in the sitemap.",
    bad: { "/": THREE, "/a": about("A", TO_HOME), "/b": about("B", TO_HOME), "/c": about("C", TO_HOME) },
    good: { "/": THREE, "/a": about("A"), "/b": about("B"), "/c": about("C") },
    check: (site) =>
      sharedCanonicalsOf(site).flatMap(([cause, same]) => {
        const heading = `${figure(same.length)} different pages${underText(same)} name ${clip(cause)} as their canonical.`;
        return same.map((page) => ({ url: page.url, ...placeOf(page), cause, heading, message: page.summary }));
      }),
  }),
  rule({
    ...NOT_INDEXABLE,
    check(site) {
      // A listed URL that is blocked has a finding of its own.
      const isLost = (page: GraphPage): boolean => isWanted(page) && page.indexable === false;
      const isBlocked = ({ finalState, value, inSitemap, redirected }: GraphPage): boolean =>
        finalState === "blocked" && (inSitemap ? redirected : Boolean(value));
      const advise = ({ nextStep, inSitemap }: GraphPage): string =>
        `${nextStep}${inSitemap ? " Only if it is meant to stay out of search, stop listing it." : ""}`;
      return exclusionProblems(
        site.pages.filter((page) => isLost(page) || isBlocked(page)),
        site,
        advise,
      );
    },
  }),
  rule({
    id: "noindex-pages",
    severity: "note",
    explanation: `Linked pages that no sitemap lists are noindex. From ${MANY} with one cause, or ${SEVERAL} that outnumber the pages that can be indexed, it is a warning, not counting tags, archives and later pages of lists.`,
    bad: { ...TWO_PAGES, "/a": { head: '<meta name="robots" content="noindex">' } },
    good: TWO_PAGES,
    check(site) {
      const pages = site.pages.filter((page) => page.state === "noindex" && !isWanted(page) && page.depth !== 0);
      const problems = exclusionProblems(
        pages,
        site,
        () => "Nothing, if they are meant to stay out of search. If not, remove the noindex.",
      );
      return [...groupBy(problems, ({ cause }) => cause).values()].flatMap((same): Problem[] =>
        areMany(
          same.map(({ url = "" }) => url),
          site,
        )
          ? same.map((problem) => ({ ...problem, severity: "warning" }))
          : same,
      );
    },
  }),
  rule({
    ...PAGE_REDIRECTS,
    check({ pages }) {
      const moved = pages.filter(({ inSitemap, state }) => inSitemap && state === "redirect");
      const heading = `${pagesText(moved, "is listed in a sitemap, but redirects", "are listed in a sitemap, but redirect")}.`;
      return moved.map(({ url, finalUrl, hops }) => ({
        url,
        ...hops[0]?.rule,
        heading,
        message: `It redirects to ${clip(finalUrl ?? "")}`,
      }));
    },
  }),
  rule({
    ...PAGE_CANONICALISED,
    check(site) {
      const reported = new Set(sharedCanonicalsOf(site).flatMap(([, pages]) => pages));
      const isOffSite = ({ canonical }: GraphPage): boolean => !canonical?.url.startsWith(site.home);
      const pages = site.pages.filter(
        (page) => page.state === "canonicalised" && !reported.has(page) && (isWanted(page) || isOffSite(page)),
      );
      return [
        ...groupBy(pages, (page) => (isOffSite(page) ? (URL.parse(page.canonical?.url ?? "")?.origin ?? "") : "")),
      ].flatMap(([cause, same]) => {
        const home = URL.parse(site.home);
        const [where, fix] =
          cause === home?.origin
            ? [
                `a canonical outside ${home.pathname}`,
                "If they are the pages to be found, set the base path in the site's settings.",
              ]
            : cause
              ? [
                  `a canonical on ${cause}`,
                  "If this is a preview or a build of that site, judge it as that address. If not, correct the site's address in its settings.",
                ]
              : ["another canonical"];
        const heading = `${pagesText(same, `names ${where}`, `name ${where}`)}.`;
        return same.map((page) => ({ url: page.url, ...placeOf(page), cause, heading, fix, message: page.summary }));
      });
    },
  }),
  rule({
    ...DUPLICATE_PAGE,
    bad: { "/": linking("/index.html"), "/index.html": linking("/index.html") },
    good: TWO_PAGES,
    check({ pages }) {
      const copies = pages
        .filter(({ state }) => state === "duplicate")
        .map(({ url, duplicateOf = "" }) => ({
          url,
          message: `${clip(url)} has the same title and text as ${clip(duplicateOf)}`,
        }));
      const heading =
        copies.length > 1
          ? `${figure(copies.length)} URLs are copies of others. For one, ${copies[0]?.message}`
          : undefined;
      return copies.map((copy) => ({ ...copy, heading }));
    },
  }),
  rule({
    id: "not-in-sitemap",
    severity: "note",
    explanation:
      "A page can be indexed, but the site's sitemaps leave it out. Later pages of a series, copies and pages without their content are not counted.",
    fix: "List those that should be found.",
    bad: { ...TWO_PAGES, ...listing("https://example.com/") },
    good: { ...TWO_PAGES, ...listing("https://example.com/", "https://example.com/a") },
    check(site) {
      const isLater = ({ url }: GraphPage): boolean => /[/?&]paged?[/=-]?\d+\/?$/.test(url);
      const pages = site.pages.filter(
        (page) =>
          !page.inSitemap &&
          page.state === "indexable" &&
          site.contentAt(page) &&
          !isLater(page) &&
          !isSurelyFlawed(page),
      );
      const heading = `${pagesText(pages, "can be indexed, but is", "can be indexed, but are")} in no sitemap.`;
      return (
        site.hasWholeSitemap && pages.map(({ url }) => ({ url, heading, message: `${clip(url)} is in no sitemap.` }))
      );
    },
  }),
  rule({
    id: "other-site-sitemap",
    severity: "warning",
    explanation: "The sitemaps list another site's URLs, as those of a preview do. They are not fetched or counted.",
    fix: "If this is a preview or a build of that site, judge it as that address.",
    bad: { "/": {}, ...listing("https://production.example/") },
    good: { "/": {}, ...listing("https://example.com/") },
    check: ({ listedElsewhere, home, sitemap: url, pages: [start] }) =>
      [...listedElsewhere].map(([cause, urls]) =>
        home.startsWith(`${cause}/`)
          ? {
              url,
              cause,
              ...(start?.finalUrl?.startsWith(home.slice(0, -1)) === false
                ? {
                    message: `The sitemaps list ${count(urls, "URL")} outside ${home}, and its home page redirects out of it too.`,
                    fix: `If it has moved, check ${clip(start.finalUrl)}`,
                  }
                : {
                    message: `The sitemaps list ${count(urls, "URL")} outside ${home}, so the site may have been built for another base path.`,
                    fix: "Set the generator's base path to the one that the site will have.",
                  }),
            }
          : {
              url,
              cause,
              message: `The sitemaps list ${count(urls, "URL")} on another site, ${cause}. None of them was checked or counted.`,
            },
      ),
  }),
] as const;
