// Tells from a page's markup that its template has no body to show, or shows a password form in its place.

import type { DocumentFacts } from "./facts.ts";

/** With this much prose under its heading, which is about 120 words, a page is an article. */
export const ARTICLE = 600;

/** The usual names of the element that holds a post's body. */
const CONTAINER =
  /<(div|section)\s[^<>]{0,300}?class=["']?(?:[^"'<>]{0,300} )?(?:(?:entry|post|article|gh|e)-content|(?:post|article)-body)[ "'>](?:(?<!>)[^<>]{0,300}>)?(?<isEmpty>(?:\s|<!--[^<>]{0,200}-->|<\/?p>){0,200}<\/\1>)?/g;
/** WordPress's class for the page of one post, and for that or a static page. */
const POST = /<body[^<>]{0,2000}["\s]single-post["\s]/;
const POST_OR_PAGE = /<body[^<>]{0,2000}["\s](?:single|page)["\s]/;
/** What stands around a body. */
const FRAME = /<(h1|time|header|footer|nav|a)[\s>][\s\S]{0,2000}?<\/\1>/g;
const CONTENT = /<(?:img|svg|canvas|iframe|video|audio|object|embed|form|h[2-6]|\w+-)/;
const LONGEST_FRAME = 5000;
const MOST_LINKS = 8;

/** The markup of the article, or else the main element, that holds the first h1, if that is short. */
function aroundHeading(html: string): string | undefined {
  const heading = html.indexOf("<h1");
  const [inner] = ["article", "main"].flatMap((name) => {
    const start = html.lastIndexOf(`<${name}`, heading);
    const end = html.indexOf(`</${name}>`, start);
    return start >= 0 && end > heading ? html.slice(start, end) : [];
  });
  return inner && inner.length < LONGEST_FRAME ? inner : undefined;
}

/** A post's date shows that it is one. A list has its dates in its items. */
function isOnlyDated(html: string): boolean {
  const inner = aroundHeading(html) ?? "";
  if (inner.split("<time").length !== 2 || inner.split("<a ").length > MOST_LINKS) return false;
  if (/<(?:li|td|dd|dt)[\s>]/.test(inner.slice(0, inner.indexOf("<time")))) return false;
  return !CONTENT.test(inner) && !/[\p{L}\p{N}]/u.test(inner.replace(FRAME, "").replace(/<[^<>]*>|&#?\w+;/g, ""));
}

function hasEmptyBody(html: string): boolean {
  const containers = /-content|(?:post|article)-body/.test(html) ? [...html.matchAll(CONTAINER)] : [];
  if (containers.length > 0) return containers.every(({ groups }) => groups?.isEmpty);
  // A block theme leaves out the container of an empty post.
  return (html.includes("wp-block-post-title") && POST.test(html)) || (html.includes("<time") && isOnlyDated(html));
}

/** A form in the header or a sidebar is the template's. */
function hasPasswordForm(html: string): boolean {
  const field = html.search(/<input\s[^<>]{0,300}type=["']?password/);
  const heading = html.indexOf("<h1");
  const between = html.slice(Math.max(heading, 0), field);
  return field > heading && !/<(?:aside|footer|dialog|template|script)\b|<\/(?:main|article)>/.test(between);
}

export function missingBodyIn(html: string, document: DocumentFacts): DocumentFacts["missingBody"] {
  if (html.includes('name="post_password"')) return POST_OR_PAGE.test(html) ? "protected" : undefined;
  const { proseLength = 0, passage, textLength } = document;
  if (Math.max(proseLength, passage?.length ?? 0) >= ARTICLE) return undefined;
  if (textLength < ARTICLE && html.includes("password") && hasPasswordForm(html.slice(html.indexOf("<body") + 1)))
    return "login";
  return hasEmptyBody(html) ? "empty" : undefined;
}
