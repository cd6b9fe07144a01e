// Checks what the user asked for, so that no value can add a line, hide one, or write a rule that cannot match.

import { unique } from "../core/collections.ts";
import { CanicrawlError } from "../core/errors.ts";
import { quote } from "../core/text.ts";
import { isAbsoluteUrl } from "../core/url.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { findCrawler } from "../crawlers/find.ts";
import { ANY_OTHER } from "../crawlers/registry.ts";
import { crawlersOfKind, splitWho } from "../crawlers/select.ts";
import { canMatch } from "../proof/effect.ts";
import { Prover } from "../proof/prover.ts";
import { toByteString } from "../robots/bytes.ts";
import { toGlob, toPattern } from "../robots/rule.ts";

export interface EditOptions {
  /** Crawlers to shut out: names, purposes, `ai`, `all` or `*`. */
  block?: readonly string[];
  /** Crawlers to unblock. Between `block` and `allow`, a crawler's name takes precedence over a purpose. */
  allow?: readonly string[];
  /** Patterns to close, or to open, for every crawler that is not shut out. */
  blockPaths?: readonly string[];
  allowPaths?: readonly string[];
  /** Query parameters to block, wherever they stand in the query. */
  blockParams?: readonly string[];
  /** Full URLs. */
  sitemaps?: readonly string[];
}

export interface PathRule {
  allow: boolean;
  pattern: string;
}

export interface Request {
  block: Crawler[];
  allow: Crawler[];
  paths: PathRule[];
  sitemaps: string[];
}

const MAX_VALUE_LENGTH = 2048;

function refuse(message: string): never {
  throw new CanicrawlError("invalid-input", message);
}

function oneValue(text: string, what: string): string {
  if (/[\p{Cc}\u2028\u2029]/u.test(text))
    refuse(`The ${what} ${quote(text)} holds a line break or a control character.`);
  if (text.includes("#")) refuse(`The ${what} ${quote(text)} holds #, which starts a comment in a robots.txt.`);
  if (text.length > MAX_VALUE_LENGTH) refuse(`The ${what} ${quote(text)} is over ${MAX_VALUE_LENGTH} characters.`);
  return text.trim();
}

/** Splits an option that holds several values. Throws if a separator could also be part of a value. */
function split(text: string, what: string, separator: RegExp, doubtful: RegExp): string[] {
  const values = oneValue(text, what).split(separator);
  const unclear = values.find((value) => doubtful.test(value));
  if (unclear) refuse(`${quote(unclear)} could be one ${what} or several. Give each by itself.`);
  return values.filter((value, at) => value !== "" || at === 0);
}

function toRulePattern(value: string): string {
  const pattern = toPattern(toByteString(value));
  if (!canMatch(new Prover(), toGlob(pattern)))
    refuse(`The path ${quote(value)} would match no URL. Write it as a browser sends it.`);
  return pattern;
}

function patterns(text: string): string[] {
  return split(text, "path", /[,;]?\s+(?=[/*])|[,;]$/, /[,;][\s/]/).map((value) => {
    if (!/^[/*]/.test(value)) refuse(`The path ${quote(value)} must start with /, and have no scheme or host.`);
    return toRulePattern(value.startsWith("*") ? `/${value}` : value);
  });
}

function parameterPatterns(text: string): string[] {
  return split(text, "parameter", /\s*[,;]\s*/, /\s/).flatMap((value) => {
    const name = value.replace(/^[?&]|=$/g, "");
    if (!/^[^?&=]+$/.test(name)) refuse(`${quote(value)} is not the name of a query parameter, such as sort.`);
    // Links write filter[size] as it is, and forms escape the brackets.
    const spellings = [name.replace(/%5[BD]/gi, decodeURIComponent), name.replace(/[[\]]/g, encodeURIComponent)];
    return spellings.flatMap((each) => [`/*?${each}=`, `/*?*&${each}=`].map(toRulePattern));
  });
}

function sitemaps(text: string): string[] {
  const doubtful = /[,;]\s|\.(?:xml|gz|txt)[\s,;]/i;
  return split(text, "sitemap", /[\s,;]+(?=https?:\/\/)|[,;]$/i, doubtful).map((value) => {
    if (!isAbsoluteUrl(value))
      refuse(`The sitemap ${quote(value)} must be a full URL, such as https://example.com/sitemap.xml.`);
    const { href, username, password } = new URL(value);
    if (username || password) refuse(`The sitemap ${quote(value)} holds a password, and a robots.txt is public.`);
    return href;
  });
}

function named(who: string): Crawler {
  const crawler = findCrawler(who);
  if (!/^(?:\*|\w[\w .-]*)$/.test(crawler.name)) refuse(`${quote(who)} is not a crawler's name.`);
  return crawler;
}

/** Ranks a selector: name, purpose, `ai`, `all`. If two cover the same crawler, the narrower one wins. */
function breadth(who: string): number {
  return ["ai", "all"].indexOf(who.toLowerCase()) + (crawlersOfKind(who) ? 2 : 1);
}

function choose(options: EditOptions, inFile: readonly Crawler[]): Pick<Request, "block" | "allow"> {
  const choices = new Map<string, { crawler: Crawler; side: "block" | "allow"; breadth: number }>();
  const words = (["block", "allow"] as const)
    .flatMap((side) =>
      splitWho((options[side] ?? []).map((who) => oneValue(who, "crawler"))).map((who) => ({ who, side })),
    )
    .sort((a, b) => breadth(a.who) - breadth(b.who));
  for (const { who, side } of words) {
    for (const crawler of crawlersOfKind(who, inFile) ?? [named(who)]) {
      const earlier = choices.get(crawler.name.toLowerCase());
      if (!earlier) choices.set(crawler.name.toLowerCase(), { crawler, side, breadth: breadth(who) });
      else if (earlier.side !== side && earlier.breadth === breadth(who))
        refuse(`${who} cannot be both blocked and allowed.`);
    }
  }
  const on = (side: string): Crawler[] =>
    [...choices.values()].filter((each) => each.side === side).map(({ crawler }) => crawler);
  return { block: on("block"), allow: on("allow") };
}

/** `inFile` are the crawlers that the file names, which `all` includes. */
export function readRequest(options: EditOptions, inFile: readonly Crawler[]): Request {
  const blocked = unique([
    ...(options.blockPaths ?? []).flatMap(patterns),
    ...(options.blockParams ?? []).flatMap(parameterPatterns),
  ]);
  const allowed = unique((options.allowPaths ?? []).flatMap(patterns));
  const both = blocked.find((each) => allowed.includes(each));
  if (both) refuse(`The path ${quote(both)} cannot be both blocked and allowed.`);
  const { block, allow } = choose(options, inFile);
  if (allowed.length > 0 && block.includes(ANY_OTHER)) {
    refuse("Blocking * closes every path. To keep some open, block the path / instead.");
  }
  return {
    block,
    allow,
    paths: [
      ...blocked.map((each) => ({ allow: false, pattern: each })),
      ...allowed.map((each) => ({ allow: true, pattern: each })),
    ],
    sitemaps: unique((options.sitemaps ?? []).flatMap(sitemaps)),
  };
}
