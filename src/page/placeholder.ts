// Does a rendered page show a placeholder where its content should be?

import type { Placeholder, RenderedFacts } from "./facts.ts";
import { WAITING } from "./notices.ts";

/** A summary of a rendered page. "Main" is its main element, or else all but header, menus, footer and widgets. */
export interface Outline {
  /** Characters other than white space, shown or not. */
  textLength: number;
  mainLength: number;
  /** The first short visible texts in the main part, and those of them in an h1 or h2, and in an h3. */
  texts: string[];
  headings: string[];
  subheadings: string[];
  /** An image, a video, a frame or a drawing. */
  hasMedia: boolean;
  /** The main part has such media, or a form field. */
  hasMainMedia: boolean;
  /** An h1 with text, anywhere. */
  hasHeading: boolean;
  /** An element that says that it is busy, or is named as a spinner. */
  hasSpinner: boolean;
  /** A framework's mount element, such as #root or #app, is empty. */
  hasEmptyRoot: boolean;
  /** An h1, a list, or another container with an id is empty. */
  hasEmptyPart: boolean;
  hasEmptyParagraph: boolean;
  /** The length of the visible main text, counted only up to about 1,000 characters. */
  shownLength: number;
}

/** "Loading docks" is a title, and "Loading products…" is not. */
const LOADING = new RegExp(`^(?:${WAITING})(?:[.!]?|.{0,40}(?:\\.\\.\\.|…)|,? please wait\\.?)$`, "iu");
const ELLIPSIS = /(?:\.\.\.|…)$/;
const ERROR =
  /^(?:o+ps\W+|sorry\W+)?(?:(?:unexpected )?application error|something(?: has|'s)? (?:went|gone) wrong|an? (?:unexpected )?error (?:has )?occurred|internal (?:server )?error|(?:failed|unable) to (?:load|fetch|render|initiali[sz]e|start|connect)|(?:we )?(?:could not|couldn.t|cannot|can.t|were unable to) (?:load|fetch)|content missing|please try again later|this page crashed|this page (?:couldn.t|could not) load|(?:fatal|parse) error\b|\{\s*"errors?"\s*:|error(?::| loading|\W*$))/i;
/** Googlebot is often the browser that a site turns away, and it has no WebGL. */
const UNSUPPORTED =
  /\bbrowser (?:is |version is )?(?:not |no longer |un)supported|\b(?:unsupported|outdated) browser|browser (?:isn.t supported|is (?:out of date|outdated|too old))|(?:update|upgrade) your browser|(?:requires|not support|enable) webgl|webgl ?2? (?:is )?(?:required|disabled|not (?:supported|available))/i;
/** Documentation has such headings too. */
const BARE_ERROR = /^error(?::|\W*$)/i;
const ERROR_STATUS = /^(?:error )?50\d(?:$| ?\W)/i;

/** Main text below `LITTLE_TEXT` characters is thin, and below `HEADING_TEXT` it is no more than a heading. */
const LITTLE_TEXT = 300;
const HEADING_TEXT = 60;
const LABEL_LETTERS = 25;
/** An error notice under a subheading may come with this much detail, such as a stack trace. */
const NOTICE_TEXT = 1000;

/** A sentence may be about such expressions, so they must have few words around them. */
function isUnfilled(text: string): boolean {
  const rest = text.replace(/\{\{.+?\}\}/g, "");
  return rest !== text && rest.replace(/\P{L}/gu, "").length < LABEL_LETTERS;
}

export function isThin({ mainLength = Infinity }: Pick<RenderedFacts, "mainLength">): boolean {
  return mainLength < LITTLE_TEXT;
}

export function hasOnlyHeading({ mainLength = Infinity }: Pick<RenderedFacts, "mainLength">): boolean {
  return mainLength < HEADING_TEXT;
}

export function placeholderOf(outline: Outline): Placeholder | undefined {
  const { textLength, mainLength, shownLength, headings, hasMedia, hasSpinner } = outline;
  if (textLength === 0 && !hasMedia && !hasSpinner) return { kind: "blank", text: "" };
  const isNotice = (text: string): boolean => ERROR.test(text) && !BARE_ERROR.test(text);
  const notice = mainLength < NOTICE_TEXT && outline.subheadings.find(isNotice);
  if (notice) return { kind: "error", text: notice, isWhole: true };
  // A heading is a real title if it says "Loading" above other text, or "Something went wrong" above an article.
  const isTitle = (text: string): boolean =>
    headings.includes(text) &&
    !ELLIPSIS.test(text) &&
    (!isThin(outline) || (LOADING.test(text) && outline.texts.length > 1));
  const texts = outline.texts.filter((text) => !isTitle(text));
  const error =
    headings.find((text) => ERROR_STATUS.test(text)) ??
    texts.find((text) => ERROR.test(text) || (isThin(outline) && UNSUPPORTED.test(text)));
  if (error) return { kind: "error", text: error };
  const template = texts.find(isUnfilled);
  if (template && isThin(outline)) return { kind: "loading", text: template };
  const loading = texts.find((text) => LOADING.test(text));
  // On a long page a spinner is checked last, and an empty container is not a sign at all.
  if (loading || (hasSpinner && isThin(outline))) return { kind: "loading", text: loading ?? "" };
  // A hidden page may still show a few words, such as a "skip to content" link.
  if (
    headings.length === 0 &&
    (mainLength >= HEADING_TEXT || !outline.hasHeading) &&
    shownLength < Math.min(HEADING_TEXT, mainLength / 10)
  )
    return { kind: "hidden", text: "" };
  // An empty main part is fine if there is an h1, since all the content may be in the header.
  const hasEmptyMain = mainLength === 0 && !outline.hasMainMedia;
  if (outline.hasEmptyRoot || (hasEmptyMain && !outline.hasHeading)) return { kind: "empty-root", text: "" };
  if (hasSpinner) return { kind: "loading", text: "" };
  const hasOnlyHeadings = !outline.hasMainMedia && mainLength <= headings.join("").replace(/\s/g, "").length;
  if (hasOnlyHeadings && (outline.hasEmptyPart || outline.hasEmptyParagraph))
    return { kind: "empty-part", text: "", isWhole: true };
  return hasOnlyHeadings || (outline.hasEmptyPart && isThin(outline)) ? { kind: "empty-part", text: "" } : undefined;
}

/**
 * Whether the placeholder stands for the whole page, and not for some part such as the comments. A short page can be
 * about spinners, or leave an element empty on purpose, so the test is stricter unless its scripts `hadTrouble`.
 */
export function fillsPage(facts: Pick<RenderedFacts, "placeholder" | "mainLength">, hadTrouble: boolean): boolean {
  const { placeholder, mainLength = Infinity } = facts;
  if (!placeholder || !isThin(facts) || placeholder.kind === "empty-part" || placeholder.kind === "hidden")
    return false;
  if (hadTrouble || ELLIPSIS.test(placeholder.text)) return true;
  return placeholder.kind === "empty-root" ? mainLength === 0 : mainLength - placeholder.text.length < HEADING_TEXT;
}
