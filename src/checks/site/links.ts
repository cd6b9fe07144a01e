// Links between the site's pages.

import { groupBy, uniqueBy } from "../../core/collections.ts";
import { isGone, isTemporaryFailure, isTurnedAway } from "../../core/fetcher.ts";
import { clip, count } from "../../core/text.ts";
import { addressOf, pathOf, sectionOf, urlOf } from "../../core/url.ts";
import { LOGIN_URL } from "../page/content.ts";
import { contentFlawOf, lacksContent } from "../page/failure.ts";
import { isSentToGate } from "../page/gates.ts";
import { type Problem, rulesAbout } from "../rule.ts";
import { HREFLANG_TARGET, hreflangTargetProblem } from "../sitemap/alternates.ts";
import { listing } from "../sitemap/examples.ts";
import { about, linking, TWO_PAGES } from "./examples.ts";
import { leadsToFrontPage } from "./front-pages.ts";
import { type GraphPage, type Link, type SiteGraph, underText } from "./graph.ts";

const rule = rulesAbout<SiteGraph>();

/** With more missing targets than this, or for any other failure, those with the same section and status share one finding. */
const NAMED_TARGETS = 10;

function isBroken({ finalState, status }: GraphPage): boolean {
  return finalState === "http-error" && !isTurnedAway(status);
}

function failure({ reason, status, redirected }: GraphPage): string {
  return reason === "http-error" ? `${redirected ? "a redirect to " : ""}${status}` : "with endless redirects";
}

function isOutOfOrder(page: GraphPage): boolean {
  return (
    page.reason === "unreachable" || isTemporaryFailure(page.status ?? 0) || contentFlawOf(page)?.id === "error-page"
  );
}

/** Whether links were missed, because a page fails, scripts draw them or the home page is nofollow. */
export function hasUnseenLinks(pages: readonly GraphPage[]): boolean {
  const isClosedHome = ({ depth, redirected, directives }: GraphPage): boolean =>
    depth === 0 && !redirected && (directives?.nofollow ?? true);
  return pages.some((page) => page.depth !== null && (isOutOfOrder(page) || lacksContent(page) || isClosedHome(page)));
}

/** Whether the end of its redirects is the page itself, and not an error, a login, a gate or a front page. */
function hasMoved(page: GraphPage, site: SiteGraph): boolean {
  const isSentToLogin = LOGIN_URL.test(pathOf(page.finalUrl ?? page.url)) && !LOGIN_URL.test(pathOf(page.url));
  const isStopped = isSentToLogin || isSentToGate(page);
  return !isBroken(page) && page.finalState !== "unknown" && !isStopped && !leadsToFrontPage(page, site);
}

function isIndexable({ state }: GraphPage): boolean {
  return state === "indexable";
}

function* versionsIn({
  pages,
  contentAt,
  pageAt,
}: SiteGraph): Iterable<{ from: GraphPage; to: GraphPage; line: number | null }> {
  for (const from of pages.filter(isIndexable)) {
    for (const { url, line } of uniqueBy(contentAt(from)?.alternates ?? [], (each) => each.url)) {
      const to = pageAt(url);
      if (to && to !== from) yield { from, to, line };
    }
  }
}

const VERSIONS =
  '<link rel="alternate" hreflang="en" href="https://example.com/"><link rel="alternate" hreflang="de" href="https://example.com/de/">';
const TRANSLATED = { "/": about("English", VERSIONS), "/de/": about("Deutsch", VERSIONS) };

export const LINK_RULES = [
  rule({
    id: "broken-link",
    severity: "warning",
    explanation:
      "A link leads to a URL of this site that answers with an error. The finding lists the pages that hold it.",
    fix: "Correct the links, or restore or redirect what they lead to.",
    bad: { "/": linking("/gone") },
    good: TWO_PAGES,
    *check({ linksTo }) {
      const links = linksTo(isBroken);
      const isFew = new Set(links.map(({ to }) => to)).size <= NAMED_TARGETS;
      const causeOf = ({ to }: Link): string =>
        `${isFew && isGone(to.status) ? to.url : sectionOf(to.url)} ${failure(to)}`;
      for (const [cause, same] of groupBy(links, causeOf)) {
        const targets = [...new Set(same.map(({ to }) => to))];
        const what =
          targets.length > 1
            ? `${count(targets.length, "URL")}${underText(targets)} answer`
            : `${clip(same[0].to.url)} answers`;
        const heading = `${what} ${failure(same[0].to)}, and ${count(same.length, "link leads", "links lead")} there.`;
        const fix =
          (same[0].to.status ?? 0) >= 500 ? "Mend the server's error. The links may well be right." : undefined;
        for (const { from, to, line } of same)
          yield {
            url: from.url,
            line,
            cause,
            heading,
            fix,
            about: to.url,
            message: `It links to ${clip(to.url)}, which answers ${failure(to)}.`,
          };
      }
    },
  }),
  rule({
    id: "link-to-redirect",
    severity: "note",
    explanation: "A link leads to a redirect within the site, which costs a request each time.",
    fix: "Link to the final URL.",
    bad: { ...TWO_PAGES, "/": linking("/old"), "/old": { status: 301, headers: { location: "/a" } } },
    good: TWO_PAGES,
    *check(site) {
      const links = site.linksTo((page) => page.redirected && hasMoved(page, site));
      const heading = `${count(links.length, "link leads", "links lead")} to a redirect, such as ${clip(links[0]?.to.url ?? "")}`;
      for (const { from, to, line } of links)
        yield {
          url: from.url,
          line,
          heading,
          about: to.url,
          message: `It links to ${clip(to.url)}, which redirects to ${clip(to.finalUrl ?? "")}`,
        };
    },
  }),
  rule({
    id: "orphan-page",
    severity: "warning",
    explanation:
      "No chain of links from the home page reaches a page that can be indexed. This is claimed only after a complete crawl.",
    fix: "Link to them from related pages, or remove them if they are left over.",
    bad: { ...TWO_PAGES, "/": {}, ...listing("https://example.com/a") },
    good: { ...TWO_PAGES, ...listing("https://example.com/a") },
    check({ pages, complete, contentAt, linksOut, home }): Problem[] {
      const reachedCopies = new Set(pages.flatMap((page) => (page.depth !== null && page.canonical?.url) || []));
      const orphans = pages.filter(
        (page) => page.depth === null && isIndexable(page) && contentAt(page) && !reachedCopies.has(page.url),
      );
      const heading = `No link leads from the home page to ${count(orphans.length, "page")}${underText(orphans)}.`;
      const inPart = linksOut.above > 0 && {
        heading: `${heading} Links by way of pages outside ${clip(home)} were not followed.`,
        fix: "Link to them from this part, unless an audit of the whole site finds links to them.",
      };
      return complete && !hasUnseenLinks(pages)
        ? orphans.map(({ url }) => ({ url, heading, message: `No link leads to ${clip(url)}`, ...inPart }))
        : [];
    },
  }),
  rule({
    ...HREFLANG_TARGET,
    bad: { ...TRANSLATED, "/de/": { status: 404 } },
    good: TRANSLATED,
    *check(site) {
      for (const { from, to, line } of versionsIn(site)) {
        const problem = hreflangTargetProblem(to);
        if (problem) yield { ...problem, url: from.url, line };
      }
    },
  }),
  rule({
    id: "hreflang-no-return",
    severity: "warning",
    explanation: "A page names a language version that does not name it in return, so Google ignores the link.",
    fix: "List every version on each of them.",
    bad: { ...TRANSLATED, "/de/": about("Deutsch") },
    good: TRANSLATED,
    *check(site) {
      for (const { from, to, line } of versionsIn(site)) {
        const [own, back] = [addressOf(urlOf(from.url)), site.contentAt(to)?.alternates];
        if (isIndexable(to) && back && !back.some(({ url }) => url === own))
          yield {
            url: from.url,
            line,
            about: to.url,
            message: `${clip(to.url)} has no hreflang link back to ${clip(from.url)}`,
          };
      }
    },
  }),
] as const;
