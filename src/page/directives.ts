// Meta robots and X-Robots-Tag for one crawler. Restrictions add up, whatever their source or order.

import { uniqueBy } from "../core/collections.ts";
import { readDate, timeOf } from "../core/dates.ts";
import { headersOf } from "../core/fetcher.ts";
import { clip } from "../core/text.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { PLAIN_RULES, parseDirectiveList, VALUED_RULES } from "./directive-list.ts";
import { metasNamed, type Page } from "./page.ts";

export interface Directive {
  name: string;
  value: string | null;
  /** The tag or header line, as evidence. */
  source: string;
  line: number | null;
}

export interface Directives {
  /** Every rule that applies to the crawler, from each of its sources. */
  rules: Directive[];
  /** The first of `noindexes`. */
  noindex: Directive | null;
  /** Each rule that keeps the page out of the index. */
  noindexes: Directive[];
  nofollow: boolean;
  /** The strictest of each; null where there is no limit. */
  maxSnippet: number | null;
  maxImagePreview: string | null;
  maxVideoPreview: number | null;
  unavailableAfter: string | null;
}

/** Why a rule is not counted. */
export type DirectiveError = "no-commas" | "bad-date" | "bad-value" | "unknown";

const IMAGE_SIZES = ["none", "standard", "large"];

/** Whether a rule's name contains the word noindex or none, as when commas are missing. */
export function mentionsNoindex(name: string): boolean {
  return /(?:^|[\s;])(?:noindex|none)(?:[\s;]|$)/.test(name);
}

/** The names under which a tag or a header addresses the crawler. */
export function namesOf(crawler: Crawler): string[] {
  return ["robots", crawler.name.toLowerCase(), ...crawler.metaNames];
}

export function headerSource(value: string): string {
  return `X-Robots-Tag: ${clip(value, 200)}`;
}

/** Every rule addressed to the crawler, including invalid ones. */
export function listedDirectives(page: Page, crawler: Crawler): Directive[] {
  const names = namesOf(crawler);
  const inHeaders = headersOf(page, "x-robots-tag").flatMap((text) =>
    parseDirectiveList(text, { addressed: true })
      .filter((rule) => rule.crawler === null || names.includes(rule.crawler))
      .map(({ name, value }) => ({ name, value, source: headerSource(text), line: null })),
  );
  const inTags = metasNamed(page, ...names).flatMap(({ name: addressee, content, line }) => {
    const source = `<meta name="${addressee}" content="${clip(content, 200)}">`;
    return parseDirectiveList(content, { addressed: false }).map(({ name, value }) => ({ name, value, source, line }));
  });
  return uniqueBy([...inHeaders, ...inTags], (rule) => JSON.stringify(rule));
}

function dateOf({ value }: Directive): number | null {
  const date = readDate(value ?? "");
  return date && date !== "ambiguous" ? timeOf(date) : null;
}

export function flawIn(rule: Directive): DirectiveError | null {
  const { name, value } = rule;
  if (PLAIN_RULES.has(name)) return null;
  if (!VALUED_RULES.has(name)) return mentionsNoindex(name) ? "no-commas" : "unknown";
  if (name === "unavailable_after") return dateOf(rule) === null ? "bad-date" : null;
  const isValid =
    name === "max-image-preview" ? IMAGE_SIZES.includes(value?.toLowerCase() ?? "") : /^(?:-1|\d+)$/.test(value ?? "");
  return isValid ? null : "bad-value";
}

function smallest(values: (number | null)[]): number | null {
  return values.reduce(
    (least, value) => (value !== null && value >= 0 && (least === null || value < least) ? value : least),
    null,
  );
}

/** `now` is for `unavailable_after`. */
export function directivesOf(page: Page, crawler: Crawler, now: number): Directives {
  const rules = listedDirectives(page, crawler).filter((rule) => !flawIn(rule));
  const named = (...wanted: string[]): Directive[] => rules.filter(({ name }) => wanted.includes(name));
  const numbers = (name: string): number[] => named(name).map(({ value }) => Number(value));
  const expiry = smallest(named("unavailable_after").map(dateOf));
  const expired = named("unavailable_after").filter((rule) => (dateOf(rule) ?? Infinity) < now);
  const imageSizes = named("max-image-preview").map(({ value }) => value?.toLowerCase());
  const noindexes = [...named("noindex"), ...named("none"), ...expired];
  return {
    rules,
    noindex: noindexes[0] ?? null,
    noindexes,
    nofollow: named("nofollow", "none").length > 0,
    maxSnippet: named("nosnippet").length > 0 ? 0 : smallest(numbers("max-snippet")),
    maxImagePreview: IMAGE_SIZES.find((size) => imageSizes.includes(size)) ?? null,
    maxVideoPreview: smallest(numbers("max-video-preview")),
    unavailableAfter: expiry === null ? null : new Date(expiry).toISOString(),
  };
}
