// A site that has a page for every URL cannot tell Google which are gone.

import { clip, count } from "../../core/text.ts";
import { scriptFailureOf } from "../page/failure.ts";
import { isIndexable } from "../page/judge.ts";
import { looksMissing } from "../page/missing.ts";
import { rulesAbout } from "../rule.ts";
import { about, linking, TWO_PAGES } from "./examples.ts";
import { type SiteGraph, type SitePage, underText } from "./graph.ts";

/** An error page may quote the URL that was asked for. */
const QUOTED_CHARS = 100;

/** The pages that are what a made-up URL gets. Where that is the home page, the home page is not one of them. */
export function madeUpMatches({ madeUp, pages, contentAt, home }: SiteGraph): SitePage[] {
  const answer = madeUp && isIndexable(madeUp.page) ? madeUp.traits : undefined;
  if (!madeUp || !answer?.textHash) return [];
  const isOwnTitle = pages[0]?.title !== madeUp.page.title;
  return pages.filter((page) => {
    // An app draws the same bare frame for a route that does not exist and for one whose script is missing.
    const traits =
      isIndexable(page) && !scriptFailureOf(page) && page.url.replace(/index\.\w+$/, "") !== home && contentAt(page);
    if (!traits) return false;
    const isAlike = isOwnTitle && page.title === madeUp.page.title && traits.heading === answer.heading;
    return (
      traits.textHash === answer.textHash || (isAlike && Math.abs(traits.textLength - answer.textLength) < QUOTED_CHARS)
    );
  });
}

export function isSoft404(page: SitePage): boolean {
  return page.siteFindings.includes("soft-404") || looksMissing(page);
}

export const MADE_UP_RULES = [
  rulesAbout<SiteGraph>()({
    id: "soft-404",
    severity: "warning",
    explanation:
      "A made-up URL answers 200 or leads to the home page, so missing pages are not told from real ones. Pages that get the same answer are marked.",
    fix: "Answer 404 for a URL that has no page. An application that cannot may add noindex instead.",
    bad: { "/": linking("/a"), "/*": about("Anything") },
    good: TWO_PAGES,
    *check(site) {
      const { url = "", reason, redirected, finalUrl } = site.madeUp?.page ?? {};
      const isSentHome = redirected && finalUrl === site.pages[0]?.finalUrl;
      if (isSentHome || (!redirected && (reason === "ok" || reason === "canonicalised")))
        yield {
          url,
          cause: "made up",
          message: `A made-up URL ${isSentHome ? "redirects to the home page" : "answers 200"}, where it should answer 404.`,
        };
      const matches = madeUpMatches(site);
      const heading = `${count(matches.length, "page")}${underText(matches)} got the same answer as a made-up URL, and probably ${matches.length > 1 ? "do" : "does"} not exist.`;
      for (const page of matches)
        yield { url: page.url, cause: "as made up", heading, message: `${clip(page.url)} is what a made-up URL gets.` };
    },
  }),
] as const;
