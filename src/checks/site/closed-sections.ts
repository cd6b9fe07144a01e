// Detects a section whose every page is kept out of search. On a small site that is too few pages
// for the rules that count them.

import { groupBy } from "../../core/collections.ts";
import { clip, figure } from "../../core/text.ts";
import { causeText } from "../page/cause.ts";
import { type Problem, rulesAbout } from "../rule.ts";
import { about, linking } from "./examples.ts";
import { isMeantForSearch, MANY } from "./excluded.ts";
import { leadsToFrontPage } from "./front-pages.ts";
import type { GraphPage, SiteGraph } from "./graph.ts";
import { sectionUnder } from "./sections.ts";

const FEWEST = 5;

/** How all the pages are kept out, to follow "All 5 pages". Undefined unless that is the same for each. */
function exclusionOf(pages: readonly [GraphPage, ...GraphPage[]]): string | undefined {
  const [{ state, finalUrl }] = pages;
  if (pages.some((page) => page.state !== state)) return undefined;
  if (state === "blocked" || state === "noindex") return causeText(pages, 2);
  const target = finalUrl?.split("?", 1)[0];
  const isToOne = state === "redirect" && target && pages.every((page) => page.finalUrl?.split("?", 1)[0] === target);
  return isToOne ? `redirect to ${clip(target)}` : undefined;
}

const POSTS = Array.from({ length: FEWEST }, (_, at) => `/blog/post-${at}`);
const BLOG = {
  "/": linking("/blog/"),
  "/blog/": linking(...POSTS),
  ...Object.fromEntries(POSTS.map((path) => [path, about(path)])),
};

export const CLOSED_SECTION_RULES = [
  rulesAbout<SiteGraph>()({
    id: "section-excluded",
    severity: "warning",
    explanation: `A section's front page can be indexed, but its ${FEWEST} to ${MANY - 1} linked pages are all blocked or all noindex. Or they all redirect to one page. Other rules tell of more pages, and of listed ones.`,
    fix: "If they should be found, open them to crawlers and to visitors who are not logged in.",
    bad: { ...BLOG, "/robots.txt": "User-agent: *\nDisallow: /blog/post-\n" },
    good: BLOG,
    check(site): Problem[] {
      const { pages, home, pageAt } = site;
      const keptOut = pages.filter(({ state }) => state === "blocked" || state === "noindex" || state === "redirect");
      if (keptOut.length < FEWEST) return [];
      const frontOf = ({ url }: GraphPage): string => home + sectionUnder(home, url).slice(1);
      const inner = pages.filter((page) => isMeantForSearch(page, home) && page.url !== frontOf(page));
      return [...groupBy(inner, frontOf)].flatMap(([front, same]) => {
        const looksOpen = pageAt(front)?.state === "indexable" || same[0].state === "redirect";
        if (front === home || same.length < FEWEST || same.length >= MANY || !looksOpen) return [];
        const how = same.every((page) => !page.inSitemap && !leadsToFrontPage(page, site)) && exclusionOf(same);
        if (!how) return [];
        const heading = `All ${figure(same.length)} linked pages in ${clip(front)} ${how}${how.endsWith("/") ? "" : "."}`;
        return same.map(({ url, summary }) => ({ url, cause: front, heading, message: summary }));
      });
    },
  }),
] as const;
