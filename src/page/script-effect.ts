// Tells from its text that a script may take a page out of search. Only running it shows whether it does.

import type { ScriptEffect } from "./facts.ts";

/** Frameworks put a noindex in the data or the component of their page for errors, so it must be set through the DOM. */
const CHANGES_TAGS =
  /createElement\(.meta.\)|setAttribute\(|\.attr\(|\.content\s*=(?!=)|(?:insertAdjacentHTML\(|document\.write\(|\.append\(|HTML\s*\+?=)[^;]{0,200}<meta/;
/** How far from the word the tag may be changed. A file holds much else, so less of it is read. */
const [INLINE_REACH, FILE_REACH] = [2000, 300];
const MOST_TRIED = 20;

/** Many libraries read the canonical or manage all tags, so only a plain assignment to it counts. */
const SETS_CANONICAL = /canonical[\\"']{0,2}\]["'`]\)\??\.(?:href\s*=(?!=)|(?:setAttribute|attr)\(["']href["'],)/;

/** The text before and after each of the first few uses of a word. */
function around(word: RegExp, text: string, reach: number): [string, string][] {
  return [...text.matchAll(word)]
    .slice(0, MOST_TRIED)
    .map(({ index }) => [text.slice(Math.max(0, index - reach), index), text.slice(index, index + reach)]);
}

function isInScriptNear(word: RegExp, code: RegExp, html: string): boolean {
  return around(word, html, INLINE_REACH).some(([before, after]) => {
    const [start, end] = [before.lastIndexOf("<script"), after.indexOf("</script")];
    const isInScript = start > before.lastIndexOf("</script") && end >= 0;
    return isInScript && code.test(before.slice(start) + after.slice(0, end));
  });
}

const SHORT_CODE = 600;
const SHORT_SCRIPT = new RegExp(`<script(?:\\s[^<>]{0,200})?>((?:[^<]|<(?!/script)){1,${SHORT_CODE}})</script`, "g");
const ON_LOAD = /<body\s[^<>]{0,300}?onload=(["'])(.{1,600}?)\1/i;
const REDIRECT = /(?:^|[\s;{)]|\b(?:window|document|top)\.)location(?:(?:\.href)?\s?=(?!=)|\.(?:replace|assign)\()/;
/** It waits for an event, or acts only on http, in a frame, or for a fragment or a query. */
const NOT_ON_LOAD =
  /function|=>|\b(?:var|let|const) location|location\.(?:protocol|hash|search)|\bif\s?\([^)]{0,40}\b(?:top|parent)\b/;

function redirectsOnLoad(code: string): boolean {
  return code.length <= SHORT_CODE && REDIRECT.test(code) && !NOT_ON_LOAD.test(code);
}

function mayRedirect(html: string): boolean {
  if (!/location(?:\.href)?\s?=|location\.(?:replace|assign)/.test(html)) return false;
  const onLoad = ON_LOAD.exec(html)?.[2] ?? "";
  return redirectsOnLoad(onLoad) || [...html.matchAll(SHORT_SCRIPT)].some(([, code = ""]) => redirectsOnLoad(code));
}

export function inlineEffectIn(html: string): ScriptEffect | undefined {
  if (isInScriptNear(/noindex/g, CHANGES_TAGS, html)) return "noindex";
  if (mayRedirect(html)) return "redirect";
  return SETS_CANONICAL.test(html) && isInScriptNear(/canonical/g, SETS_CANONICAL, html) ? "canonical" : undefined;
}

export function effectOfFile(code: string): ScriptEffect | null {
  if (around(/noindex/g, code, FILE_REACH).some((near) => CHANGES_TAGS.test(near.join("")))) return "noindex";
  if (redirectsOnLoad(code)) return "redirect";
  return SETS_CANONICAL.test(code) ? "canonical" : null;
}

/** To follow "seems to". */
export function effectText(effect: ScriptEffect): string {
  return { noindex: "add a noindex", redirect: "redirect", canonical: "change the canonical" }[effect];
}
