// Detects pages that answer 200 with something that stands in for the site: a holding page, or one text for all.

import { groupBy, memoised } from "../../core/collections.ts";
import { clip, figure, quote } from "../../core/text.ts";
import { LISTING } from "../../page/bare.ts";
import { ARTICLE } from "../../page/body.ts";
import { SKETCH_SIZE } from "../../page/sketch.ts";
import { isHoldingText } from "../page/missing.ts";
import { rulesAbout } from "../rule.ts";
import { about, linking } from "./examples.ts";
import type { GraphPage, PageContent, SiteGraph } from "./graph.ts";

/** A notice of a firewall or of maintenance has less text than this. */
const NOTICE_TEXT = 1000;
export const SENTENCES = 100;

/** One or two pages may be alike by chance. */
export const FEWEST_ALIKE = 3;

/** So many copies of one notice are no part of a site, however large it is. */
const MANY_NOTICES = 5;

/** Two pages with so many hashes of their sketches in common share about nine tenths of their text. */
const SHARED_HASHES = SKETCH_SIZE - 4;

export interface ComparedPage extends Pick<GraphPage, "url" | "title"> {
  content: PageContent;
  /** It is listed, or several pages link to it. */
  isProminent: boolean;
}

type HomeTitle = string | null | undefined;

interface Alike {
  same: ComparedPage[];
  /** What they have in common, after "have". */
  sign: string;
}

export function indexablePages({ pages, contentAt }: SiteGraph): ComparedPage[] {
  return pages.flatMap((page) => {
    const content = page.state === "indexable" && contentAt(page);
    return content
      ? { url: page.url, title: page.title, content, isProminent: page.inSitemap || page.inlinks >= FEWEST_ALIKE }
      : [];
  });
}

export function areMostAlike(alike: number, pages: number): boolean {
  return alike >= FEWEST_ALIKE && alike * 2 > pages;
}

export function hasHoldingTitle({ title }: Pick<GraphPage, "title">): boolean {
  return isHoldingText(title ?? "");
}

/** Whether the home page, or the page that it redirects to, is a holding page or reports a server error. */
export function isHoldingPage(home: GraphPage): boolean {
  return (
    hasHoldingTitle(home) || home.findings.some(({ id }) => ["holding-page", "error-page", "default-page"].includes(id))
  );
}

function titleOf([first]: readonly ComparedPage[]): string {
  return quote(first?.title ?? "");
}

function isNotice({ content }: ComparedPage): boolean {
  return content.textHash !== null && content.links === 0 && content.textLength < NOTICE_TEXT;
}

function areSeveralProminent(pages: readonly ComparedPage[]): boolean {
  return pages.filter((page) => page.isProminent).length >= FEWEST_ALIKE;
}

function withOneText(pages: readonly ComparedPage[]): Alike[] {
  // Regional versions share their text on purpose.
  const comparable = pages.filter(({ content }) => content.textHash && content.alternates.length === 0);
  const holding = pages.filter((page) => hasHoldingTitle(page) && (page.content.proseLength ?? 0) < ARTICLE);
  return [
    { same: holding, sign: `a title like ${titleOf(holding)}` },
    ...[...groupBy(comparable, ({ content }) => content.bodyKey).values()].map((same) => ({
      same,
      sign: "the same text",
    })),
  ].filter(({ same }) => areMostAlike(same.length, pages.length) || areSeveralProminent(same));
}

export function isArticle({ url, isProminent, content: { proseLength = 0, mainLength } }: ComparedPage): boolean {
  return isProminent && mainLength !== undefined && proseLength >= ARTICLE && !LISTING.test(url);
}

/** Those with the same images and nearly the same text. Their titles, dates and links may differ, so this goes by sketches. */
export function like({ content: model }: ComparedPage, among: readonly ComparedPage[]): ComparedPage[] {
  const hashes = new Set(model.sketch);
  return among.filter(
    ({ content: { sketch = [], imagesKey } }) =>
      imagesKey === model.imagesKey && sketch.filter((hash) => hashes.has(hash)).length >= SHARED_HASHES,
  );
}

function withOneArticle(pages: readonly ComparedPage[]): Alike[] {
  const articles = pages.filter(isArticle);
  // The smallest hash finds a group without comparing every pair, but some of the group may have another.
  const group = [...groupBy(articles, ({ content }) => `${content.sketch?.[0]} ${content.imagesKey}`).values()].find(
    (same) => new Set(like(same[0], same).map(({ content }) => content.heading)).size >= FEWEST_ALIKE,
  );
  return group ? [{ same: like(group[0], articles), sign: "nearly the same text under different headings" }] : [];
}

/** A firewall's notice may quote another id each time, so it goes by its title and heading. */
function withOneNotice(pages: readonly ComparedPage[], homeTitle: HomeTitle): Alike[] {
  const withLinks = pages.filter(({ content }) => content.links > 0).length;
  // A small site may give all its pages one title. Under the home page's it takes a sentence or two to make a notice,
  // or no heading where several pages have links.
  const standsOut = ({ title, content }: ComparedPage): boolean =>
    title !== homeTitle || content.textLength >= SENTENCES || (!content.heading && withLinks >= MANY_NOTICES);
  const notices = pages.filter((page) => isNotice(page) && page.title && standsOut(page));
  return [...groupBy(notices, ({ title, content }) => `${title} ${content.heading}`).values()]
    .filter(({ length }) => areMostAlike(length, pages.length) || (length >= MANY_NOTICES && withLinks >= length))
    .map((same) => ({ same, sign: `one short notice, titled ${titleOf(same)}` }));
}

/** This needs no known phrase, and so works in any language and for one page. */
function withoutTemplate(pages: readonly ComparedPage[], homeTitle: HomeTitle): Alike[] {
  const templated = pages.filter(({ content }) => content.links > 0 && content.hasStylesheet);
  const same = pages
    .filter((page) => isNotice(page) && page.isProminent && page.title !== homeTitle)
    .filter(({ content }) => !content.hasStylesheet && content.parts !== null);
  const sign = "only a short text, with none of the site's links or styles";
  return same.length > 0 && areMostAlike(templated.length, pages.length) ? [{ same, sign }] : [];
}

/** The first group of pages that seem to be placeholders. */
export function alikeAmong(pages: readonly ComparedPage[], homeTitle: HomeTitle): Alike | undefined {
  return [
    ...withOneText(pages),
    ...withOneArticle(pages),
    ...withOneNotice(pages, homeTitle),
    ...withoutTemplate(pages, homeTitle),
  ][0];
}

/** The site's placeholders, and a sentence that tells of them. */
export const placeholdersIn = memoised((site: SiteGraph): { same: ComparedPage[]; text: string } | undefined => {
  const pages = indexablePages(site);
  const { same, sign } = alikeAmong(pages, site.pages[0]?.title) ?? {};
  if (!same) return undefined;
  const what = same.length === 1 ? `has ${sign}, so it is` : `have ${sign}, so they are`;
  return {
    same,
    text: `${figure(same.length)} of the ${figure(pages.length)} pages that are open to search ${what} probably not the site's own.`,
  };
});

const PATHS = ["/a/", "/b/", "/c/"];
const siteOf = (pageAt: (path: string) => ReturnType<typeof about> | string) => ({
  "/": linking(...PATHS),
  ...Object.fromEntries(PATHS.map((path) => [path, pageAt(path)])),
});

export const PLACEHOLDER_RULES = [
  rulesAbout<SiteGraph>()({
    id: "placeholder-pages",
    severity: "warning",
    explanation: `Most pages that can be indexed, or ${FEWEST_ALIKE} that are listed or much linked, have the same images and nearly the same text under different titles. Or as many are holding pages. Or ${MANY_NOTICES} or more are one short notice with no links, as a firewall sends. Or a listed or much linked page is a short text with none of the links and styles that the others have.`,
    fix: "Restore their content. During maintenance answer 503, so that Google keeps the pages that it has.",
    bad: siteOf((path) => `<!doctype html><title>Coming soon</title><h1>${path} is on its way</h1>`),
    good: siteOf(about),
    check(site) {
      const { same = [], text: heading } = placeholdersIn(site) ?? {};
      return same.map(({ url }) => ({ url, heading, message: `${clip(url)} seems to be a placeholder.` }));
    },
  }),
] as const;
