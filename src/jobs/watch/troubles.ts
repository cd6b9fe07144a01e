// What keeps a watch from checking a site in full. Each cause is told when it starts, and when it ends.

import { hasFailed } from "../../compare/outage.ts";
import { groupBy, unique } from "../../core/collections.ts";
import { clip, count } from "../../core/text.ts";
import type { CrawlResult } from "../../crawl/result.ts";
import type { Failure } from "./answers.ts";
import { DOWN, GONE } from "./state.ts";

export interface Trouble {
  /** Equal from run to run. For one URL's failure it is that URL. */
  key: string;
  text: string;
}

const NO_PAGE = "no-page";

function isUrl(key: string): boolean {
  return key.includes("://");
}

/** A page's server error is a loss, and so is among these only if the page `wasLost` for another cause. */
export function troublesIn(
  crawled: CrawlResult,
  failures: ReadonlyMap<string, Failure>,
  wasLost?: (url: string) => boolean,
): Trouble[] {
  const { pages, rules, extent } = crawled;
  const requested = new Set(pages.flatMap(({ hops }) => hops.map(({ url }) => url)));
  const ofUrls = [...failures]
    .filter(([url, { of, status }]) =>
      of === "page" ? requested.has(url) && (!status || wasLost?.(url)) : of === "sitemap" || url === rules.source.name,
    )
    .map(([url, { cause }]) => ({ key: url, text: `${clip(url)}: ${cause}` }))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  return [
    ...ofUrls,
    ...(extent.notAsked ? [{ key: "not-asked", text: extent.notAsked }] : []),
    ...(pages.every(hasFailed) ? [{ key: NO_PAGE, text: "Every page that was found answers with an error." }] : []),
  ];
}

function textOf(troubles: readonly Trouble[]): string | null {
  const kinds = groupBy(troubles, ({ key }) => isUrl(key));
  const [ofUrls, others = []] = [kinds.get(true), kinds.get(false)];
  const first = ofUrls && `${count(ofUrls.length, "URL")} could not be checked, such as ${ofUrls[0].text}.`;
  return [first ?? [], others.map(({ text }) => text)].flat().join(" ") || null;
}

export interface TroubleNews {
  failure: string | null;
  newFailure: string | null;
  mended: string[];
  /** What will have been told after this run. */
  keys: string[];
}

/** `failing` are the URLs that gave no good answer, those with a server error included. */
export function troubleNews(
  troubles: readonly Trouble[],
  told: readonly string[],
  failing: readonly string[] = [],
): TroubleNews {
  const isOutage = (key: string): boolean => key === DOWN || key === GONE;
  const keys = troubles.map(({ key }) => key);
  const failure = textOf(troubles);
  // An outage shows nothing of the other causes, so they stand as they were told.
  if (keys.some(isOutage))
    return { failure, newFailure: told.some(isOutage) ? null : failure, mended: [], keys: unique([...told, ...keys]) };
  const [before, now] = [new Set(told), new Set(keys)];
  const ended = told.filter((key) => !now.has(key));
  const [url, ...others] = ended.filter((key) => isUrl(key) && !failing.includes(key));
  const mended = [
    ended.some((key) => isOutage(key) || key === NO_PAGE) && !now.has(NO_PAGE) && "The site answers again.",
    url &&
      (others.length > 0
        ? `${count(others.length + 1, "URL")} answer again, such as ${clip(url)}`
        : `${clip(url)} answers again.`),
  ];
  return {
    failure,
    newFailure: textOf(troubles.filter(({ key }) => !before.has(key))),
    mended: mended.flatMap((text) => text || []),
    keys,
  };
}
