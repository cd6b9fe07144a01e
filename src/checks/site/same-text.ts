// Finds two pages that show one text under different names, as when one of them gets the other's data or template.

import { groupBy, uniqueBy } from "../../core/collections.ts";
import { clip, count } from "../../core/text.ts";
import { LISTING } from "../../page/bare.ts";
import { type Problem, type RuleDescription, rulesAbout } from "../rule.ts";
import type { SiteGraph } from "./graph.ts";
import { type ComparedPage, indexablePages, isArticle, like, placeholdersIn, SENTENCES } from "./placeholders.ts";

type Pair = [first: ComparedPage, second: ComparedPage];

/** More than two are placeholders, or share a part of the template. */
function pairsBy(pages: readonly ComparedPage[], keyOf: (page: ComparedPage) => unknown): Pair[] {
  return [...groupBy(pages, keyOf).values()].filter((same): same is Pair => same.length === 2);
}

/** One for the second page of each pair. */
export function sameTextAmong(all: readonly ComparedPage[]): (Problem & { url: string })[] {
  // Regional versions share their text on purpose.
  const pages = all
    .filter(({ url, content }) => !LISTING.test(url) && content.alternates.length === 0)
    .sort((a, b) => (a.url < b.url ? -1 : 1));
  const whole = pairsBy(
    pages.filter(({ content }) => content.textHash && content.textLength >= SENTENCES && content.links > 0),
    ({ content }) => content.bodyKey,
  ).filter(([first, second]) => first.title !== second.title && first.isProminent && second.isProminent);
  const articles = pairsBy(
    pages.filter((page) => isArticle(page) && page.content.passage),
    ({ content }) => content.passage?.hash,
  ).filter(([first, second]) => first.content.heading !== second.content.heading && like(first, [second]).length > 0);
  const pairs = uniqueBy([...whole, ...articles], ([, second]) => second);
  const messageOf = ([first, second]: Pair): string =>
    `${clip(first.url)} and ${clip(second.url)} have one text under different titles.`;
  const heading = pairs[0] && pairs[1] && `${count(pairs.length, "pair")} of pages are alike. ${messageOf(pairs[0])}`;
  return pairs.map((pair) => ({ url: pair[1].url, heading, message: messageOf(pair) }));
}

const titled = (title: string, text: string): string =>
  `<!doctype html><title>${title}</title><a href="/a">More</a><p>${text.repeat(5)}`;
const LISTED = { "/sitemap.xml": "https://example.com/\nhttps://example.com/a\n" };
const HOME = titled("Kettles", "A kettle boils faster with its lid on. ");

export const SAME_TEXT: RuleDescription<"same-text"> = {
  id: "same-text",
  severity: "warning",
  explanation:
    "Two pages have the same images and the same text, or nearly the same article, under different titles. Google will probably index only one of them.",
  fix: "Restore the page that lost its own content. If they are meant to be one page, name one as the other's canonical.",
  bad: { ...LISTED, "/": HOME, "/a": titled("Teapots", "A kettle boils faster with its lid on. ") },
  good: { ...LISTED, "/": HOME, "/a": titled("Teapots", "A teapot keeps warm under a cosy. ") },
};

export function sameTextIn(site: SiteGraph): Problem[] {
  return placeholdersIn(site) ? [] : sameTextAmong(indexablePages(site));
}

export const SAME_TEXT_RULES = [rulesAbout<SiteGraph>()({ ...SAME_TEXT, check: sameTextIn })] as const;
