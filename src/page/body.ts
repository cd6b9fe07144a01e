// Finds the part of the markup that holds a page's own content, inside its template.

/** With this much prose under its heading, which is about 120 words, a page is an article. */
export const ARTICLE = 600;

export const LONGEST_NOTICE = 300;

/** The usual names of the element that holds a post's body. */
const CONTAINER =
  /<(div|section)\s[^<>]{0,300}?class=["']?(?:[^"'<>]{0,300} )?(?:(?:entry|post|article|gh|e)-content|(?:post|article)-body)(?=[ "'>])[^<>]{0,300}>/g;
/** A page with more containers is a list. */
const MOST_CONTAINERS = 3;
const MAIN = /<(main)(?:\s[^<>]{0,300})?>/;
/** What templates use in place of a main element. */
const MAIN_BY_ROLE = /<(div|section)\s[^<>]{0,300}?role=["']?main\b[^<>]{0,300}>/;
const MAIN_BY_ID = /<(div|section)\s(?:[^<>]{0,300}? )?id=["']?(?:main|content|main-content)(?=[ "'>])[^<>]{0,300}>/;
export const HEADING = /<h1[\s>][\s\S]*?<\/h1>/;
/** One, or two in a row, as "404" and "Page not found". */
const SUBHEADINGS = /(?:<h[2-4](?:\s[^<>]{0,300})?>(?:(?!<\/?h\d)[\s\S]){0,300}<\/h[2-4]>\s{0,100}){1,2}/;
const UNDER_H1 = /^<\/h1>([\s\S]{0,1500}?)(?:<(?:footer|aside|nav|\/body)[\s>]|<div\s[^<>]{0,200}footer|$)/;
export const CONTENT = /<(?:img|svg|canvas|iframe|video|audio|object|embed|form|h[2-6]|\w+-)/;
/** PHP that was not run, tags, entities, shortcodes that no plug-in expanded, and data in base64. */
const MARKUP =
  /<\?(?:php|=)[^?]{0,500}\?>|<[^<>]*>|&#?\w+;|\[\/?[a-z][\w-]{1,40}(?: [^[\]]{0,300})?\]|(?<![\w+/])[\w+/]{300,}/g;
/** The boxes that WordPress's plug-ins add to every post: on its author, for sharing, and of other posts. */
const ADDED_BOX =
  /<(div|section)\s[^<>]{0,200}?class=["']?[^"'<>]{0,200}?(?:author-(?:box|bio|info)|about-author|sabox|sharedaddy|addtoany|share-buttons|social-shar|relatedposts|yarpp|crp_related)[^<>]{0,300}>/g;
/** The lines that they add: the reading time, the date of the last change, a count of views, and a credit. */
const ADDED_LINE =
  /^(?:(?:(?:estimated |approximate )?reading time|(?:post |total )?(?:views|visits|hits))\W+\d[\d,.]{0,9}(?: ?min\w*)?|\d+ min\w* read|last (?:updated|modified)\W(?:on )?[\w ,./-]{0,16}\d{4}(?: by(?: \S+){1,3})?|the post .{1,200} appeared first on .{1,100}|cite this \w+ as: .{1,300})\W*$/i;
const PARAGRAPH = /<p[\s>](?:(?!<\/?p[\s>])[\s\S]){0,600}<\/p>/g;
/** Where the teasers of other posts start. */
const TEASERS =
  /<h[2-4][^<>]{0,200}>\s*(?:related(?: (?:posts|articles|content|reading))?|(?:read|up) next|(?:next|previous) (?:post|article)|you (?:may|might) also like)[\s:…]*<|<(?:section|div)\s[^<>]{0,200}class=["']?related\b/i;
/** A comment, or a script or a style with its code. One that is never closed takes the rest. */
const UNSHOWN = /<!--(?:-?>|[\s\S]*?(?:--!?>|$))|<(script|style)[\s>][\s\S]*?(?:<\/\1\s*>|$)/g;
const TEMPLATE = /<(template)(?![^<>]{0,300}shadowroot)[\s>]/g;
/** A form with no room for a message, as for a search, a newsletter or a login. */
const SMALL_FORM = /<form[\s>](?:(?!<textarea|<\/?form)[\s\S]){0,3000}<\/form>/g;
const LONGEST_HOLDER = 20_000;
const LONGEST_NOTICE_MARKUP = 1500;

/** The element that holds the first h1 and the page's own content. */
export interface Holder {
  /** Its markup, without any aside or teasers. */
  inner: string;
  hasTeasers: boolean;
  /** For an article, the markup that follows it. */
  after: string | undefined;
}

export interface Body {
  holder: Holder | undefined;
  /** What each container holds, if the page has any. */
  bodies: string[] | undefined;
  /** The markup of those, or else of the holder or the main element without its heading. */
  body: string;
  /** Its text, where it is short and only text, apart from small forms and its first subheadings. */
  notice: string;
}

/** The other functions here take markup without comments and code, which would pass for text. */
export function shownMarkup(html: string): string {
  return html.replace(UNSHOWN, (_, name?: string) => (name ? `<${name}></${name}>` : ""));
}

/** `starts` matches their start tags, and captures the name. */
function withoutElements(html: string, starts: RegExp): string {
  let [shown, from] = ["", 0];
  for (const { 0: tag, 1: name = "", index } of html.matchAll(starts)) {
    if (index < from) continue;
    const end = endOf(html, name, index + tag.length);
    if (end < 0) break;
    shown += html.slice(from, index);
    from = end;
  }
  return shown + html.slice(from);
}

/** What a template element holds is no part of the page, unless it is a shadow root. */
function withoutTemplates(html: string): string {
  return withoutElements(html, TEMPLATE);
}

export function withoutAddedParts(html: string): string {
  return withoutElements(html, ADDED_BOX).replace(PARAGRAPH, (line) => (ADDED_LINE.test(textOf(line)) ? "" : line));
}

export function textOf(html: string): string {
  return html.replace(MARKUP, " ").replace(/\s+/g, " ").trim();
}

export function isBlank(html: string): boolean {
  return !CONTENT.test(html) && !/[\p{L}\p{N}]/u.test(textOf(html));
}

export function withoutSmallForms(html: string): string {
  return html.replace(SMALL_FORM, "");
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

/** The same for a matched start tag, and -1 too where the element is long. */
function shortEndOf(html: string, { 0: tag, 1: name = "", index }: RegExpExecArray): number {
  return endOf(html.slice(0, index + LONGEST_HOLDER), name, index + tag.length);
}

/** The start and end of each element that may be the holder, the likeliest first. */
function* holdersAround(html: string, heading: number): Iterable<[name: string, start: number, end: number]> {
  for (const name of ["article", "main"]) {
    const start = html.lastIndexOf(`<${name}`, heading);
    if (start >= 0) yield [name, start, html.indexOf(`</${name}>`, start)];
  }
  for (const pattern of [MAIN_BY_ROLE, MAIN_BY_ID]) {
    const main = pattern.exec(html.slice(0, heading));
    if (main) yield [main[1] ?? "", main.index, shortEndOf(html, main)];
  }
}

/** Undefined where it is long. */
function holderIn(html: string): Holder | undefined {
  const heading = html.indexOf("<h1");
  for (const [name, start, end] of heading < 0 ? [] : holdersAround(html, heading)) {
    if (end < heading) continue;
    if (end - start > LONGEST_HOLDER) return undefined;
    const [inner = "", teasers] = withoutTemplates(html.slice(start, end))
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
export function mainIn(html: string): string | undefined {
  const main = MAIN.exec(html) ?? MAIN_BY_ROLE.exec(html);
  const end = main ? endOf(html, main[1] ?? "", main.index + main[0].length) : -1;
  return end >= 0 ? html.slice(main?.index, end) : undefined;
}

/** Whether the main element lists articles, whose own footers may come before any length of text. */
export function listsArticles(html: string): boolean {
  return (mainIn(html)?.match(/<article[\s>][\s\S]{0,1000}?<a\s/g)?.length ?? 0) > 1;
}

/** What each container holds, without any template element. Undefined where there is none, or there are many. */
function bodiesIn(html: string): string[] | undefined {
  const containers = /-content|(?:post|article)-body/.test(html) ? [...html.matchAll(CONTAINER)] : [];
  if (containers.length === 0 || containers.length > MOST_CONTAINERS) return undefined;
  return containers.map(({ 0: tag, 1: name = "", index }) => {
    const end = endOf(html, name, index + tag.length);
    return withoutTemplates(html.slice(index + tag.length, end < 0 ? undefined : end));
  });
}

function asSentences(headings: string): string {
  return headings.replace(/[.!]?\s*<\/h[2-4]>/g, ". ").replace(/<h[2-4][^<>]*>/g, "");
}

/** What a short main element with no h1 holds. */
function mainWithoutH1(html: string): string {
  const found = MAIN.exec(html) ?? MAIN_BY_ROLE.exec(html) ?? MAIN_BY_ID.exec(html);
  if (!found) return "";
  const end = shortEndOf(html, found);
  const main = end < 0 ? "" : html.slice(found.index, end);
  return main.includes("<h1") ? "" : withoutTemplates(main);
}

function noticeIn(body: string): string {
  const rest = body.length < LONGEST_HOLDER ? withoutSmallForms(body).replace(SUBHEADINGS, asSentences) : body;
  const isNotice = rest.length < LONGEST_NOTICE_MARKUP && !CONTENT.test(rest);
  return isNotice ? textOf(rest.replace("[object Object]", "undefined")) : "";
}

/** What lies between the first h1 and the template's next part. */
export function noticeUnderH1(html: string): Pick<Body, "body" | "notice"> {
  const body = UNDER_H1.exec(html.slice(html.indexOf("</h1>")))?.[1] ?? "";
  return { body, notice: noticeIn(body) };
}

/** Where the page `hasArticle`, a short main element that lacks its h1 is only some part of it. */
export function bodyIn(html: string, hasArticle: boolean): Body {
  const [holder, bodies] = [holderIn(html), bodiesIn(html)];
  const body = bodies?.join(" ") ?? holder?.inner.replace(HEADING, "") ?? (hasArticle ? "" : mainWithoutH1(html));
  return { holder, bodies, body, notice: noticeIn(body) };
}
