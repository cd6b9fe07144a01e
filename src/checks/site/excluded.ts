// Detects a site whose links mostly lead to pages closed to Googlebot. With no sitemap, no other rule would notice.

import { groupBy, unique } from "../../core/collections.ts";
import { clip, count, figure } from "../../core/text.ts";
import { isFilePath, pathOf, urlOf } from "../../core/url.ts";
import { BINGBOT } from "../../crawlers/select.ts";
import { isActionLink } from "../../page/actions.ts";
import { LISTING } from "../../page/bare.ts";
import type { SiteRules } from "../../site/rules.ts";
import { isForbidden } from "../../site/source.ts";
import { causeOf, causeText } from "../page/cause.ts";
import { type Problem, rulesAbout } from "../rule.ts";
import { about, linking } from "./examples.ts";
import { type GraphPage, robotsUrlOf, type SiteGraph, underText } from "./graph.ts";

/** Fewer excluded pages may well be intended. This many redirects to one page count as exclusion, not as moves. */
export const MANY = 10;
/** This many are enough where they are most of a site or a section, or are listed. */
export const SEVERAL = 5;
export const PRIVATE = /\/(?:members?|private|internal|intranet|dashboard|profile|settings|users?|staff|secret)\b/i;
/** Parts of a site that are rightly closed, and that every page may link to. */
const RIGHTLY_CLOSED =
  /\/(?:search|suche|cart|basket|checkout|(?:my-?)?account|log-?in|sign-?(?:in|up)|register|admin|wishlist|compare|filters?|print|share|reply|feed|trackback|amp|go|out|visit|redirect|download|cdn-cgi)(?:\.\w+)?(?:\/|$)|\/Special:/i;

const OFTEN_CLOSED =
  /^\/(?:impressum|imprint|legal|privacy|datenschutz|terms|agb|cookie|thank|drafts?|staging|preview|te?mp|tests?|old|hidden|api|app|portal|booking|wp-admin)\b/i;

/** Query variants, actions and files do not count, so that sensible robots.txt rules never raise the warning. */
export function isOrdinaryPage({ url, depth }: Pick<GraphPage, "url" | "depth">, home: string): boolean {
  const path = url.slice(home.length - 1);
  return (
    depth !== null && !/\?/.test(url) && !isFilePath(path) && !RIGHTLY_CLOSED.test(path) && !isActionLink(urlOf(url))
  );
}

/** By its URL. Owners often keep private parts, archives, legal notices and drafts out of search. */
export function isMeantForSearch(page: Pick<GraphPage, "url" | "depth">, home: string): boolean {
  const path = page.url.slice(home.length - 1);
  return isOrdinaryPage(page, home) && ![PRIVATE, LISTING, OFTEN_CLOSED].some((names) => names.test(path));
}

function isRefused(page: GraphPage): boolean {
  return page.state === "http-error" && isForbidden(page);
}

/** Whatever its name, a folder is not private if its own page can be indexed, and it lies in another or has several of these pages. */
function inOpenFoldersOf(pages: readonly GraphPage[], { home, pageAt }: SiteGraph): GraphPage[] {
  const folderOf = ({ url }: GraphPage): string => url.replace(/[^/]+\/?$/, "");
  const ordinary = pages.filter((page) => isMeantForSearch(page, folderOf(page)));
  return [...groupBy(ordinary, folderOf)].flatMap(([folder, same]) => {
    const isOpen = [folder, folder.slice(0, -1)].some((url) => pageAt(url)?.state === "indexable");
    const depth = folder.slice(home.length).split("/").length - 1;
    return isOpen && (depth > 1 || (depth === 1 && same.length >= SEVERAL)) ? same : [];
  });
}

function excludedAmong(pages: readonly GraphPage[]): GraphPage[] {
  const byTarget = groupBy(
    pages.filter(({ state }) => state === "redirect"),
    ({ finalUrl }) => finalUrl?.replace(/\?.*/, ""),
  );
  const massRedirected = new Set([...byTarget.values()].filter((same) => same.length >= MANY).flat());
  return pages.filter(
    (page) => page.state === "blocked" || page.state === "not-a-page" || isRefused(page) || massRedirected.has(page),
  );
}

/** A sample has every blocked URL but only some fetched ones, so fetched pages are weighted to cover the unchecked. */
function isMajority(excluded: readonly GraphPage[], counted: readonly GraphPage[], unchecked: number): boolean {
  const blocked = excluded.filter(({ state }) => state === "blocked").length;
  const fetched = counted.length - blocked;
  const weight = 1 + unchecked / Math.max(1, fetched);
  return (blocked + (excluded.length - blocked) * weight) * 2 > counted.length + unchecked;
}

export function mostExcludedIn({
  pages,
  home,
  known,
}: SiteGraph): Record<"excluded" | "counted", GraphPage[]> | undefined {
  if (excludedAmong(pages).length < MANY) return undefined;
  const ordinary = pages.filter((page) => page.state !== "unknown" && isOrdinaryPage(page, home));
  const excluded = excludedAmong(ordinary);
  // Any other redirect is counted as the page that it leads to.
  const counted = unique([...excluded, ...ordinary.filter(({ state }) => state !== "redirect")]);
  const isMost = excluded.length >= MANY && isMajority(excluded, counted, known - pages.length);
  return isMost ? { excluded, counted } : undefined;
}

function adviceFor(page: GraphPage): string {
  if (page.state === "blocked") return "If they should be found, remove or narrow that rule.";
  return page.state === "redirect"
    ? "Serve each page at its own URL, to visitors who are not logged in too."
    : (page.nextStep ?? "");
}

const TEN = Array.from({ length: MANY }, (_, at) => `/post/${at}`);
const OTHERS = TEN.map((path) => path.replace("post", "news"));
const LINKED = { "/": linking(...TEN), ...Object.fromEntries(TEN.map((path) => [path, about(path)])) };

export const EXCLUDED_RULES = [
  rulesAbout<SiteGraph>()({
    id: "most-pages-excluded",
    severity: "warning",
    explanation: `Most of the linked pages, and at least ${MANY}, are blocked, refused, sent as no page, or redirected to one and the same page. URLs with a query, actions, files, and parts such as a cart or a search do not count.`,
    bad: { "/": linking(...TEN), "/robots.txt": "User-agent: *\nDisallow: /post/\n" },
    good: LINKED,
    check(site): Problem[] {
      const { excluded, counted } = mostExcludedIn(site) ?? {};
      if (!excluded || !counted) return [];
      const causes = [...groupBy(excluded, (page) => `${page.state} ${causeOf(page)}`).values()].sort(
        (a, b) => b.length - a.length,
      );
      const [main] = causes as [(typeof causes)[number]];
      const what =
        main[0].state === "redirect"
          ? `redirect to ${clip(main[0].finalUrl?.split("?", 1)[0] ?? "")}`
          : causeText(main, 2);
      const heading = `${figure(excluded.length)} of the ${figure(counted.length)} linked pages are kept out of search. ${causes.length > 1 ? figure(main.length) : "They"} ${what}${what.endsWith("/") ? "" : "."}`;
      return causes.flat().map(({ url, state, hops, summary, finalUrl, rule }) => ({
        url,
        ...rule,
        heading,
        fix: adviceFor(main[0]),
        message: state === "redirect" ? `It redirects to ${clip(finalUrl ?? "")}` : summary,
        ...(state === "blocked" && {
          line: hops[0]?.robots?.line,
          file: robotsUrlOf(site.home),
        }),
      }));
    },
  }),
  rulesAbout<SiteGraph>()({
    id: "blocked-pages",
    severity: "warning",
    explanation: `One rule of robots.txt blocks at least ${MANY} linked pages that no sitemap lists. What \`most-pages-excluded\` does not count is left out, and so are private parts, tags and archives.`,
    fix: "If they should be found, remove or narrow that rule.",
    bad: {
      "/": linking(...TEN, ...OTHERS),
      ...Object.fromEntries(OTHERS.map((path) => [path, about(path)])),
      "/robots.txt": "User-agent: *\nDisallow: /post/\n",
    },
    good: LINKED,
    check(site): Problem[] {
      const blocked = site.pages.filter(
        (page) => page.state === "blocked" && !page.inSitemap && isMeantForSearch(page, site.home),
      );
      if (blocked.length < MANY || mostExcludedIn(site)) return [];
      const file = robotsUrlOf(site.home);
      return [...groupBy(blocked, ({ hops }) => hops[0]?.robots?.line)].flatMap(([line, same]) => {
        if (!line || same.length < MANY) return [];
        const heading = `${figure(same.length)} linked pages${underText(same)} ${causeText(same, 2)}.`;
        return same.map(({ url, summary }) => ({ url, file, line, cause: String(line), heading, message: summary }));
      });
    },
  }),
  rulesAbout<SiteGraph & { rules: SiteRules }>()({
    id: "blocked-for-bing",
    severity: "warning",
    explanation: `robots.txt blocks Bingbot from most of the pages that Google can index, or from ${SEVERAL} that are listed. A lint rule tells of a whole site.`,
    fix: "If they should be found in Bing, remove or narrow that rule.",
    bad: { ...LINKED, "/robots.txt": "User-agent: bingbot\nDisallow: /post/\n" },
    good: { ...LINKED, "/robots.txt": "User-agent: bingbot\nDisallow: /post/0\n" },
    check({ pages, rules }) {
      const indexable = pages.filter(({ state }) => state === "indexable");
      const blocked = indexable.flatMap(({ url, inSitemap }) => {
        const { allowed, line } = rules.check(BINGBOT, pathOf(url));
        return allowed ? [] : { url, line, inSitemap };
      });
      const isMuch =
        blocked.length * 2 > indexable.length || blocked.filter((page) => page.inSitemap).length >= SEVERAL;
      if (!isMuch || !rules.check(BINGBOT, "/").allowed) return null;
      const heading = `robots.txt blocks Bingbot from ${figure(blocked.length)} of the ${count(indexable.length, "page")} that Google can index.`;
      const file = rules.source.name;
      return blocked.map(({ url, line }) => ({
        url,
        line,
        file,
        heading,
        message: `${clip(url)} is blocked for Bingbot.`,
      }));
    },
  }),
  rulesAbout<SiteGraph>()({
    id: "refused-page",
    severity: "warning",
    explanation:
      "A linked page answers 401 or 403, as where a file has the wrong permissions. Parts that look private, such as an account or a members' area, count only under a page that can be indexed.",
    fix: "If they should be found, serve them to visitors who are not logged in. If not, mark the links to them nofollow.",
    bad: { ...LINKED, "/post/0": { status: 403 } },
    good: LINKED,
    check(site): Problem[] {
      // Listed pages and the home page have findings of their own.
      const all = site.pages.filter((page) => isRefused(page) && page.depth && !page.inSitemap);
      const inOpenFolders = new Set(inOpenFoldersOf(all, site));
      const refused = all.filter(
        (page) => inOpenFolders.has(page) || (isOrdinaryPage(page, site.home) && !PRIVATE.test(page.url)),
      );
      if (refused.length === 0 || mostExcludedIn(site)) return [];
      const heading = `${count(refused.length, "linked page refuses", "linked pages refuse")} a visitor who is not logged in.`;
      return refused.map(({ url, summary, rule }) => ({ url, ...rule, heading, message: summary }));
    },
  }),
] as const;
