// The site at a glance.

import type { PageResult } from "../../checks/page/judge.ts";
import type { PageState } from "../../checks/page/state.ts";
import { groupBy } from "../../core/collections.ts";
import { sectionOf } from "../../core/url.ts";

/** `aside`: not indexed for an ordinary reason, as a redirect, a canonicalised page, a duplicate or a download. */
export type Health = "indexable" | "uncertain" | "aside" | "kept-out" | "failing";

export interface SiteSummary {
  /** Pages by Search Console's name for their state, the most first. */
  reasons: { state: PageState; name: string; health: Health; pages: number }[];
  sections: ({ path: string; pages: number } & Record<Health, number>)[];
}

/** `name` is Search Console's, where it has one name for the state. */
const STATES: Record<PageState, { health: Health; name?: string }> = {
  indexable: { health: "indexable", name: "Can be indexed" },
  redirect: { health: "aside", name: "Page with redirect" },
  canonicalised: { health: "aside" },
  duplicate: { health: "aside" },
  "not-a-page": { health: "aside", name: "File of a type that is not indexed" },
  blocked: { health: "kept-out" },
  noindex: { health: "kept-out" },
  "soft-404": { health: "failing" },
  "http-error": { health: "failing" },
  unknown: { health: "uncertain", name: "Could not be checked" },
};

/** How a page's state is named and coloured, in charts, tables and filters. */
export function labelOf({ state, uncertain, searchConsole }: PageResult): { name: string; health: Health } {
  if (state === "indexable" && uncertain) return { name: "Uncertain", health: "uncertain" };
  const { health, name = searchConsole ?? "Other" } = STATES[state];
  return { name, health };
}

export function summaryOfSite(pages: readonly PageResult[], home: string): SiteSummary {
  const base = home.replace(/^https?:\/\/[^/]*|\/$/g, "");
  const reasons = [...groupBy(pages, (page) => labelOf(page).name).values()].map((same) => ({
    state: same[0].state,
    ...labelOf(same[0]),
    pages: same.length,
  }));
  const sections = [
    ...groupBy(pages, ({ url }) => base + sectionOf(`${url.slice(home.length - 1).replace(/\/$/, "/ ")}`)),
  ].map(([path, same]) => {
    const counts = { indexable: 0, uncertain: 0, aside: 0, "kept-out": 0, failing: 0 };
    for (const page of same) counts[labelOf(page).health]++;
    return { path, pages: same.length, ...counts };
  });
  // A section with one page is only a URL with a trailing slash, so it is merged into the top section.
  const top = sections.find(({ path }) => path === `${base}/`);
  const lone = new Set(top ? sections.filter((each) => each.pages === 1 && each !== top) : []);
  for (const each of lone)
    for (const key of ["pages", "indexable", "uncertain", "aside", "kept-out", "failing"] as const)
      if (top) top[key] += each[key];
  const mostFirst = (a: { pages: number }, b: { pages: number }): number => b.pages - a.pages;
  return { reasons: reasons.sort(mostFirst), sections: sections.filter((each) => !lone.has(each)).sort(mostFirst) };
}
