// The ways to a page that is still there: links, and the redirects from its old URLs.

import type { Example, Problem } from "../../checks/rule.ts";
import { about, linking } from "../../checks/site/examples.ts";
import { underText } from "../../checks/site/graph.ts";
import { areMostAlike } from "../../checks/site/placeholders.ts";
import { listing as listingOf } from "../../checks/sitemap/examples.ts";
import { clip, count, figure } from "../../core/text.ts";
import type { CrawlResult } from "../../crawl/result.ts";
import { hasLostRedirect } from "../moves.ts";
import { hasFailed } from "../outage.ts";
import type { PageVersion } from "../version.ts";
import { areOneServer, POSTS, postsAs, problemsOn, rule } from "./release.ts";

const MOVED: Example = { "/": linking("/old"), "/new": about("New") };
const LISTED: Example = { ...postsAs(about), ...listingOf(...POSTS.map((path) => `https://example.com${path}`)) };

export const redirectLost = rule({
  id: "redirect-lost",
  severity: "error",
  explanation:
    "A URL that redirected permanently to a page that can be indexed, or to another site, now ends in an error, on the home page or on another that is kept out of search, or redirects only temporarily. Where the two sides are different servers it is a warning.",
  fix: "Restore the redirect, since links and search results still use the old URL. If it is no longer needed, diff --accept lets it pass.",
  good: { ...MOVED, "/old": { status: 301, headers: { location: "/new" } } },
  bad: MOVED,
  check(release) {
    const broken = release.pairs.filter(hasLostRedirect);
    const heading = `${count(broken.length, "old URL")}${underText(broken.map(({ is }) => is.page))} no longer ${broken.length > 1 ? "lead for good to their pages" : "leads for good to its page"}.`;
    const severity = areOneServer(release) ? "error" : "warning";
    return broken.map(
      ({ was, is }): Problem => ({
        url: is.page.url,
        ...is.page.rule,
        severity,
        heading,
        message: `It led to ${clip(was.page.finalUrl ?? "")}`,
      }),
    );
  },
});

export const linksLost = rule({
  id: "links-lost",
  severity: "error",
  explanation: "Links no longer reach most of the pages that they did, and lead to errors instead.",
  fix: "Correct the links. If they all share a wrong folder, set the generator's base path to the one that the site will have.",
  good: LISTED,
  bad: { ...LISTED, "/": linking(...POSTS.map((path) => `/base${path}`)) },
  check({ before, after, kept }) {
    const isLinked = ({ pageAt }: CrawlResult, { page }: PageVersion): boolean =>
      Boolean(pageAt(page.url)?.inlinks && pageAt(page.url)?.depth);
    const linked = kept.filter(({ was, is }) => isLinked(before, was) && !is.page.redirected);
    const cutOff = linked.filter(({ is }) => !isLinked(after, is));
    const [deadEnd] = after.pages.filter((page) => page.depth && hasFailed(page) && !before.pageAt(page.url));
    const isMost = after.complete && areMostAlike(cutOff.length, linked.length);
    if (!deadEnd || !isMost) return null;
    const heading = `Links no longer reach ${figure(cutOff.length)} of the ${count(linked.length, "page")} that they did. They lead to errors, such as ${clip(deadEnd.url)}`;
    return problemsOn(cutOff, "links", heading, () => "No link leads to it from the home page.");
  },
});
