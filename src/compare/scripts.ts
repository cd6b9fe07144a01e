// What a release did to a page's scripts.

import { lacksContent, scriptFailureOf } from "../checks/page/failure.ts";
import { MOST_TEXT } from "../checks/page/harm.ts";
import type { PageResult } from "../checks/page/judge.ts";
import type { Rendering } from "../checks/page/scripts.ts";
import { urlOf } from "../core/url.ts";
import { isThin } from "../page/placeholder.ts";
import { bearsOnContent } from "../page/rendered.ts";

type Ran = Extract<Rendering, { ran: true }>;

/** With less than this share of its main text left, a page whose scripts fail is lost. Any new error at all takes half. */
const KEPT_TEXT = 0.9;

/** Errors, and requests that the site failed. Paths and numbers differ from build to build, so only their kinds count. */
function troublesOf({ errors = [], refused }: Ran): string[] {
  const failed = refused.filter((each) => !each.uncertain && each.outcome !== "withheld" && bearsOnContent(each));
  return [
    ...errors.map(({ message }) => message.replace(/https?:\S+|\d+/g, "")),
    ...failed.map(({ type, outcome, status }) => `${type} ${outcome} ${status}`),
  ];
}

/** What the page went without that the crawler may well get. A tracker's URLs differ each time, so its origin stands for them. */
function missedByUs({ url: page, rendering }: PageResult): string[] {
  const missed = rendering?.ran ? rendering.refused.filter(({ uncertain }) => uncertain) : [];
  return missed
    .map(({ url }) => urlOf(url))
    .map(({ origin, pathname }) => (origin === urlOf(page).origin ? pathname : origin));
}

function hasNew(before: string[], after: string[]): boolean {
  return after.some((each) => !before.includes(each));
}

/**
 * For a page that could be indexed, and seems still to be or to have moved. It is lost if its scripts now fail and take
 * its content with them. Where a request was refused or got no answer, that may have been for this tester alone.
 */
export function scriptChange(before: PageResult, after: PageResult): "lost" | "kept-from-us" | "changed" | "same" {
  const [failed, fails] = [scriptFailureOf(before), scriptFailureOf(after)];
  if (after.redirected) return fails?.cause === "redirect" ? "lost" : "same";
  const [was, is] = [before.rendering, after.rendering];
  // An early snapshot has no record of these, so nothing is new against it.
  if (!was?.ran || !is?.ran || was.mainLength === undefined || is.mainLength === undefined) return "same";
  const isNewTrouble = hasNew(troublesOf(was), troublesOf(is));
  const isWorse = fails !== undefined && (!failed || isNewTrouble);
  const isHalved = isNewTrouble && is.mainLength < was.mainLength * MOST_TEXT;
  const isEmptied =
    isWorse &&
    (is.mainLength < was.mainLength * KEPT_TEXT ||
      (is.isHidden && !was.isHidden) ||
      (isThin(is) && lacksContent(after) && is.mainLength !== was.mainLength));
  if (isHalved || isEmptied) return hasNew(missedByUs(before), missedByUs(after)) ? "kept-from-us" : "lost";
  return isWorse ? "changed" : "same";
}

/** What was seen of a page's scripts failing, in a sentence or two. */
export function scriptEvidenceOf(page: PageResult): string | undefined {
  const [error] = (page.rendering?.ran && page.rendering.errors) || [];
  return scriptFailureOf(page)?.message ?? (error && `The console says "${error.message}".`);
}
