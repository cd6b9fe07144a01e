// Detects a section whose pages are mostly kept out of search. On a small site that is too few pages
// for the rules that count them.

import { groupBy } from "../../core/collections.ts";
import { clip, figure } from "../../core/text.ts";
import { causeText } from "../page/cause.ts";
import { type Problem, rulesAbout } from "../rule.ts";
import { about, linking } from "./examples.ts";
import { isMeantForSearch, MANY, SEVERAL } from "./excluded.ts";
import { leadsToFrontPage } from "./front-pages.ts";
import type { GraphPage, SiteGraph } from "./graph.ts";
import { sectionUnder } from "./sections.ts";

/** Old pages are often merged into one, but seldom into a login. */
const FEWEST_BEHIND_LOGIN = 3;

/** How the page is kept out, which is the same for pages that share a cause. Undefined if it is not. */
function exclusionOf({ state, finalUrl }: GraphPage): string | undefined {
  if (state === "blocked" || state === "noindex") return state;
  return state === "redirect" ? finalUrl?.split("?", 1)[0] : undefined;
}

function problemsIn(front: string, pages: readonly GraphPage[], site: SiteGraph): Problem[] {
  const unlisted = pages.filter((page) => exclusionOf(page) && !page.inSitemap && !leadsToFrontPage(page, site));
  const [how = "", same] =
    [...groupBy(unlisted, exclusionOf)].find(([, { length }]) => length * 2 > pages.length) ?? [];
  if (!same) return [];
  const isRedirect = same[0].state === "redirect";
  const isLogin = isRedirect && !isMeantForSearch({ url: how, depth: 1 }, site.home);
  const frontState = site.pageAt(front)?.state;
  const isLinked = isRedirect || frontState === "indexable" || frontState === "noindex";
  if (!isLinked || same.length < (isLogin ? FEWEST_BEHIND_LOGIN : SEVERAL) || same.length >= MANY) return [];
  const which = same.length === pages.length ? "All" : `${figure(same.length)} of the`;
  const what = isRedirect ? `redirect to ${clip(how)}` : causeText(same, 2);
  const heading = `${which} ${figure(pages.length)} linked pages in ${clip(front)} ${what}${what.endsWith("/") ? "" : "."}`;
  return same.map(({ url, summary }) => ({ url, cause: front, heading, message: summary }));
}

const POSTS = Array.from({ length: SEVERAL }, (_, at) => `/blog/post-${at}`);
const BLOG = {
  "/": linking("/blog/"),
  "/blog/": linking(...POSTS),
  ...Object.fromEntries(POSTS.map((path) => [path, about(path)])),
};

export const CLOSED_SECTION_RULES = [
  rulesAbout<SiteGraph>()({
    id: "section-excluded",
    severity: "warning",
    explanation: `Most of a section's linked pages, from ${SEVERAL} to ${MANY - 1}, are blocked, are noindex, or redirect to one page. For a redirect to a login, ${FEWEST_BEHIND_LOGIN} are enough. Other rules tell of more pages, and of listed ones.`,
    fix: "If they should be found, open them to crawlers and to visitors who are not logged in.",
    bad: { ...BLOG, "/robots.txt": "User-agent: *\nDisallow: /blog/post-\n" },
    good: BLOG,
    check(site): Problem[] {
      const { pages, home } = site;
      if (pages.filter(exclusionOf).length < FEWEST_BEHIND_LOGIN) return [];
      const frontOf = ({ url }: GraphPage): string => home + sectionUnder(home, url).slice(1);
      const inner = pages.filter((page) => isMeantForSearch(page, home) && page.url !== frontOf(page));
      return [...groupBy(inner, frontOf)].flatMap(([front, same]) =>
        front === home ? [] : problemsIn(front, same, site),
      );
    },
  }),
] as const;
