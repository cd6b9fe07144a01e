import { uniqueBy } from "../core/collections.ts";
import { CanicrawlError } from "../core/errors.ts";
import { nearest } from "../core/nearest.ts";
import { quote } from "../core/text.ts";
import { type Crawler, PURPOSES } from "./crawler.ts";
import { findCrawler, knownCrawler } from "./find.ts";
import { ANY_OTHER, crawlers } from "./registry.ts";
import { retiredTokens } from "./retired.ts";

const PURPOSE_ORDER = Object.keys(PURPOSES);

export function byPurpose(a: Crawler, b: Crawler): number {
  return PURPOSE_ORDER.indexOf(a.purpose) - PURPOSE_ORDER.indexOf(b.purpose);
}

/** The registry by purpose, then any other crawler. */
export const ALL_CRAWLERS: readonly Crawler[] = [...crawlers.toSorted(byPurpose), ANY_OTHER];
export const MAIN_CRAWLERS: readonly Crawler[] = ALL_CRAWLERS.filter((each) => each.main || each === ANY_OTHER);
export const GOOGLEBOT: Crawler = findCrawler("Googlebot");
export const BINGBOT: Crawler = findCrawler("Bingbot");

/** The crawlers that a purpose, `ai` or `all` stands for; null for any other word. */
export function crawlersOfKind(who: string, inFile: readonly Crawler[] = []): Crawler[] | null {
  const word = who.trim().toLowerCase();
  if (word === "all") return [...ALL_CRAWLERS, ...inFile];
  if (word === "ai") return ALL_CRAWLERS.filter(({ purpose }) => purpose.startsWith("ai-"));
  return PURPOSE_ORDER.includes(word) ? crawlers.filter(({ purpose }) => purpose === word) : null;
}

function isKnownWord(word: string): boolean {
  return Boolean(knownCrawler(word) ?? crawlersOfKind(word)) || retiredTokens.has(word.toLowerCase());
}

/** One name can hold spaces, as Sogou web spider does, so words are split only where each is known. */
function splitWords(who: string): string[] {
  const words = who.split(/\s+/);
  if (words.length === 1 || findCrawler(who).operator || /[/(]/.test(who)) return [who];
  if (words.every(isKnownWord)) return words;
  if (words.filter((word) => knownCrawler(word) ?? /.(?:bot|spider|crawler)$/i.test(word)).length < 2) return [who];
  throw new CanicrawlError("invalid-input", `${quote(who)} could be one crawler or several. Put commas between names.`);
}

/** People write `GPTBot,CCBot` and `GPTBot CCBot`. A User-Agent string has commas and spaces of its own. */
export function splitWho(whos: readonly string[]): string[] {
  const split = whos
    .flatMap((who) => (/[/(]/.test(who) ? [who] : who.replace(/[,;]\s*$/, "").split(/[,;]/)))
    .flatMap((who) => splitWords(who.trim()));
  if (split.includes("")) throw new CanicrawlError("invalid-input", "A crawler's name is empty.");
  return split;
}

export interface SelectOptions {
  /** Whether selecting a purpose also selects its preference tokens. */
  preferences?: boolean;
  /** The crawlers that a file names, which `all` then includes. */
  inFile?: readonly Crawler[];
}

/** Expands names, purposes, `ai` and `all`. */
export function selectCrawlers(whos: readonly string[], { preferences, inFile }: SelectOptions = {}): Crawler[] {
  const selected = splitWho(whos).flatMap(
    (who) => crawlersOfKind(who, inFile)?.filter(({ preference }) => preferences || !preference) ?? findCrawler(who),
  );
  return uniqueBy(selected, ({ name }) => name.toLowerCase());
}

/** The registry name or purpose that an unknown name probably misspells. */
function suggestCrawler(name: string): string | undefined {
  if (name === "*" || knownCrawler(name)) return undefined;
  const current = retiredTokens.get(name.toLowerCase())?.useInstead[0];
  const names = [...crawlers.map((crawler) => crawler.name), ...PURPOSE_ORDER];
  return current ?? nearest(name, names, name.length > 8 ? 2 : name.length > 4 ? 1 : 0);
}

/** A notice for each typed name that is close to a known one. */
export function nearMisses(whos: readonly string[] = []): string[] {
  return splitWho(whos)
    .filter((who) => !crawlersOfKind(who))
    .map(findCrawler)
    .flatMap(({ name }) => {
      const meant = suggestCrawler(name);
      return meant ? [`${quote(name)} is not a known crawler, so it is taken as typed. Did you mean ${meant}?`] : [];
    });
}
