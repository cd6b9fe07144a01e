// What went wrong while a page was rendered, and whether that damaged its content.

import { isGone, isTemporaryFailure } from "../../core/fetcher.ts";
import { clip, count, figure, quote } from "../../core/text.ts";
import { urlOf } from "../../core/url.ts";
import { isAnalytics } from "../../page/analytics.ts";
import { directivesOf } from "../../page/directives.ts";
import type { Placeholder, RefusedRequest, RenderedFacts, ScriptError } from "../../page/facts.ts";
import { type Page, withDocument } from "../../page/page.ts";
import { fillsPage, hasOnlyHeading, isThin } from "../../page/placeholder.ts";
import { affectsContent, isNearlyEmpty, isShell } from "../../page/rendered.ts";
import { isForbidden } from "../../site/source.ts";
import { missingWords } from "./missing.ts";
import type { Step, Visit } from "./visit.ts";

export interface Rendered {
  step: Step;
  served: Page;
  facts: RenderedFacts;
}

/** Under this ratio of served to rendered text, scripts drew the page. The other way round, they destroyed it. */
export const MOST_TEXT = 0.5;

export function renderedAt(step: Step): Rendered | null {
  const scripts = "scripts" in step ? step.scripts : undefined;
  return scripts?.facts.kind === "rendered" ? { step, served: scripts.served, facts: scripts.facts } : null;
}

export function renderedIn({ steps }: Visit): Rendered[] {
  return steps.flatMap((step) => renderedAt(step) ?? []);
}

export function isOwn({ url }: Pick<RefusedRequest, "url">, { step }: Rendered): boolean {
  return urlOf(url).origin === step.url.origin;
}

export function isData({ type }: RefusedRequest): boolean {
  return type === "fetch" || type === "xhr";
}

export function isWithheldAnalytics({ outcome, url }: RefusedRequest): boolean {
  return outcome === "withheld" && isAnalytics(urlOf(url));
}

/** The scripts and data that the page did not get, its own site's first. */
export function missedBy(rendered: Rendered): RefusedRequest[] {
  const missed = rendered.facts.refused.filter((each) => affectsContent(each) && !isWithheldAnalytics(each));
  return [...missed.filter((each) => isOwn(each, rendered)), ...missed.filter((each) => !isOwn(each, rendered))];
}

/** An API's 404 does not count as a failure: an app is right to answer it with its "not found" page. */
function isBreakdown(request: RefusedRequest): boolean {
  const { outcome, status, uncertain } = request;
  return outcome === "failed" && (!isData(request) || !status || isTemporaryFailure(status) || uncertain === true);
}

/** Whether Google would surely get a page with nothing on it. */
export function isBlank(rendered: Rendered): boolean {
  const { document, placeholder, errors, timedOut } = rendered.facts;
  if (!document || timedOut || !rendered.served.document?.scriptCount) return false;
  // Snapshots from earlier releases record neither `errors` nor `placeholder`.
  if (errors ? placeholder?.kind !== "blank" : document.textLength + document.images.length > 0) return false;
  const missed = missedBy(rendered);
  const doubts = missed.filter(({ outcome, uncertain }) => uncertain || outcome === "withheld");
  const lacked = missed.filter((each) => each.type === "script" && isOwn(each, rendered) && !each.uncertain);
  // The site's own failed script explains a blank page. A blocked one may be a tracker, if data was still requested.
  return doubts.length === 0 || lacked.some(({ outcome }) => outcome === "failed" || !doubts.some(isData));
}

function placeholderText({ kind, text }: Placeholder): string {
  if (kind === "blank") return "the page is blank";
  if (kind === "hidden") return "the page shows next to none of its text";
  if (kind === "empty-root") return "the place of its main content is empty";
  if (kind === "empty-part") return "the page has little text, and a part that was never filled";
  return kind === "error" ? `the page says ${quote(text)}` : `the page stays at ${text ? quote(text) : "a spinner"}`;
}

/** In words, how the rendered page lacks its content; null if it seems to have it. */
export function emptinessOf(rendered: Rendered): string | null {
  const [{ step, served }, { document, placeholder, askedFor, errors = [] }] = [rendered, rendered.facts];
  if (step.kind !== "page" || !document || !served.document?.scriptCount) return null;
  const missed = missedBy(rendered);
  const hadTrouble = errors.length + missed.length > 0;
  const blocked = missed.filter((each) => each.outcome === "blocked" && isOwn(each, rendered));
  // An app may catch an error and show it only on the page, with nothing in the console.
  const isDrawnNotice = placeholder?.kind === "error" && isShell(served.document);
  if (placeholder?.isWhole && isShell(served.document)) return placeholderText(placeholder);
  if (placeholder && (blocked.length > 0 || fillsPage(rendered.facts, hadTrouble || isDrawnNotice)))
    return placeholderText(placeholder);
  // A page that was served with its text does not need the data, which is mostly a prefetch for another page.
  const needsData = isShell(served.document) || hasOnlyHeading(rendered.facts);
  const lacksData = (blocked.some(isData) && needsData) || (askedFor && !document.proseLength);
  if (lacksData && isThin(rendered.facts)) return "the page has little text";
  // One image may be a logo.
  const isGallery = !placeholder && document.images.length > 1;
  return isNearlyEmpty(document) && !isGallery ? "the page is next to empty" : null;
}

/** Describes the loss if scripts removed most of the served text; otherwise null. */
export function textLossOf({ step, served, facts: { document } }: Rendered): string | null {
  const before = served.document?.textLength ?? 0;
  return step.kind === "page" && document && document.textLength < before * MOST_TEXT
    ? `scripts replaced the served text, so that ${figure(document.textLength)} of its ${count(before, "character")} are left`
    : null;
}

/** Describes how scripts took the page out of search (redirect, noindex or "not found" text); null if they did not. */
export function exclusionOf({ step, served, facts: { document } }: Rendered, { crawler, now }: Visit): string | null {
  if (step.kind === "redirect") return "the page redirects";
  if (!document || !served.document || directivesOf(served, crawler, now).noindex) return null;
  if (directivesOf(withDocument(served, document), crawler, now).noindex) return "the page is noindex";
  const words = !missingWords(served.document, served.url) && missingWords(document, served.url);
  return words ? `the page says ${quote(words.text)}` : null;
}

/** Whether scripts took the page out of search after a request that failed for us but may work for the crawler. */
export function isExclusionInDoubt(rendered: Rendered, visit: Visit): boolean {
  const mayBeOurFault = missedBy(rendered).some((each) => each.uncertain && (isData(each) || isOwn(each, rendered)));
  return mayBeOurFault && exclusionOf(rendered, visit) !== null;
}

export interface Breakdown {
  errors: ScriptError[];
  failed: RefusedRequest[];
  /** A description of the damage to the page. */
  harm: string;
}

/** Weak signs of damage. A healthy page may show them too, so they count only after one of the site's own failures. */
function weakSignsOfDamage({ facts }: Rendered, hasErrors: boolean, failed: RefusedRequest[]): string | null {
  // 401 and 403 do not count: many healthy pages check for a login and are refused.
  const serious = failed.filter(({ status }) => !isForbidden({ status: status ?? null }));
  // On a long page a spinner may be decoration, so it counts only together with a failed request.
  const isLoneSpinner = facts.placeholder?.kind === "loading" && !facts.placeholder.text && !isThin(facts);
  if (facts.placeholder && ((hasErrors && !isLoneSpinner) || serious.length > 0))
    return placeholderText(facts.placeholder);
  if (!isThin(facts)) return null;
  if (facts.routedTo && failed.some(isData))
    return `the page has little text, and calls itself ${clip(facts.routedTo)}`;
  // A 404 for data may be harmless: some apps request an optional file and go on without it.
  const lacksData = serious.some((each) => isData(each) && (!isGone(each.status ?? null) || hasOnlyHeading(facts)));
  return lacksData ? "the page has little text" : null;
}

/** Null unless a script or request failed and the page is visibly damaged. */
export function breakdownOf(rendered: Rendered, visit: Visit): Breakdown | null {
  const { errors = [] } = rendered.facts;
  const failed = missedBy(rendered).filter(({ outcome }) => outcome === "failed");
  if (errors.length + failed.length === 0) return null;
  const whole = [textLossOf(rendered), emptinessOf(rendered)].filter(Boolean).join(", and ");
  if (whole) return { errors, failed, harm: whole };

  const ownErrors = errors.filter(({ logged, url }) => logged !== "text" && (!url || isOwn({ url }, rendered)));
  // Third-party requests with no answer, and missing third-party scripts, are ignored: most are trackers.
  const relevant = failed.filter((each) => isOwn(each, rendered) || (isData(each) && !each.uncertain));
  const exclusion = exclusionOf(rendered, visit);
  if (!exclusion) {
    const harm = weakSignsOfDamage(rendered, ownErrors.length > 0, relevant);
    return harm ? { errors, failed: relevant, harm } : null;
  }
  const broken = failed.filter((each) => isBreakdown(each) && (isOwn(each, rendered) || isData(each)));
  // Errors that are only logged do not count: an app logs its API's 404 while it shows its "not found" page.
  return ownErrors.some(({ logged }) => !logged) || broken.length > 0
    ? { errors, failed: broken, harm: exclusion }
    : null;
}
