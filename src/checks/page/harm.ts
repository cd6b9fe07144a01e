// What went wrong while a page was rendered, and whether the page is the worse for it.

import { isTemporaryFailure } from "../../core/fetcher.ts";
import { count, figure, quote } from "../../core/text.ts";
import { urlOf } from "../../core/url.ts";
import { directivesOf } from "../../page/directives.ts";
import type { Placeholder, RefusedRequest, RenderedFacts, ScriptError } from "../../page/facts.ts";
import { type Page, withDocument } from "../../page/page.ts";
import { fillsPage, LITTLE_TEXT } from "../../page/placeholder.ts";
import { isShell } from "../../page/rendered.ts";
import { missingWords } from "./missing.ts";
import type { Step, Visit } from "./visit.ts";

export interface Rendered {
  step: Step;
  served: Page;
  facts: RenderedFacts;
}

/** With less than this share of the text on one side of rendering, scripts made the page or destroyed it. */
export const MOST_TEXT = 0.5;
/** Nothing that is indexed depends on these. */
const LOOKS_ONLY = ["image", "font", "stylesheet"];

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

/** The scripts and data that the page did not get, its own site's first. */
export function missedBy(rendered: Rendered): RefusedRequest[] {
  const missed = rendered.facts.refused.filter(({ type }) => !LOOKS_ONLY.includes(type));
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
  const lacksOwnScript = missed.some((each) => each.type === "script" && isOwn(each, rendered) && !each.uncertain);
  return lacksOwnScript || missed.every(({ outcome, uncertain }) => !uncertain && outcome !== "withheld");
}

function placeholderText({ kind, text }: Placeholder): string {
  if (kind === "blank") return "the page is blank";
  if (kind === "empty") return "the element that holds its content is empty";
  return kind === "error" ? `the page says ${quote(text)}` : `the page stays at ${text ? quote(text) : "a spinner"}`;
}

/** In words, how the rendered page lacks its content; null if it seems to have it. */
export function emptinessOf(rendered: Rendered): string | null {
  const [{ step, served }, { document, placeholder, errors = [] }] = [rendered, rendered.facts];
  if (step.kind !== "page" || !document || !served.document?.scriptCount) return null;
  const hadTrouble = errors.length + missedBy(rendered).length > 0;
  if (placeholder && fillsPage(placeholder, hadTrouble)) return placeholderText(placeholder);
  return isShell(document) ? "the page is next to empty" : null;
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

/** Null unless something failed and the page shows it. */
export function breakdownOf(rendered: Rendered, visit: Visit): Breakdown | null {
  const { errors = [], placeholder, document } = rendered.facts;
  const failed = missedBy(rendered).filter(({ outcome }) => outcome === "failed");
  if (errors.length + failed.length === 0) return null;
  const whole = [textLossOf(rendered), emptinessOf(rendered)].filter(Boolean).join(", and ");
  if (whole) return { errors, failed, harm: whole };

  // A lesser sign of harm counts only after a failure of the site's own, and not of some tracker.
  const thrown = errors.filter(({ logged, url }) => !logged && (!url || isOwn({ url }, rendered)));
  const broken = failed.filter((each) => isBreakdown(each) && (isOwn(each, rendered) || isData(each)));
  const ownBroken = broken.filter((each) => isOwn(each, rendered));
  const isThin = (document?.textLength ?? Infinity) < LITTLE_TEXT;
  const harm =
    (thrown.length + broken.length > 0 && exclusionOf(rendered, visit)) ||
    (thrown.length + ownBroken.length > 0 && placeholder && placeholderText(placeholder)) ||
    (ownBroken.some(isData) && isThin && "the page has little text");
  return harm ? { errors, failed: broken, harm } : null;
}
