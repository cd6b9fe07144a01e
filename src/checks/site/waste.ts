// Finds the URLs that cost a crawl and add nothing to search, and rules for them that are proved on the crawl.

import { memoised, sumOf } from "../../core/collections.ts";
import { isTemporaryFailure } from "../../core/fetcher.ts";
import { clip, count, figure, list } from "../../core/text.ts";
import { pathOf } from "../../core/url.ts";
import {
  type ClosingRule,
  choosesContent,
  closingRules,
  isInMinorSection,
  mayBeClosed,
  parametersIn,
  ruleLines,
} from "../../generate/closing.ts";
import { matches, toGlob } from "../../robots/rule.ts";
import { isPermanentHop } from "../page/judge.ts";
import { isEligible } from "../page/state.ts";
import { rulesAbout } from "../rule.ts";
import { linking } from "./examples.ts";
import type { GraphPage, SiteGraph } from "./graph.ts";

export interface Waste {
  rules: ClosingRule[];
  /** Of the `checked` URLs that robots.txt allows, how many the rules close. */
  closed: number;
  checked: number;
  /** URLs that are known and were not checked. */
  unchecked: number;
  /** Pages that can be indexed and whose scripts were not run, so that what those ask for is not known. */
  unrendered: number;
}

/** Less waste than this, in URLs or as a share, is not worth an edit. */
const FEWEST = 20;
const LEAST_SHARE = 0.2;
const LEAST_FOR_RULE = 3;
const LEAST_SHARE_FOR_RULE = 0.02;

/** `neither` may be closed, and is no reason to. */
function worthOf(page: GraphPage): "kept" | "wasted" | "neither" {
  const { url, state, finalState, hops, inSitemap, value, status } = page;
  const path = pathOf(url);
  if (state === "blocked") return "neither";
  if (inSitemap || value || !mayBeClosed(path) || state === "indexable" || state === "unknown") return "kept";
  // A crawler must be able to see that an old URL has moved, and a failure may pass.
  if (state === "redirect" && hops.every(isPermanentHop) && isEligible(finalState)) return "kept";
  if (isTemporaryFailure(status ?? 0)) return "kept";
  // An article or a later page of a list may have its noindex or its canonical by mistake.
  const isOwnPage = !isInMinorSection(path) && parametersIn(path).every(([name]) => choosesContent(name));
  if (isOwnPage && state !== "duplicate") return state === "http-error" ? "neither" : "kept";
  return state === "not-a-page" ? "neither" : "wasted";
}

/** An unchecked URL is taken for waste only by a parameter, or a section, that has led to nothing else. */
function likeWaste(wasted: readonly string[], kept: readonly string[]): (path: string) => boolean {
  const marksOf = (path: string): string[] => [
    ...parametersIn(path).flatMap(([name]) => (choosesContent(name) ? [] : name)),
    ...(isInMinorSection(path) ? ["/"] : []),
  ];
  const [ofWaste, ofKept] = [new Set(wasted.flatMap(marksOf)), new Set(kept.flatMap(marksOf))];
  return (path) => marksOf(path).some((mark) => ofWaste.has(mark) && !ofKept.has(mark));
}

export const wasteIn = memoised((site: SiteGraph): Waste | null => {
  const { pages, needed } = site;
  const pathsThatAre = (worth: ReturnType<typeof worthOf>): string[] =>
    pages.flatMap((page) => (worthOf(page) === worth ? pathOf(page.url) : []));
  const [wasted, checked] = [pathsThatAre("wasted"), pages.filter(({ state }) => state !== "blocked").length];
  const isEnough = (urls: number): boolean => urls >= FEWEST && urls >= checked * LEAST_SHARE;
  if (!isEnough(wasted.length) || !needed || pages[0]?.finalState !== "indexable") return null;
  // Behind a login wall, the login's URLs are a sign of the fault and not the fault.
  const sentAway = pages.filter(({ url, hops }) => !url.includes("?") && !hops.every(isPermanentHop)).length;
  if (sentAway * 2 > wasted.length) return null;

  const seen = pathsThatAre("kept");
  const isLikeWaste = likeWaste(wasted, seen);
  const kept = [...seen, ...site.unchecked.map(pathOf).filter((path) => !isLikeWaste(path))];
  const before = site.reachedWithout(() => false);
  const deadEnds = new Set(
    pages.flatMap(({ url, finalState, status }) => (finalState === "noindex" || status === 404 ? pathOf(url) : [])),
  );
  const linked = kept.filter((path) => before.has(path) && !deadEnds.has(path));
  const rules = closingRules({
    wasted: wasted.map((path) => ({ path, weight: 1 })),
    kept: [...kept, ...needed],
    least: Math.max(LEAST_FOR_RULE, checked * LEAST_SHARE_FOR_RULE),
    isSafe(patterns) {
      const globs = patterns.map(toGlob);
      const after = site.reachedWithout((path) => globs.some((glob) => matches(glob, path)));
      return linked.every((path) => after.has(path));
    },
  });
  const closed = sumOf(rules, ({ closes }) => closes);
  const unrendered = pages.filter(({ state, rendering }) => state === "indexable" && rendering?.ran === false).length;
  return isEnough(closed) ? { rules, closed, checked, unrendered, unchecked: site.known - pages.length } : null;
});

const SORTED = Array.from({ length: FEWEST }, (_, at) => `/?sort=${at}`);

export const WASTE_RULES = [
  rulesAbout<SiteGraph>()({
    id: "crawl-waste",
    severity: "warning",
    explanation: `At least ${FEWEST} URLs, and a fifth of those checked, are copies or kept out of the index, and a few rules would close them and nothing else. The rules are in the audit's suggestedRules.`,
    bad: { "/": linking(...SORTED), "/*": { head: '<meta name="robots" content="noindex">' } },
    good: { "/": linking(...SORTED), "/robots.txt": "User-agent: *\nDisallow: /*?*sort=\n" },
    check(site) {
      const waste = wasteIn(site);
      if (!waste) return [];
      const { rules, closed, checked } = waste;
      const share = Math.round((closed / checked) * 100);
      return {
        message: `${figure(closed)} of the ${count(checked, "URL")} that were fetched (${share}%) add nothing to search, such as ${clip(rules[0]?.example ?? "")}`,
        fix: `Add to robots.txt: ${list(ruleLines(rules), Infinity)}`,
      };
    },
  }),
] as const;
