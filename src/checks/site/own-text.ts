// Detects pages that have their template and a heading, but no content, as when a template no longer gets its data.

import { clip, figure } from "../../core/text.ts";
import { type Example, rulesAbout } from "../rule.ts";
import { linking } from "./examples.ts";
import { type GraphPage, type Link, type PageContent, type SiteGraph, underText } from "./graph.ts";
import { areMostAlike, type ComparedPage, indexablePages, placeholdersIn } from "./placeholders.ts";
import { inSections } from "./sections.ts";

const FEWEST_IN_SECTION = 5;
const MENU_LINKS = 5;
/** A template adds a few links that differ, such as to the next page. More are the page's content. */
const OWN_LINKS = 4;
/** Pages that are only a heading and links by design. */
const LISTING = /\/(?:tags?|categor(?:y|ies)|authors?|archives?|series|topics?|page)\//;

/** On a page with no template, a few words are all its own. */
function hasTemplate({ mainLength, links, hasStylesheet }: PageContent): boolean {
  return mainLength !== undefined || (hasStylesheet && links >= MENU_LINKS);
}

/** For each stretch of text or image, how many of these pages have it. */
export function holdersOf(contents: readonly (PageContent | undefined)[]): Map<string, number> {
  const holders = new Map<string, number>();
  for (const content of contents)
    for (const part of new Set(content?.parts)) holders.set(part, (holders.get(part) ?? 0) + 1);
  return holders;
}

/** The pages with nothing of their own, where they are most of `pages`. */
function bareAmong(pages: readonly ComparedPage[], homeLinks: number): ComparedPage[] {
  const short = pages.filter(({ content }) => content.parts && content.textHash && hasTemplate(content));
  const holders = holdersOf(short.map(({ content }) => content));
  const bare = short.filter(({ content }) =>
    content.parts?.every((part) => areMostAlike(holders.get(part) ?? 0, pages.length)),
  );
  const median = bare.map(({ content }) => content.links).sort((a, b) => a - b)[bare.length >> 1] ?? 0;
  const usualLinks = Math.min(median, Math.max(MENU_LINKS, homeLinks));
  const empty = bare.filter(({ content }) => content.links <= usualLinks + OWN_LINKS);
  return areMostAlike(empty.length, pages.length) ? empty : [];
}

/**
 * Those pages, where they are most of the site or of a section. `all` starts with the home page, if it is there.
 * A section may be of lists, so `listsIn` picks out those. By default they are the pages with more links than the template.
 */
export function withoutOwnText(
  all: readonly ComparedPage[],
  top: string,
  listsIn?: (bare: readonly ComparedPage[]) => Set<string>,
): ComparedPage[] {
  const [pages, homeLinks] = [all.filter(({ url }) => !LISTING.test(url)), all[0]?.content.links ?? 0];
  const ofSite = bareAmong(pages, homeLinks);
  if (ofSite.length > 0) return ofSite;
  const templated = all.filter(({ content }) => hasTemplate(content));
  const fewestLinks = templated.reduce((least, { content }) => Math.min(least, content.links), Infinity);
  const sections = inSections(pages, top).map((section) => bareAmong(section, homeLinks));
  const candidates = sections.filter(({ length }) => length >= FEWEST_IN_SECTION);
  const lists = candidates.length > 0 ? listsIn?.(candidates.flat()) : undefined;
  const isList = ({ url, content }: ComparedPage): boolean => lists?.has(url) ?? content.links > fewestLinks;
  return candidates.filter((bare) => bare.filter(isList).length * 2 < bare.length).flat();
}

/** The URLs of those that link to a page with text, other than a translation or one that most pages link to. */
function listsAmong(bare: readonly ComparedPage[], { pages, linksTo, contentAt }: SiteGraph): Set<string> {
  const urls = new Set(bare.map(({ url }) => url));
  const isListed = (page: GraphPage): boolean =>
    !urls.has(page.url) &&
    page.inlinks < Math.max(bare.length, pages.length / 2) &&
    !LISTING.test(page.url) &&
    !page.redirected &&
    contentAt(page) !== undefined;
  const isTranslation = ({ from, to }: Link): boolean =>
    contentAt(from)?.alternates.some(({ url }) => url === to.url) === true;
  return new Set(linksTo(isListed).flatMap((link) => (isTranslation(link) ? [] : link.from.url)));
}

/** The site's pages with nothing of their own, and a sentence that tells of them. */
export function emptyPagesIn(site: SiteGraph): { empty: ComparedPage[]; text: string } | undefined {
  const pages = indexablePages(site);
  const empty = withoutOwnText(pages, site.home, (bare) => listsAmong(bare, site));
  const where = areMostAlike(empty.length, pages.length) ? "" : underText(empty);
  const text = `${figure(empty.length)} of the ${figure(pages.length)} pages that can be indexed${where && `, all${where},`} have no text of their own, apart from a heading, a date and links.`;
  return empty.length > 0 ? { empty, text } : undefined;
}

const PATHS = ["/a/", "/b/", "/c/"];
const siteOf = (textAt: (path: string) => string): Example => ({
  "/": linking(...PATHS),
  ...Object.fromEntries(
    PATHS.map((path) => [
      path,
      `<!doctype html><title>${path}</title><a href="/">Home</a><main><h1>${path}</h1>${textAt(path)}</main>`,
    ]),
  ),
});

export const OWN_TEXT_RULES = [
  rulesAbout<SiteGraph>()({
    id: "no-own-text",
    severity: "warning",
    explanation: `Most pages that can be indexed, or most of a section and at least ${FEWEST_IN_SECTION}, differ only in a heading, a date and a few links, and the rest is the template's. Google takes such pages for soft 404s or copies. Pages of tags and archives do not count.`,
    fix: "Look for a template that no longer gets its data.",
    bad: siteOf(() => ""),
    good: siteOf((path) => `<p>All about ${path}</p>`),
    check(site) {
      const found = emptyPagesIn(site);
      if (!found || placeholdersIn(site)) return [];
      const { empty, text: heading } = found;
      return empty.map(({ url }) => ({ url, heading, message: `${clip(url)} has no text of its own.` }));
    },
  }),
] as const;
