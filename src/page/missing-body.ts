// Tells from a page's markup that its template has no body to show, or shows a gate in its place.

import type { DocumentFacts } from "./facts.ts";
import { SERVER_ERROR } from "./failure.ts";
import { saysMissing } from "./not-found.ts";
import { asksForEntry, saysLoading, saysUnavailable } from "./notices.ts";
import { hashOf } from "./text-hash.ts";

/** With this much prose under its heading, which is about 120 words, a page is an article. */
export const ARTICLE = 600;

/** The usual names of the element that holds a post's body. */
const CONTAINER =
  /<(div|section)\s[^<>]{0,300}?class=["']?(?:[^"'<>]{0,300} )?(?:(?:entry|post|article|gh|e)-content|(?:post|article)-body)(?=[ "'>])[^<>]{0,300}>/g;
const MAIN = /<(main)(?:\s[^<>]{0,300})?>/;
/** What templates use in place of a main element. */
const MAIN_BY_ROLE = /<(div|section)\s[^<>]{0,300}?role=["']?main\b[^<>]{0,300}>/;
const MAIN_BY_ID = /<(div|section)\s(?:[^<>]{0,300}? )?id=["']?(?:main|content|main-content)(?=[ "'>])[^<>]{0,300}>/;
/** A page with more containers is a list. */
const MOST_CONTAINERS = 3;
/** WordPress's classes for the page of one post, for that or a static page, and for a list. */
const POST = /<body[^<>]{0,2000}["\s]single-post["\s]/;
const POST_OR_PAGE = /<body[^<>]{0,2000}["\s](?:single|page)["\s]/;
const ARCHIVE = /<body[^<>]{0,2000}["\s]archive["\s]/;
const HEADING = /<h1[\s>][\s\S]*?<\/h1>/;
/** What stands around a body. */
const AROUND_BODY = /<(h1|time|header|footer|nav|a)[\s>][\s\S]{0,2000}?<\/\1>/g;
const CONTENT = /<(?:img|svg|canvas|iframe|video|audio|object|embed|form|h[2-6]|\w+-)/;
/** PHP that was not run, tags, entities, and shortcodes that no plug-in expanded. */
const MARKUP = /<\?(?:php|=)[^?]{0,500}\?>|<[^<>]*>|&#?\w+;|\[\/?[a-z][\w-]{1,40}(?: [^[\]]{0,300})?\]/g;
/** What PHP, JavaScript or Python prints for a value that is no text, or for an error. */
const UNPRINTABLE = /^(?:(?:Array|undefined|null|None|false)$|(?:Uncaught )?\w*(?:Error|Exception): )/;
const UNFILLED = /^\{\{[^{}]+\}\}$/;
/** The classes of the part that WordPress's themes show for a query with no posts. */
const NO_RESULTS = /<(?:section|article|div)\s[^<>]{0,200}class=["'][^"']{0,100}no-results not-found/;
const LONGEST_NOTICE = 300;
const TWO_SENTENCES = 200;
/** With its markup. */
const LONGEST_APOLOGY = 1500;
const NO_ENTRIES =
  /^(?:sorry,? )?(?:nothing (?:was )?found|no (?:posts|products|results|articles|items|entries) (?:(?:were |was )?found|yet|matched)|it seems we can.t find)\b/i;
/** What follows an article that is only a heading, where that is no body: other posts, or the end of the template. */
const AFTER_ARTICLE =
  /^(?:\s|<\/\w+>|<(?:div|section|ul|li|p|hr)\b[^<>]{0,200}>){0,40}(?:<(?:aside|nav|footer|h[2-6]|a)[\s>]|<\/(?:main|body)>)/;
/** Where the teasers of other posts start. */
const TEASERS =
  /<h[2-4][^<>]{0,200}>\s*(?:related(?: (?:posts|articles|content|reading))?|(?:read|up) next|(?:next|previous) (?:post|article)|you (?:may|might) also like)[\s:…]*<|<(?:section|div)\s[^<>]{0,200}class=["']?related\b/i;
const OWN_FRAME = /<iframe\s[^<>]{0,300}?src=["']?(?!["']|\/\/|[a-z]+:)[^<>]{0,500}>/;
/** Without their queries, in which a link to a login names the page. */
const LINK_TARGETS = /href=["']?[^"'?\s>]*/g;
const LONGEST_HOLDER = 20_000;
const MOST_LINKS = 8;
const MENU_LINKS = 2;
/** An author's name, and after it only dates and counts. */
const BYLINE =
  /^(?:(?:Posted|Written|Published) by|By)(?: \p{Lu}[\p{L}'’-]*){1,4}(?:[\s.,·|:/-]|\d|\b(?:on|min(?:ute)?s?|read|words|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*)\b){0,60}$/u;

/** The element that holds the first h1 and the page's own content. */
interface Holder {
  /** Its markup, without any aside or teasers. */
  inner: string;
  hasTeasers: boolean;
  /** For an article, the markup that follows it. */
  after: string | undefined;
}

/** Where the element ends whose start tag ends at `from`, or -1. */
function endOf(html: string, name: string, from: number): number {
  let depth = 1;
  for (const { 1: isEnd, index } of html.slice(from).matchAll(new RegExp(`<(/?)${name}[\\s>]`, "g"))) {
    depth += isEnd ? -1 : 1;
    if (depth === 0) return from + index;
  }
  return -1;
}

/** The start and end of each element that may be the holder, the likeliest first. */
function* holdersAround(html: string, heading: number): Iterable<[name: string, start: number, end: number]> {
  for (const name of ["article", "main"]) {
    const start = html.lastIndexOf(`<${name}`, heading);
    if (start >= 0) yield [name, start, html.indexOf(`</${name}>`, start)];
  }
  for (const pattern of [MAIN_BY_ROLE, MAIN_BY_ID]) {
    const main = pattern.exec(html.slice(0, heading));
    if (!main) continue;
    const { 0: tag, 1: name = "", index } = main;
    yield [name, index, endOf(html.slice(0, index + LONGEST_HOLDER), name, index + tag.length)];
  }
}

/** Undefined where it is long. */
function holderIn(html: string): Holder | undefined {
  const heading = html.indexOf("<h1");
  for (const [name, start, end] of heading < 0 ? [] : holdersAround(html, heading)) {
    if (end < heading) continue;
    if (end - start > LONGEST_HOLDER) return undefined;
    const [inner = "", teasers] = html
      .slice(start, end)
      .replace(/<aside[\s>][\s\S]*?<\/aside>/g, "")
      .split(TEASERS, 2);
    return {
      inner,
      hasTeasers: teasers !== undefined,
      after: name === "article" ? html.slice(end, end + LONGEST_HOLDER) : undefined,
    };
  }
  return undefined;
}

/** The collector sees no end tag, and so takes the main element to end at the next footer. */
function mainIn(html: string): string | undefined {
  const main = MAIN.exec(html) ?? MAIN_BY_ROLE.exec(html);
  const end = main ? endOf(html, main[1] ?? "", main.index + main[0].length) : -1;
  return end >= 0 ? html.slice(main?.index, end) : undefined;
}

/** Whether the main element lists articles, whose own footers may come before any length of text. */
export function listsArticles(html: string): boolean {
  return (mainIn(html)?.match(/<article[\s>][\s\S]{0,1000}?<a\s/g)?.length ?? 0) > 1;
}

function textOf(html: string): string {
  return html.replace(MARKUP, " ").replace(/\s+/g, " ").trim();
}

function isBlank(html: string): boolean {
  return !CONTENT.test(html) && !/[\p{L}\p{N}]/u.test(textOf(html));
}

/** What each container holds, without any template element. Undefined where there is none, or there are many. */
function bodiesIn(html: string): string[] | undefined {
  const containers = /-content|(?:post|article)-body/.test(html) ? [...html.matchAll(CONTAINER)] : [];
  if (containers.length === 0 || containers.length > MOST_CONTAINERS) return undefined;
  return containers.map(({ 0: tag, 1: name = "", index }) => {
    const end = endOf(html, name, index + tag.length);
    const body = html.slice(index + tag.length, end < 0 ? undefined : end);
    const [from, to] = [body.indexOf("<template>"), body.lastIndexOf("</template>")];
    return from >= 0 && to > from ? body.slice(0, from) + body.slice(to) : body;
  });
}

/** A post's date shows that it is one. A list has its dates in its items. */
function isOnlyDated(inner: string): boolean {
  if (inner.split("<time").length !== 2 || inner.split("<a ").length > MOST_LINKS) return false;
  const isListed = /<(?:li|td|dd|dt)[\s>]/.test(inner.slice(0, inner.indexOf("<time")));
  return !isListed && !CONTENT.test(inner) && isBlank(inner.replace(AROUND_BODY, ""));
}

/** Whether it has nothing but a heading and perhaps a byline, where a body is to be expected. */
function isOnlyHeading({ inner, after, hasTeasers }: Holder, html: string, document: DocumentFacts): boolean {
  const rest = inner.replace(HEADING, "");
  if (CONTENT.test(rest) || rest.split("<a ").length > MOST_LINKS) return false;
  const isLast =
    after === undefined
      ? !document.proseLength && html.includes("<nav") && document.anchors.length >= MENU_LINKS
      : AFTER_ARTICLE.test(after);
  return (hasTeasers || isLast) && (BYLINE.test(textOf(rest)) || (isBlank(rest) && !inner.includes("<a ")));
}

function hasNoEntries(html: string, { inner }: Holder): boolean {
  const rest = inner.replace(HEADING, "");
  if (rest.includes("<a ")) return false;
  const text = textOf(rest);
  return (text.length < LONGEST_NOTICE && NO_ENTRIES.test(text)) || (ARCHIVE.test(html) && isBlank(rest));
}

/** It says that the content is missing or failed, and little else. */
function isApology(text: string): boolean {
  if (text.length >= LONGEST_NOTICE) return false;
  const [first = ""] = text.split(/[.!] /, 1);
  return (
    UNPRINTABLE.test(text) ||
    saysMissing(first) ||
    SERVER_ERROR.test(first) ||
    (text.length < TWO_SENTENCES && saysUnavailable(text))
  );
}

function isGate(body: string): boolean {
  const text = textOf(body);
  return text.length < LONGEST_NOTICE && asksForEntry(text);
}

/** A form in the header or a sidebar is the template's. */
function hasPasswordForm(html: string): boolean {
  const field = html.search(/<input\s[^<>]{0,300}type=["']?password/);
  const heading = html.indexOf("<h1");
  const between = html.slice(Math.max(heading, 0), field);
  return field > heading && !/<(?:aside|footer|dialog|template|script)\b|<\/(?:main|article)>/.test(between);
}

interface Body {
  holder: Holder | undefined;
  /** What each container holds, if the page has any. */
  bodies: string[] | undefined;
  /** The markup of those, or else of the holder without its heading. */
  body: string;
  /** Its text, where it is short and only text. */
  notice: string;
}

function bodyIn(html: string): Body {
  const [holder, bodies] = [holderIn(html), bodiesIn(html)];
  const body = bodies?.join(" ") ?? holder?.inner.replace(HEADING, "") ?? "";
  const isNotice = body.length < LONGEST_APOLOGY && !CONTENT.test(body);
  return { holder, bodies, body, notice: isNotice ? textOf(body.replace("[object Object]", "undefined")) : "" };
}

function lackOf(
  { holder, bodies, body, notice }: Body,
  html: string,
  document: DocumentFacts,
): DocumentFacts["missingBody"] {
  if (html.includes('name="post_password"')) return POST_OR_PAGE.test(html) ? "protected" : undefined;
  const { proseLength = 0, passage, textLength, hasEmptyMain } = document;
  if ((holder && hasNoEntries(html, holder)) || (proseLength < ARTICLE && NO_RESULTS.test(html))) return "no-entries";
  if (holder && isOnlyHeading(holder, html, document)) return "empty";
  const inner = holder?.inner ?? "";
  if (isApology(notice)) return "apology";
  if (UNFILLED.test(notice)) return document.scriptCount > 0 ? "loading" : "apology";
  if (saysLoading(notice)) return "loading";
  if (bodies && isGate(body)) return "gate";
  const main = holder || hasEmptyMain || proseLength >= ARTICLE ? undefined : mainIn(html);
  if (main && isBlank(main)) return "empty";
  // Teasers of other posts in an aside may be as long as an article.
  const holdsAll = holder && (holder.after === undefined || AFTER_ARTICLE.test(holder.after));
  const isShort = Math.max(proseLength, passage?.length ?? 0) < ARTICLE || (holdsAll && textOf(inner).length < ARTICLE);
  if (!isShort) return undefined;
  if (textLength < ARTICLE && html.includes("password") && hasPasswordForm(html.slice(html.indexOf("<body") + 1)))
    return "login";
  if (bodies) return bodies.every(isBlank) ? "empty" : undefined;
  if (isGate(inner) || (textLength < LONGEST_NOTICE && isGate(html.slice(html.indexOf("<body"))))) return "gate";
  if (OWN_FRAME.test(inner) && isBlank(inner.replace(HEADING, "").replace(OWN_FRAME, ""))) return "frame";
  // A block theme leaves out the container of an empty post.
  const lacksBlock =
    html.includes("wp-block-post-title") && POST.test(html) && !html.includes("entry-content wp-block");
  return lacksBlock || isOnlyDated(inner) ? "empty" : undefined;
}

/** Where its links lead is a part of what it says. */
function shortBodyOf({ body, notice }: Body, { headings, proseLength = 0 }: DocumentFacts): string | undefined {
  if (!notice || headings.length === 0 || proseLength >= ARTICLE) return undefined;
  return hashOf(`${notice} ${body.match(LINK_TARGETS)}`);
}

export function bodyFactsIn(html: string, document: DocumentFacts): Pick<DocumentFacts, "missingBody" | "shortBody"> {
  const body = bodyIn(html);
  const [missingBody, shortBody] = [lackOf(body, html, document), shortBodyOf(body, document)];
  return { ...(missingBody && { missingBody }), ...(shortBody && { shortBody }) };
}
