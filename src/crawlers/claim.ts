// The crawler that a request says it is from.

import { type Crawler, defineCrawler } from "./crawler.ts";
import { fromUserAgent, knownCrawler, unknown, withoutMentions } from "./find.ts";

/** Words by which a User-Agent calls itself a bot. "Cubot" is excluded, as it is a phone brand. */
const CALLS_ITSELF_BOT = /(?<!cu)bot(?![a-z])|bots\b|crawl|spider|scrap(?:er|y)|slurp|fetcher|archiver/i;
const LONGEST_NAME = 40;

/** canicrawl obeys only "partly": it follows the rules of the crawler under test, and may use its name. */
const OURSELVES = defineCrawler("canicrawl", "seo", { obeys: "partly" });

/** Null for a browser, and for any other agent that does not call itself a bot. */
export function claimedCrawler(agent: string): Crawler | null {
  if (/\bcanicrawl\b/.test(agent)) return OURSELVES;
  const crawler = fromUserAgent(agent);
  if (knownCrawler(crawler.name)) return crawler;
  if (!CALLS_ITSELF_BOT.test(agent)) return null;
  const words: string[] = withoutMentions(agent).match(/[\w.-]+/g) ?? [];
  const name = [crawler.name, ...words].find((each) => CALLS_ITSELF_BOT.test(each)) ?? crawler.name;
  return unknown(/^(?:Mozilla)?$/.test(name) ? "Unnamed bot" : name.slice(0, LONGEST_NAME));
}
