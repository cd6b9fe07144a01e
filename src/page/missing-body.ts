// Tells from a page's markup that its template has no body to show, or shows a gate in its place.

import { detached } from "../core/text.ts";
import { isApology } from "./apology.ts";
import {
  ARTICLE,
  type Body,
  bodyIn,
  CONTENT,
  HEADING,
  type Holder,
  isBlank,
  LONGEST_NOTICE,
  mainIn,
  noticeUnderH1,
  textOf,
  withoutAddedParts,
  withoutSmallForms,
} from "./body.ts";
import type { DocumentFacts } from "./facts.ts";
import { saysLoading } from "./notices.ts";
import { hashOf } from "./text-hash.ts";
import { hasPasswordForm, isCookieWall, isGate, linksToLogin } from "./walls.ts";

/** WordPress's classes for the page of one post, for that or a static page, and for a list. */
const POST = /<body[^<>]{0,2000}["\s]single-post["\s]/;
const POST_OR_PAGE = /<body[^<>]{0,2000}["\s](?:single|page)["\s]/;
const ARCHIVE = /<body[^<>]{0,2000}["\s]archive["\s]/;
/** What stands around a body. */
const AROUND_BODY = /<(h1|time|header|footer|nav|a)[\s>][\s\S]{0,2000}?<\/\1>/g;
const UNFILLED = /^(?:(?:\{\{[^{}]+\}\}|\{%[^{}]+%\}) ?)+$/;
/** The classes of the part that WordPress's themes show for a query with no posts. */
const NO_RESULTS = /<(?:section|article|div)\s[^<>]{0,200}class=["'][^"']{0,100}no-results not-found/;
/** A notice this long may quote the page's heading, and is still the same on every page. */
const QUOTING_NOTICE = 80;
const NO_ENTRIES =
  /^(?:sorry,? )?(?:nothing (?:was )?found|no (?:posts|products|results|articles|items|entries) (?:(?:were |was )?found|yet|matched)|it seems we can.t find)\b/i;
/** As a whole body, which may be a post's. */
const NONE_FOUND = /^no (?:posts|products|results|articles|items|entries) (?:were )?found\b/i;
/** What follows an article that is only a heading, where that is no body: other posts, or the end of the template. */
const AFTER_ARTICLE =
  /^(?:\s|<\/\w+>|<(?:div|section|ul|li|p|hr)\b[^<>]{0,200}>){0,40}(?:<(?:aside|nav|footer|h[2-6]|a)[\s>]|<\/(?:main|body)>)/;
const EMPTY_ARTICLE = /<article(?:\s[^<>]{0,300})?>\s{0,100}<\/article>/;
const OWN_FRAME = /<iframe\s[^<>]{0,300}?src=["']?(?!["']|\/\/|[a-z]+:)[^<>]{0,500}>/;
/** Without their queries, in which a link to a login names the page. */
const LINK_TARGETS = /href=["']?[^"'?\s>]*/g;
const BUTTON = /<button[\s>][\s\S]{0,500}?<\/button>/g;
/** An image with other sources, or with one that a script sets, may never load its src. */
const PLAIN_IMAGE =
  /<img\s(?![^<>]{0,1000}(?:srcset|data-[\w-]*src))(?:[^<>]{0,500}?\s)?src=["']?([^"'\s<>&]{1,500})(?=["'\s>])[^<>]{0,500}>/;
const MOST_LINKS = 8;
const MENU = /<nav|navbar|role=["']?navigation/;
const MENU_LINKS = 2;
/** An author's name, and after it only dates and counts. */
const BYLINE =
  /^(?:(?:Posted|Written|Published) by|By)(?: \p{Lu}[\p{L}'’-]*){1,4}(?:[\s.,·|:/-]|\d|\b(?:on|min(?:ute)?s?|read|words|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*)\b){0,60}$/u;

/** A date, and after it only names. */
const DATELINE =
  /^(?:Posted|Published) (?:on )?[\w ,./-]{0,16}\d{4}(?:(?: (?:by|in|under))(?: \p{Lu}[\p{L}'’-]*,?){1,4}){0,2} ?\.?$/u;

/** A post's date shows that it is one. A list has its dates in its items. */
function isOnlyDated(inner: string): boolean {
  if (inner.split("<time").length !== 2 || inner.split("<a ").length > MOST_LINKS) return false;
  const isListed = /<(?:li|td|dd|dt)[\s>]/.test(inner.slice(0, inner.indexOf("<time")));
  return !isListed && !CONTENT.test(inner) && isBlank(inner.replace(AROUND_BODY, ""));
}

/** Whether it has nothing but a heading and perhaps a byline, where a body is to be expected. */
function isOnlyHeading({ inner, after, hasTeasers }: Holder, html: string, document: DocumentFacts): boolean {
  // Beside an empty article a form is the template's. Elsewhere it may be what the page is for.
  const rest = (EMPTY_ARTICLE.test(inner) ? withoutSmallForms(inner) : inner).replace(HEADING, "");
  if (CONTENT.test(rest) || rest.split("<a ").length > MOST_LINKS) return false;
  const isLast =
    after === undefined
      ? !document.proseLength && MENU.test(html) && document.anchors.length >= MENU_LINKS
      : AFTER_ARTICLE.test(after);
  return (
    (hasTeasers || isLast) &&
    ([BYLINE, DATELINE].some((line) => line.test(textOf(rest))) || (isBlank(rest) && !inner.includes("<a ")))
  );
}

function hasNoEntries(html: string, { inner }: Holder): boolean {
  const rest = inner.replace(HEADING, "");
  if (rest.includes("<a ")) return false;
  const text = textOf(rest);
  return (text.length < LONGEST_NOTICE && NO_ENTRIES.test(text)) || (ARCHIVE.test(html) && isBlank(rest));
}

function isOnlyButton(body: string): boolean {
  return body.includes("<button") && !/<(?:a|input|select|textarea)\s/.test(body) && isBlank(body.replace(BUTTON, ""));
}

function hasArticle({ proseLength = 0, passage }: DocumentFacts): boolean {
  return Math.max(proseLength, passage?.length ?? 0) >= ARTICLE;
}

function lackOf(
  { holder, bodies, body, notice }: Body,
  html: string,
  document: DocumentFacts,
): DocumentFacts["missingBody"] {
  if (html.includes('name="post_password"')) return POST_OR_PAGE.test(html) ? "protected" : undefined;
  const { proseLength = 0, textLength, hasEmptyMain, headings } = document;
  if ((holder && hasNoEntries(html, holder)) || (proseLength < ARTICLE && NO_RESULTS.test(html))) return "no-entries";
  if (notice.length < LONGEST_NOTICE && !body.includes("<a ") && NONE_FOUND.test(notice)) return "no-entries";
  if (holder && isOnlyHeading(holder, html, document)) return "empty";
  const inner = holder?.inner ?? "";
  // Where no element marks the body, what follows the heading is a guess, and only its words count.
  const said = holder || body || hasArticle(document) ? { notice, body } : noticeUnderH1(html);
  if (isApology(said, headings[0]?.text ?? "")) return "apology";
  if (UNFILLED.test(notice)) return document.scriptCount > 0 ? "loading" : "apology";
  if (saysLoading(notice)) return "loading";
  if (bodies && notice && notice.length < LONGEST_NOTICE && POST.test(html) && linksToLogin(body)) return "gate";
  if ((bodies && isGate(body)) || isCookieWall(body)) return "gate";
  const main = holder || hasEmptyMain || proseLength >= ARTICLE ? undefined : mainIn(html);
  if (main && isBlank(main)) return "empty";
  // Teasers of other posts in an aside may be as long as an article.
  const holdsAll = holder && (holder.after === undefined || AFTER_ARTICLE.test(holder.after));
  const isShort = !hasArticle(document) || (holdsAll && textOf(inner).length < ARTICLE);
  if (!isShort) return undefined;
  const around = textLength < ARTICLE ? html.slice(html.indexOf("<body") + 1) : body;
  if (around.includes("password") && hasPasswordForm(around) && textOf(body).length < ARTICLE)
    return isGate(notice) || isGate(body) || POST.test(html) || inner.includes("<time") ? "gate" : "login";
  if (isOnlyButton(body)) return "button";
  if (OWN_FRAME.test(body) && isBlank(body.replace(OWN_FRAME, ""))) return "frame";
  if (bodies) return isBlank(POST.test(html) ? withoutAddedParts(body) : body) ? "empty" : undefined;
  if (
    isGate(inner) ||
    isGate(said.notice) ||
    (textLength < LONGEST_NOTICE && isGate(html.slice(Math.max(0, html.indexOf("<body")))))
  )
    return "gate";
  // A block theme leaves out the container of an empty post.
  const lacksBlock =
    html.includes("wp-block-post-title") && POST.test(html) && !html.includes("entry-content wp-block");
  return lacksBlock || isOnlyDated(inner) ? "empty" : undefined;
}

/** Where its links lead is a part of what it says. */
function shortBodyOf(
  { body, notice }: Body,
  html: string,
  { headings, proseLength = 0 }: DocumentFacts,
): string | undefined {
  if (!notice || body.includes("<form") || headings.length === 0 || proseLength >= ARTICLE) return undefined;
  const heading = notice.length >= QUOTING_NOTICE ? textOf(HEADING.exec(html)?.[0] ?? "") : "";
  return hashOf(`${notice.replaceAll(heading, "")} ${body.match(LINK_TARGETS)}`);
}

function onlyImageOf({ body }: Body, { proseLength = 0 }: DocumentFacts): string | undefined {
  const image = proseLength < ARTICLE && !body.includes("<source") && PLAIN_IMAGE.exec(body);
  return image && isBlank(body.replace(image[0], "").replace(/<time[\s>][^<]{0,300}/, ""))
    ? detached(image[1] ?? "")
    : undefined;
}

export function bodyFactsIn(
  html: string,
  document: DocumentFacts,
): Pick<DocumentFacts, "missingBody" | "shortBody" | "onlyImage"> {
  const body = bodyIn(html, hasArticle(document));
  const [missingBody, shortBody] = [lackOf(body, html, document), shortBodyOf(body, html, document)];
  const onlyImage = onlyImageOf(body, document);
  return { ...(missingBody && { missingBody }), ...(shortBody && { shortBody }), ...(onlyImage && { onlyImage }) };
}
