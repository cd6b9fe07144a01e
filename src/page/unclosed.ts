// Finds a comment, or an element whose content is not shown, that is left open and swallows the markup after it.

import { shownMarkup } from "./body.ts";
import type { TextFact } from "./facts.ts";

const SWALLOWERS = "svg script iframe textarea style title noscript noembed noframes".split(" ");
const OPENER = new RegExp(`<!--|<(${SWALLOWERS.join("|")}|/?template)(?=[\\s/>])`, "gi");
const ENDS = new Map(SWALLOWERS.map((name) => [name, new RegExp(`</${name}`, "gi")]));
const COMMENT_END = /--!?>/g;
/** In place of an element's name. */
export const COMMENT = "comment";
/** The end of a container, and then the start tag whose own end tag closed the script. */
const RUNS_ON = /<\/(?:main|article|div)>\s*(?:<[^<>]{1,200}>\s*){0,50}<script(?:\s[^<>]{0,500})?>/i;
/** A script that writes another has to disguise its end tag. */
const WRITES_SCRIPT = /<\\+\/script|<\/(?:s|sc|scr|scri|scrip)?["'`]|\\x3C\/script/i;

export interface Unclosed extends TextFact {
  /** The page with that element closed at once. */
  mended: string;
}

function swallows(name: string, tag: string, content: string, isEnded: boolean): boolean {
  if (!isEnded) return /<\/(?:body|html)/i.test(content);
  if (tag.endsWith("/>")) return /<\/?[a-z]/i.test(content);
  return (
    name === "script" &&
    !/\stype=["']?(?!module|text\/javascript)\w/i.test(tag) &&
    RUNS_ON.test(content) &&
    !WRITES_SCRIPT.test(content)
  );
}

/** A comment with no end, or one that takes the content's start or a container's end on its way to the end of the next comment. */
function commentSwallows(content: string, isEnded: boolean): boolean {
  if (!isEnded) return /<\/(?:body|html)/i.test(content);
  let depth = 0;
  const takesEnd = (): boolean =>
    [...content.matchAll(/<(\/?)(?:main|article|div)\b/gi)].some(([, isEnd]) => {
      depth += isEnd ? -1 : 1;
      return depth < 0;
    });
  return /<!--./s.test(content) && (/<(?:\/head|body|main)\b/i.test(content) || takesEnd());
}

function closedAt(html: string, start: number, name: string, closer: string): Unclosed {
  const before = html.slice(0, start);
  return { text: name, line: before.split("\n").length, mended: before + closer + html.slice(start) };
}

/** The first suspect. It may only stand in an attribute, so the caller must see that mending it changes the page. */
export function unclosedIn(html: string): Unclosed | undefined {
  /** Where the content of each open template starts. Templates nest, and hide their content as well. */
  const templates: number[] = [];
  OPENER.lastIndex = 0;
  for (let open = OPENER.exec(html); open; open = OPENER.exec(html)) {
    const name = open[1]?.toLowerCase();
    if (!name) {
      COMMENT_END.lastIndex = open.index + 2;
      const end = COMMENT_END.exec(html)?.index;
      if (commentSwallows(html.slice(open.index + 4, end), end !== undefined))
        return closedAt(html, open.index + 4, COMMENT, "-->");
      if (end === undefined) return undefined;
      OPENER.lastIndex = end;
      continue;
    }
    const start = html.indexOf(">", open.index) + 1;
    if (start === 0) return undefined;
    OPENER.lastIndex = start;
    if (name === "template") templates.push(start);
    if (name === "/template") templates.pop();
    const [tag, ends] = [html.slice(open.index, start), ENDS.get(name)];
    if (!ends || (name === "svg" && tag.endsWith("/>"))) continue;
    ends.lastIndex = start;
    const end = ends.exec(html)?.index;
    if (name !== "svg" && swallows(name, tag, html.slice(start, end), end !== undefined))
      return closedAt(html, start, name, `</${name}>`);
    if (end === undefined) return undefined;
    OPENER.lastIndex = end;
  }
  return templates[0] ? closedAt(html, templates[0], "template", "</template>") : undefined;
}

const HAS_FALLBACK = /<(video|audio|canvas)(?:\s[^<>]{0,1000})?\/?>/g;
const CONTAINER_TAG = /<(\/?)(p|h1|main|article|div|section|figure|header|aside|li|td|span|a|body)[\s>]/g;
const [MOST_TRIED, REACH] = [20, 5000];

/** Whether a paragraph or a heading comes before the end of the parent, which closes the element. */
function takesText(after: string): boolean {
  let depth = 0;
  for (const [, isEnd, name] of after.matchAll(CONTAINER_TAG)) {
    depth += isEnd ? -1 : 1;
    if (depth < 0) return false;
    if (name === "p" || name === "h1") return true;
  }
  return false;
}

/** An element left open whose content is parsed, but is shown only by a browser that lacks the element. */
export function openFallbackIn(html: string): TextFact | undefined {
  if (html.search(HAS_FALLBACK) < 0) return undefined;
  const markup = shownMarkup(html);
  for (const { 0: tag, 1: name = "", index } of [...markup.matchAll(HAS_FALLBACK)].slice(0, MOST_TRIED)) {
    const start = index + tag.length;
    const [end, next] = [markup.indexOf(`</${name}`, start), markup.indexOf(`<${name}`, start)];
    const isOpen = end < 0 || (next >= 0 && next < end);
    if (isOpen && takesText(markup.slice(start, start + REACH)))
      return { text: name, line: html.slice(0, html.indexOf(tag)).split("\n").length };
  }
  return undefined;
}
