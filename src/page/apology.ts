// Tells a body that only says that the content is missing or failed.

import { ARTICLE, type Body, isBlank, LONGEST_NOTICE, textOf } from "./body.ts";
import { isAboutTrouble, isApiError, isProgramError, isStackTrace, tellsOfFailure } from "./error-text.ts";
import { SERVER_ERROR } from "./failure.ts";
import { saysMissing } from "./not-found.ts";
import { isStub, saysUnavailable } from "./notices.ts";

/** What PHP, JavaScript or Python prints for a value that is no text. */
const UNPRINTABLE = /^(?:(?:Array|undefined|null|None|NaN|false) ?)+$/;
/** An element whose class says that it tells of an error, in any language. */
const ERROR_BOX =
  /<(div|p|span)\s[^<>]{0,200}class=["']?(?:[^"'<>]{0,200} )?(?:alert-(?:danger|error)|error(?:-message)?)(?=[ "'>])[^<>]{0,200}>[^<]{1,300}<\/\1>/;
/** What Rails, Java and i18next print for a text that has no translation. A host's name is no such key. */
const UNTRANSLATED =
  /^(?:[Tt]ranslation missing: |\?{3}[\w.]+\?{3}$|(?:[\w-]+\.[\w.-]+ )*(?:[\w-]+\.)+(?:body|content|text|description|title|intro|summary)$)/;
/** A heading that names no subject. */
const INTERJECTION = /^¡?(?:o+u?ps(?:ie)?|ups|whoops|uh.oh|oh no|sorry|hoppla|désolée?|lo sentimos|упс)\P{L}*$/iu;
/** A page whose subheadings may quote notices. */
const HELP = /troubleshoot|\bfaqs?\b|(?:known|common) (?:issues|errors|problems)/i;
const LEAD_IN = /^(?:o+ps|whoops|sorry|(?:error )?50\d)[.!] /i;
const QUOTED = /<(pre|blockquote)[\s>][\s\S]{0,20000}?<\/\1>/g;
const ERROR_HEADING = /^(?:\w+ ){0,2}error$/i;
const LONGEST_TRACE = 20_000;
const TWO_SENTENCES = 200;
/** From this many links on, their labels may make up a sentence by chance. */
const LIST_LINKS = 4;

/** An article that quotes one has other paragraphs. */
function isOnlyTrace(body: string): boolean {
  return (
    body.length < LONGEST_TRACE && body.split(/<(?:p|pre|h[2-6]|li)[\s>]/, 3).length < 3 && isStackTrace(textOf(body))
  );
}

function isShortWithTrace(body: string): boolean {
  return (
    body.length < LONGEST_TRACE &&
    body.includes("Traceback (most recent call last)") &&
    textOf(body.replace(QUOTED, "")).length < LONGEST_NOTICE
  );
}

/** Whether a third of it is what a script prints for missing data, as in "Posted on Invalid Date by undefined". */
function isMostlyUndefined(notice: string): boolean {
  const words = notice.match(/\b(?:undefined|NaN|Invalid Date)\b/g) ?? [];
  return words.length > 1 && words.join("").length * 3 > notice.length;
}

/** A how-to quotes an error between words of its own. */
function ownWords(body: string, notice: string): string {
  const unquoted = body.replace(QUOTED, " ");
  return (unquoted !== body && textOf(unquoted)) || notice;
}

export function isApology({ notice, body }: Pick<Body, "notice" | "body">, heading: string): boolean {
  if (isOnlyTrace(body) || (ERROR_HEADING.test(heading) && isShortWithTrace(body))) return true;
  if (!notice) return false;
  const [first = ""] = notice.replace(LEAD_IN, "").split(/[.!] /, 1);
  const isHelp = HELP.test(heading) && /<h[2-4][\s>]/.test(body);
  const isErrorBox = ERROR_BOX.test(body) && isBlank(body.replace(ERROR_BOX, ""));
  if (isErrorBox || isApiError(body) || (saysMissing(first) && notice.length < ARTICLE && !isHelp)) return true;
  if (notice.length >= LONGEST_NOTICE) return false;
  return (
    INTERJECTION.test(heading) ||
    UNPRINTABLE.test(notice) ||
    isMostlyUndefined(notice) ||
    isStub(notice) ||
    UNTRANSLATED.test(notice) ||
    isProgramError(notice) ||
    (tellsOfFailure(ownWords(body, notice)) &&
      !isAboutTrouble(heading) &&
      !isHelp &&
      body.split("<a ").length <= LIST_LINKS) ||
    SERVER_ERROR.test(first) ||
    (notice.length < TWO_SENTENCES ? [notice, heading] : [first]).some(saysUnavailable)
  );
}
