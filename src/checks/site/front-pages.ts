// Detects pages that redirect to the home page, or to the front page of a section that they are in. Google takes them
// for missing pages.

import { groupBy } from "../../core/collections.ts";
import { clip, count } from "../../core/text.ts";
import { type Problem, rulesAbout } from "../rule.ts";
import { about, linking } from "./examples.ts";
import { isOrdinaryPage, mostExcludedIn, PRIVATE } from "./excluded.ts";
import type { GraphPage, SiteGraph } from "./graph.ts";

/** One or two may be former names of the front page, unless the site has hardly any other page. */
const SEVERAL = 3;
/** What is left of a URL that is another name for the folder above it, such as that of its language. */
const OTHER_NAME = /^(?:(?:index|default|home(?:-?page)?|start)(?:\.\w+)?|[a-z]{2}(?:[-_][a-z]{2,4})?|page\/\d+)?\/?$/i;

/** A redirect to a fragment is that of a page which became a part of another. */
export function leadsToFrontPage(page: GraphPage, { home, pages: [start] }: SiteGraph): boolean {
  const { url, finalUrl, hops } = page;
  if (page.state !== "redirect" || !finalUrl || hops.some(({ fragment }) => fragment)) return false;
  const folder = finalUrl === start?.finalUrl ? home : finalUrl;
  const isBelow = folder.endsWith("/") && url.startsWith(folder) && !finalUrl.startsWith(url);
  return isBelow && !OTHER_NAME.test(url.slice(folder.length)) && isOrdinaryPage(page, home) && !PRIVATE.test(url);
}

const PATHS = ["/roses", "/tulips"];
const siteOf = (location: string) => ({
  "/": linking(...PATHS),
  "/flowers": about("Flowers"),
  ...Object.fromEntries(PATHS.map((path) => [path, { status: 301, headers: { location } }])),
});

export const FRONT_PAGE_RULES = [
  rulesAbout<SiteGraph>()({
    id: "redirect-to-front-page",
    severity: "warning",
    explanation: `Linked pages redirect to the home page, or to the front page of their section, and Google takes them for missing pages. Fewer than ${SEVERAL} are a note, unless they outnumber the other pages.`,
    fix: "Restore each page, or redirect it to the one that now has its content. If it is gone, remove the links to it.",
    bad: siteOf("/"),
    good: siteOf("/flowers"),
    check(site): Problem[] {
      const lost = site.pages.filter((page) => leadsToFrontPage(page, site));
      if (lost.length === 0 || mostExcludedIn(site)) return [];
      const others = site.pages.filter(({ state, depth }) => state === "indexable" && depth !== 0).length;
      return [...groupBy(lost, ({ finalUrl }) => finalUrl ?? "")].flatMap(([front, same]) => {
        const heading = `${count(same.length, "linked page redirects", "linked pages redirect")} to ${clip(front)}, which Google may count as a soft 404.`;
        return same.map(({ url, hops }) => ({
          url,
          ...hops[0]?.rule,
          cause: front,
          heading,
          severity: same.length >= SEVERAL || same.length > others ? "warning" : "note",
          message: `${clip(url)} redirects to ${clip(front)}`,
        }));
      });
    },
  }),
] as const;
