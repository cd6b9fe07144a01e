// Compares and merges a page's rendered DOM with its served HTML.

import { hrefOf, httpUrl } from "../core/url.ts";
import type { Damage, DocumentFacts, LinkFact, MetaFact } from "./facts.ts";

/** With less visible text than this, scripts probably draw the page. */
const SHELL_TEXT = 100;

export function isNearlyEmpty({ textLength, headings, scriptCount, anchors, isCutOff }: DocumentFacts): boolean {
  return (
    !isCutOff &&
    scriptCount > 0 &&
    textLength < SHELL_TEXT &&
    headings.length === 0 &&
    (textLength < SHELL_TEXT / 3 || anchors.length === 0)
  );
}

/** Whether scripts probably draw a served page. Its menus and footer may be there already. */
export function isShell(document: DocumentFacts): boolean {
  return isNearlyEmpty(document) || (document.scriptCount > 0 && document.hasEmptyMain === true);
}

/** Whether what a rendered page says can depend on this request. */
export function affectsContent({ type }: { type: string }): boolean {
  return type !== "image" && type !== "font" && type !== "stylesheet";
}

/** Drops line numbers, since those of a serialised DOM match no source file. */
export function withoutLines(document: DocumentFacts): DocumentFacts {
  const { scripts, images, anchors } = document;
  return {
    ...JSON.parse(JSON.stringify(document), (key, value) => (key === "line" ? null : value)),
    scripts: scripts.map(([href]) => [href, null]),
    images: images.map(([href]) => [href, null]),
    anchors: anchors.map(([href, , ...rest]) => [href, null, ...rest]),
  };
}

/** Makes relative URLs absolute, for a page whose script changed its address from the one that was fetched. */
export function withFullUrls(document: DocumentFacts, address: URL): DocumentFacts {
  if (document.base !== null) return document;
  const full = (href: string): string =>
    /^(?:\/|[a-z]+:)/i.test(href) ? href : hrefOf(httpUrl(href, address) ?? address);
  return {
    ...document,
    links: document.links.map((link) => ({ ...link, href: full(link.href) })),
    anchors: document.anchors.map(([href, ...rest]) => [full(href), ...rest]),
    actions: document.actions?.map(full),
  };
}

function keyOf(part: MetaFact | LinkFact): string {
  return JSON.stringify({ ...part, line: null });
}

function damageOf(served: Damage): { [Sign in keyof Required<Damage>]: Damage[Sign] } {
  const { crash, isBinary, wrongCharset, isCutOff, warning, unclosed, malformedAt } = served;
  return { crash, isBinary, wrongCharset, isCutOff, warning, unclosed, malformedAt };
}

/** The rendered DOM is read without its classes and frames, so it can show only what its words say. */
function missingBodyOf(served: DocumentFacts, rendered: DocumentFacts): DocumentFacts["missingBody"] {
  if (served.missingBody === "protected") return "protected";
  const isFilled =
    rendered.textLength - served.textLength >= SHELL_TEXT ||
    rendered.images.length > served.images.length ||
    (served.missingBody === "loading" && rendered.textHash !== served.textHash);
  return (!isFilled && served.missingBody) || (rendered.missingBody === "empty" ? undefined : rendered.missingBody);
}

/** What Google indexes: the rendered page, but with every served noindex and link. What did not change keeps its line. */
export function combined(served: DocumentFacts, rendered: DocumentFacts): DocumentFacts {
  const placed = <Part extends MetaFact | LinkFact>(parts: Part[], originals: Part[]): Part[] => {
    const byKey = new Map(originals.map((part) => [keyOf(part), part]));
    return parts.map((part) => byKey.get(keyOf(part)) ?? part);
  };
  const noindexes = served.metas.filter(({ content }) => /\b(?:noindex|none)\b/i.test(content));
  const hasSameText = rendered.textHash === served.textHash;
  const keepsImage = hasSameText && rendered.images.some(([src]) => src === served.onlyImage);
  const servedHrefs = new Set(served.anchors.map(([href]) => href));
  return {
    ...rendered,
    metas: [...new Set([...noindexes, ...placed(rendered.metas, served.metas)])],
    links: placed(rendered.links, served.links),
    anchors: [...served.anchors, ...rendered.anchors.filter(([href]) => !servedHrefs.has(href))],
    actions: [...(served.actions ?? []), ...(rendered.actions ?? [])],
    bodyStart: served.bodyStart,
    truncated: served.truncated,
    missingBody: missingBodyOf(served, rendered),
    shortBody: hasSameText ? served.shortBody : rendered.shortBody,
    onlyImage: keepsImage ? served.onlyImage : rendered.onlyImage,
    ...damageOf(served),
  };
}
