// Detects pages that have their template and a heading, but no content, as when a template no longer gets its data.

import { clip, figure } from "../../core/text.ts";
import { type Example, rulesAbout } from "../rule.ts";
import { linking } from "./examples.ts";
import type { PageContent, SiteGraph } from "./graph.ts";
import { areMostAlike, type ComparedPage, indexablePages, placeholdersIn } from "./placeholders.ts";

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

/** The pages with nothing of their own, where they are most of the site. `all` starts with the home page, if it is there. */
export function withoutOwnText(all: readonly ComparedPage[]): ComparedPage[] {
  const pages = all.filter(({ url }) => !LISTING.test(url));
  const short = pages.filter(({ content }) => content.parts && content.textHash && hasTemplate(content));
  const holders = holdersOf(short.map(({ content }) => content));
  const bare = short.filter(({ content }) =>
    content.parts?.every((part) => areMostAlike(holders.get(part) ?? 0, pages.length)),
  );
  const median = bare.map(({ content }) => content.links).sort((a, b) => a - b)[bare.length >> 1] ?? 0;
  const usualLinks = Math.min(median, Math.max(MENU_LINKS, all[0]?.content.links ?? 0));
  const empty = bare.filter(({ content }) => content.links <= usualLinks + OWN_LINKS);
  return areMostAlike(empty.length, pages.length) ? empty : [];
}

/** The site's pages with nothing of their own, and a sentence that tells of them. */
export function emptyPagesIn(site: SiteGraph): { empty: ComparedPage[]; text: string } | undefined {
  const pages = indexablePages(site);
  const empty = withoutOwnText(pages);
  const text = `${figure(empty.length)} of the ${figure(pages.length)} pages that can be indexed have no text of their own, apart from a heading, a date and links.`;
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
    explanation:
      "Most pages that can be indexed differ only in a heading, a date and a few links, and the rest is the template's. Google takes such pages for soft 404s or copies. Pages of tags and archives do not count.",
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
