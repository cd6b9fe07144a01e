// Signs in the text of a body that the server failed to make the page.

import { TEMPLATE_TEXT } from "./bare.ts";
import type { DocumentFacts } from "./facts.ts";

export const SERVER_ERROR =
  /^\W*(?:50\d\W+)?(?:error establishing an? \w+ connection|database (?:connection )?error|(?:internal )?server error|\S+ setup error|wordpress › error|service (?:temporarily )?unavailable|bad gateway|gateway time-?out|bandwidth limit exceeded|resource limit is reached|whitelabel error page|there has been a critical error.*|(?:(?:o+ps|sorry)\W+)?(?:something(?: has|['’]s)? (?:went|gone) wrong|an? (?:unexpected )?error (?:has )?occurred|application error))\W*$/iu;
/** PHP stops at a fatal error, so its message ends the body. A page that quotes one goes on after it. */
const PHP_CRASH =
  /\b((?:Fatal|Parse) error)(?:<\/b>)?: [\s\S]*(?: on line (?:<b>)?|\.php:)\d+(?:<\/b>)?(?:<br ?\/?>)?$/;
/** WordPress prints this inside the page. It goes by the markup, which a page that quotes the error escapes. */
const PRINTED_ERROR = /class=["']wpdberror["']><strong>([^<:]{1,80})/;
/** PHP goes on after most of these, and a shutdown function may after a fatal error. Only their kind is kept, since the rest names the server's files. */
const PHP_WARNING =
  /(?<!<(?:pre|code)>\s{0,9}(?:<br ?\/?>\s{0,9})?)<b>(Warning|Notice|Deprecated|Fatal error)<\/b>: {2}[\s\S]{1,1000}?<\/b> on line <b>\d+<\/b>/;
/** What nginx and Apache leave for an include that fails. A page that quotes it has it in a sentence, a heading, a quotation or code. */
const FAILED_INCLUDE =
  /<(?:\/\w+|body|main|article|section|div|td|li|span|(?<!<blockquote>\s{0,9}<)p)(?:\s[^<>]{0,300})?>\s{0,100}(\[an error occurred) while processing th(?:e|is) directive\]\s{0,100}(?:<|$)/i;
/** An error that an application caught and printed in place of the content. An article goes on after a traceback. */
const CAUGHT_ERROR =
  /<(?:\/h1|main|div)(?:\s[^<>]{0,300})?>\s{0,100}(SQLSTATE\[\w{5}\]|Liquid error(?= \(|:))|>(Traceback) \(most recent call last\):[^<]{0,5000}(?:<\/(?:code|pre|div|article)>\s{0,100}){1,6}<\/main/;
const MAY_BE_CAUGHT = /SQLSTATE\[|Liquid error|Traceback \(most/;
/** What the template engines of Java and .NET print where they fail, and the start of a stack trace. */
const TEMPLATE_ERROR =
  /<(?:\/h1|main|article|div)(?:\s[^<>]{0,300})?>\s{0,100}(?:<p>)?(An error occurred while processing the template|FreeMarker template error(?= \(|:)|Error (?:loading (?:Partial View|MacroEngine) script|parsing XSLT file|executing template)(?= ?[(:"])|(?:java|org|System)\.[\w.]{0,80}Exception(?=[^<]{0,300}?\sat [\w.$]{1,200}\())/;
const MAY_BE_TEMPLATE_ERROR =
  /processing the template|FreeMarker template|Error (?:loading|parsing|executing) |Exception/;
/** A sentence or two that are all there is between the heading and the end of the main element. */
const SOLE_NOTICE =
  /<\/h1>(?:\s{0,100}<(?:div|p)\b[^<>]{0,200}>){0,3}([^<]{10,200})(?:<\/(?:div|p|article)>\s{0,100}){0,4}<\/main/i;
const APOLOGY =
  /^\s*(?:(?:sorry|o+ps)\W+)?(?:something went wrong|th(?:is|e) \w+ could not be (?:found|loaded))(?=[.!])/i;
/** What a theme prints in place of a post. */
const THEMED_ERROR =
  /<(?:p|div)\b[^<>]{0,200}>\s{0,100}(error establishing an? \w+ connection|sorry, no posts matched your criteria)\.?\s{0,100}</i;
const ENDS_AFTER_MENU = /<\/(?:nav|header)>\s*$/i;
const CRASH_CHARS = 4000;
/** What PHP, a proxy, an API or Git LFS leaves as a whole body, with no markup. */
const BARE_ERROR =
  /(?:file |page )?not found|no input file specified|access denied|forbidden|unauthori[sz]ed|(?:no healthy )?upstream(?: connect error)?|bad gateway|service unavailable|too many requests|^version https:\/\/git-lfs\S+|(?<=^\{.*"error": ?")[^"]+/i;
/** The start of a program that was not run, of markup that was escaped, and of a function's error. */
const NO_PAGE = /^\s*(?:<\?php|&lt;(?:!doctype|html)|\{\s*"(?:(?:error\w*|code|message)"|success"\s*:\s*false))/i;
const BARE_CHARS = 200;
const SOLE_TEXT = /<body[^<>]*>(?:\s*<\w[^<>]*>){0,5}([^<]{1,120})(?:<\/\w+>\s*){0,8}$/i;

/** About one in ten bytes of compressed data is a control character, and text has next to none. In UTF-16 that is not declared, every other one is zero. */
function isBinary(text: string): boolean {
  const start = text.slice(0, 512);
  if (start.split("\0").length > Math.max(start.length / 4, 1)) return true;
  return !/^\s*</.test(start) && start.replace(/[^\p{Cc}]|[\s\0\x80-\x9f]/gu, "").length > start.length / 25;
}

export function bareErrorIn(text: string): string | undefined {
  return text.length <= BARE_CHARS && !text.includes("<") ? BARE_ERROR.exec(text)?.[0] : undefined;
}

export function failureIn(
  text: string,
  { textLength, proseLength, passage, titles, headings }: DocumentFacts,
): Pick<DocumentFacts, "crash" | "warning" | "isBinary"> {
  const end = text.slice(-CRASH_CHARS).trimEnd();
  const sole = SOLE_TEXT.exec(end)?.[1]?.trim();
  const crash =
    bareErrorIn(text) ??
    (titles.length + headings.length === 0 ? NO_PAGE.exec(text)?.[0].trim() : undefined) ??
    PHP_CRASH.exec(end)?.[1] ??
    PRINTED_ERROR.exec(text)?.[1] ??
    (textLength < TEMPLATE_TEXT && !proseLength && !passage ? THEMED_ERROR.exec(text)?.[1] : undefined) ??
    APOLOGY.exec(SOLE_NOTICE.exec(text)?.[1] ?? "")?.[0].trim() ??
    (sole && SERVER_ERROR.test(sole) ? sole : undefined);
  const warning =
    (text.includes("</b> on line <b>") && PHP_WARNING.exec(text)?.[1]) ||
    (text.includes("[an error occurred") && FAILED_INCLUDE.exec(text)?.[1]) ||
    (MAY_BE_CAUGHT.test(text) && CAUGHT_ERROR.exec(text)?.slice(1).find(Boolean)) ||
    (MAY_BE_TEMPLATE_ERROR.test(text) && TEMPLATE_ERROR.exec(text)?.[1]);
  return { ...(crash && { crash }), ...(warning && { warning }), ...(isBinary(text) && { isBinary: true }) };
}

/** The end tags of head, body and html may be left out, so it must end before anything in its body, right after its menu, or with a container still open. */
export function endsEarly(text: string, { bodyStart, textLength, headings }: DocumentFacts): boolean {
  if (/<\/(?:body|html)\b/i.test(text.slice(-CRASH_CHARS)) || /<\/body\b/i.test(text)) return false;
  if (!bodyStart) return /<head[\s>]/i.test(text);
  if (headings.length === 0 && ENDS_AFTER_MENU.test(text.slice(-CRASH_CHARS))) return true;
  const countOf = (tags: RegExp): number => text.match(tags)?.length ?? 0;
  const opened = countOf(/<(?:div|main|article)[\s>]/gi);
  return /<\/head\b/i.test(text) && (opened + textLength === 0 || opened > countOf(/<\/(?:div|main|article)\b/gi));
}
