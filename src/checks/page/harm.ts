// What went wrong while a page was rendered, and whether the page is the worse for it.

import { isGone, isTemporaryFailure } from "../../core/fetcher.ts";
import { clip, count, figure, quote } from "../../core/text.ts";
import { urlOf } from "../../core/url.ts";
import { isAnalytics } from "../../page/analytics.ts";
import { directivesOf } from "../../page/directives.ts";
import type { Placeholder, RefusedRequest, RenderedFacts, ScriptError } from "../../page/facts.ts";
import { type Page, withDocument } from "../../page/page.ts";
import { fillsPage, hasOnlyHeading, isThin } from "../../page/placeholder.ts";
import { bearsOnContent, isNearlyEmpty, isShell } from "../../page/rendered.ts";
import { isForbidden } from "../../site/source.ts";
import { missingWords } from "./missing.ts";
import type { Step, Visit } from "./visit.ts";

export interface Rendered {
  step: Step;
  served: Page;
  facts: RenderedFacts;
}

/** With less than this share of the text on one side of rendering, scripts made the page or destroyed it. */
export const MOST_TEXT = 0.5;

export function renderedAt(step: Step): Rendered | null {
  const scripts = "scripts" in step ? step.scripts : undefined;
  return scripts?.facts.kind === "rendered" ? { step, served: scripts.served, facts: scripts.facts } : null;
}

/** Each page of the chain that was rendered. */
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
  const missed = rendered.facts.refused.filter((each) => bearsOnContent(each) && !isWithheldAnalytics(each));
  return [...missed.filter((each) => isOwn(each, rendered)), ...missed.filter((each) => !isOwn(each, rendered))];
}

/** An API's 404 is an answer, and an app is right to show its missing page for it. */
function isBreakdown(request: RefusedRequest): boolean {
  const { outcome, status, uncertain } = request;
  return outcome === "failed" && (!isData(request) || !status || isTemporaryFailure(status) || uncertain === true);
}

/** Whether Google would surely get a page with nothing on it. */
export function isBlank(rendered: Rendered): boolean {
  const { document, placeholder, errors, timedOut } = rendered.facts;
  if (!document || timedOut || !rendered.served.document?.scriptCount) return false;
  // Earlier releases' snapshots have neither errors nor a placeholder.
  if (errors ? placeholder?.kind !== "blank" : document.textLength + document.images.length > 0) return false;
  const missed = missedBy(rendered);
  const doubts = missed.filter(({ outcome, uncertain }) => uncertain || outcome === "withheld");
  const lacked = missed.filter((each) => each.type === "script" && isOwn(each, rendered) && !each.uncertain);
  // A script of its own that fails explains it. One that is blocked may be a tracker, if the page went on to ask for data.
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
  const [{ step, served }, { document, placeholder, errors = [] }] = [rendered, rendered.facts];
  if (step.kind !== "page" || !document || !served.document?.scriptCount) return null;
  const missed = missedBy(rendered);
  const hadTrouble = errors.length + missed.length > 0;
  const blocked = missed.filter((each) => each.outcome === "blocked" && isOwn(each, rendered));
  // An app can catch an error, and tell of it only on the page.
  const isDrawnNotice = placeholder?.kind === "error" && isShell(served.document);
  if (placeholder && (blocked.length > 0 || fillsPage(rendered.facts, hadTrouble || isDrawnNotice)))
    return placeholderText(placeholder);
  if (blocked.some(isData) && isThin(rendered.facts)) return "the page has little text";
  // One image may be a logo.
  const isGallery = !placeholder && document.images.length > 1;
  return isNearlyEmpty(document) && !isGallery ? "the page is next to empty" : null;
}

/** In words, that scripts took most of the served text away; null if they did not. */
export function textLossOf({ step, served, facts: { document } }: Rendered): string | null {
  const before = served.document?.textLength ?? 0;
  return step.kind === "page" && document && document.textLength < before * MOST_TEXT
    ? `scripts replaced the served text, so that ${figure(document.textLength)} of its ${count(before, "character")} are left`
    : null;
}

/** In words, how scripts took the page out of search, as apps do when they meet an error; null if they did not. */
export function exclusionOf({ step, served, facts: { document } }: Rendered, { crawler, now }: Visit): string | null {
  if (step.kind === "redirect") return "the page redirects";
  if (!document || !served.document || directivesOf(served, crawler, now).noindex) return null;
  if (directivesOf(withDocument(served, document), crawler, now).noindex) return "the page is noindex";
  const words = !missingWords(served.document) && missingWords(document);
  return words ? `the page says ${quote(words.text)}` : null;
}

/** Whether scripts took the page out of search after missing something that the crawler may well get. */
export function isExclusionInDoubt(rendered: Rendered, visit: Visit): boolean {
  const isOurDoing = missedBy(rendered).some((each) => each.uncertain && (isData(each) || isOwn(each, rendered)));
  return isOurDoing && exclusionOf(rendered, visit) !== null;
}

export interface Breakdown {
  errors: ScriptError[];
  failed: RefusedRequest[];
  /** In words, what became of the page. */
  harm: string;
}

/** Signs of harm that a sound page may also show, and that count only after a failure of the site's own. */
function lesserHarm({ facts }: Rendered, hasErrors: boolean, failed: RefusedRequest[]): string | null {
  // Many a sound page asks who is logged in, and is refused.
  const serious = failed.filter(({ status }) => !isForbidden({ status: status ?? null }));
  // A long page may have a spinner for show, so there it takes a failed request.
  const isLoneSpinner = facts.placeholder?.kind === "loading" && !facts.placeholder.text && !isThin(facts);
  if (facts.placeholder && ((hasErrors && !isLoneSpinner) || serious.length > 0))
    return placeholderText(facts.placeholder);
  if (!isThin(facts)) return null;
  if (facts.routedTo && failed.some(isData))
    return `the page has little text, and calls itself ${clip(facts.routedTo)}`;
  // Some apps ask for a file that need not exist, and go on without it.
  const lacksData = serious.some((each) => isData(each) && (!isGone(each.status ?? null) || hasOnlyHeading(facts)));
  return lacksData ? "the page has little text" : null;
}

/** Null unless something failed and the page shows it. */
export function breakdownOf(rendered: Rendered, visit: Visit): Breakdown | null {
  const { errors = [] } = rendered.facts;
  const failed = missedBy(rendered).filter(({ outcome }) => outcome === "failed");
  if (errors.length + failed.length === 0) return null;
  const whole = [textLossOf(rendered), emptinessOf(rendered)].filter(Boolean).join(", and ");
  if (whole) return { errors, failed, harm: whole };

  const ownErrors = errors.filter(({ logged, url }) => logged !== "text" && (!url || isOwn({ url }, rendered)));
  // Another site that gave no answer, or whose script is missing, is mostly a tracker.
  const telling = failed.filter((each) => isOwn(each, rendered) || (isData(each) && !each.uncertain));
  const exclusion = exclusionOf(rendered, visit);
  if (!exclusion) {
    const harm = lesserHarm(rendered, ownErrors.length > 0, telling);
    return harm ? { errors, failed: telling, harm } : null;
  }
  const broken = failed.filter((each) => isBreakdown(each) && (isOwn(each, rendered) || isData(each)));
  // An app logs the 404 of its API as it shows its missing page.
  return ownErrors.some(({ logged }) => !logged) || broken.length > 0
    ? { errors, failed: broken, harm: exclusion }
    : null;
}
