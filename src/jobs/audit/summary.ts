// The site at a glance.

import { isIndexable, notAsked, type PageResult } from "../../checks/page/judge.ts";
import type { SitePage } from "../../checks/site/graph.ts";
import { isSoft404 } from "../../checks/site/made-up.ts";
import { groupBy } from "../../core/collections.ts";
import { sectionOf } from "../../core/url.ts";

/** `aside` is what is left out in the usual ways: by a redirect, a canonical, or as a download. */
export type Health = "indexable" | "uncertain" | "aside" | "kept-out" | "failing";

export interface SiteSummary {
  /** Pages by Search Console's name for their state, the most first. */
  reasons: { name: string; health: Health; pages: number }[];
  sections: ({ path: string; pages: number } & Record<Health, number>)[];
}

const NAMES: Partial<Record<PageResult["reason"], string>> = {
  ok: "Can be indexed",
  unreachable: "Could not be checked",
  "unsupported-type": "File of a type that is not indexed",
};

export function stateOf(page: SitePage): string {
  const { redirected, finalUrl, reason, searchConsole, uncertain } = page;
  if (isIndexable(page) && uncertain) return isSoft404(page) ? "Soft 404" : "Uncertain";
  return redirected && finalUrl ? "Page with redirect" : (searchConsole ?? NAMES[reason] ?? "Other");
}

export function healthOf(page: SitePage): Health {
  const { reason, redirected, finalUrl } = page;
  if (isIndexable(page)) return isSoft404(page) ? "failing" : page.uncertain ? "uncertain" : "indexable";
  if (notAsked(page)) return "uncertain";
  if ((redirected && finalUrl) || reason === "canonicalised" || reason === "unsupported-type") return "aside";
  return reason === "noindex" || reason === "blocked-by-robots" ? "kept-out" : "failing";
}

export function summaryOfSite(pages: readonly SitePage[], home: string): SiteSummary {
  const base = home.replace(/^https?:\/\/[^/]*|\/$/g, "");
  const reasons = [...groupBy(pages, stateOf)].map(([name, same]) => ({
    name,
    health: healthOf(same[0]),
    pages: same.length,
  }));
  const sections = [
    ...groupBy(pages, ({ url }) => base + sectionOf(`${url.slice(home.length - 1).replace(/\/$/, "/ ")}`)),
  ].map(([path, same]) => {
    const counts = { indexable: 0, uncertain: 0, aside: 0, "kept-out": 0, failing: 0 };
    for (const page of same) counts[healthOf(page)]++;
    return { path, pages: same.length, ...counts };
  });
  // A section of one page is only a page with a slash at its end.
  const top = sections.find(({ path }) => path === `${base}/`);
  const lone = new Set(top ? sections.filter((each) => each.pages === 1 && each !== top) : []);
  for (const each of lone)
    for (const key of ["pages", "indexable", "uncertain", "aside", "kept-out", "failing"] as const)
      if (top) top[key] += each[key];
  const mostFirst = (a: { pages: number }, b: { pages: number }): number => b.pages - a.pages;
  return { reasons: reasons.sort(mostFirst), sections: sections.filter((each) => !lone.has(each)).sort(mostFirst) };
}
