// Detects pages that have their template and a heading, but no content, as when a template no longer gets its data.

import { groupBy, unique } from "../../core/collections.ts";
import { clip, figure } from "../../core/text.ts";
import { LISTING } from "../../page/bare.ts";
import { type Example, rulesAbout } from "../rule.ts";
import { linking } from "./examples.ts";
import { type PageContent, type SiteGraph, underText } from "./graph.ts";
import { areMostAlike, type ComparedPage, FEWEST_ALIKE, indexablePages, placeholdersIn } from "./placeholders.ts";
import { inSections } from "./sections.ts";

const FEWEST_IN_GROUP = 5;
const MENU_LINKS = 5;
/** A template adds a few links that differ, such as to the next page. More are the page's content. */
const OWN_LINKS = 4;
/** Dates differ in length by less than this. */
const DATE_CHARS = 20;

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

/** The groups of pages that have the same stretches and images, and whose text differs in length only by a heading and a date. */
function sameButForHeadings(pages: readonly ComparedPage[]): ComparedPage[][] {
  const short = pages.filter(
    ({ isProminent, content }) => isProminent && content.parts && content.heading && hasTemplate(content),
  );
  const restOf = ({ content }: ComparedPage): number =>
    content.textLength - (content.heading ?? "").replace(/\s/g, "").length;
  return [...groupBy(short, ({ content }) => `${content.parts} ${content.links}`).values()].map((same) => {
    const median = same.map(restOf).sort((a, b) => a - b)[same.length >> 1] ?? 0;
    return same.filter((page) => Math.abs(restOf(page) - median) < DATE_CHARS);
  });
}

/** The groups of pages that have one short body under different headings, whatever their template adds. */
function withOneBody(pages: readonly ComparedPage[]): ComparedPage[][] {
  const short = pages.filter(({ content }) => content.shortBody);
  return [...groupBy(short, ({ content }) => content.shortBody).values()].filter(
    (same) => new Set(same.map(({ content }) => content.heading)).size >= FEWEST_ALIKE,
  );
}

/** The addresses that each of these pages links to, by its URL. */
export type LinksOf = (pages: readonly ComparedPage[]) => ReadonlyMap<string, readonly string[]>;

/** Whether most link to something that the others do not, other than a translation, a list or one of themselves. */
function areLists(group: readonly ComparedPage[], links: ReturnType<LinksOf>): boolean {
  const urls = new Set(group.map(({ url }) => url));
  const linkers = groupBy(
    group.flatMap(({ url }) => links.get(url) ?? []),
    (to) => to,
  );
  const isList = ({ url, content }: ComparedPage): boolean =>
    (links.get(url) ?? []).some(
      (to) =>
        !urls.has(to) &&
        !LISTING.test(to) &&
        (linkers.get(to)?.length ?? 0) * 2 <= group.length &&
        !content.alternates.some((each) => each.url === to),
    );
  return group.filter(isList).length * 2 >= group.length;
}

/** Those pages, where they are most of the site, or several and alike. `all` starts with the home page, if it is there. */
export function withoutOwnText(all: readonly ComparedPage[], top: string, linksOf: LinksOf): ComparedPage[] {
  const [pages, homeLinks] = [all.filter(({ url }) => !LISTING.test(url)), all[0]?.content.links ?? 0];
  const ofSite = bareAmong(pages, homeLinks);
  if (ofSite.length > 0) return ofSite;
  const groups = [
    ...inSections(pages, top).map((section) => bareAmong(section, homeLinks)),
    ...sameButForHeadings(pages.filter(({ content }) => content.links <= Math.max(MENU_LINKS, homeLinks) + OWN_LINKS)),
  ];
  const candidates = groups.filter(({ length }) => length >= FEWEST_IN_GROUP);
  const links = candidates.length > 0 ? linksOf(candidates.flat()) : new Map();
  return unique([...candidates.filter((group) => !areLists(group, links)), ...withOneBody(pages)].flat());
}

function linksIn({ pages: all, linksTo }: SiteGraph): LinksOf {
  return (pages) => {
    const urls = new Set(pages.map(({ url }) => url));
    // A link that most pages have is the template's.
    const links = linksTo(({ inlinks }) => inlinks <= all.length / 2).filter(({ from }) => urls.has(from.url));
    return new Map(
      [...groupBy(links, ({ from }) => from.url)].map(([url, same]) => [url, same.map(({ to }) => to.url)]),
    );
  };
}

/** The site's pages with nothing of their own, and a sentence that tells of them. */
export function emptyPagesIn(site: SiteGraph): { empty: ComparedPage[]; text: string } | undefined {
  const pages = indexablePages(site);
  const empty = withoutOwnText(pages, site.home, linksIn(site));
  const where = areMostAlike(empty.length, pages.length) ? "" : underText(empty);
  const text = `${figure(empty.length)} of the ${figure(pages.length)} pages that are open to search${where && `, all${where},`} have no text of their own, apart from a heading, a date and links.`;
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
    explanation: `Most pages that can be indexed, or ${FEWEST_IN_GROUP} that are alike or are most of a section, differ only in a heading, a date and a few links, and the rest is the template's. Or ${FEWEST_ALIKE} have one short body under different headings. Google takes such pages for soft 404s or copies. Pages of tags and archives do not count.`,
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
