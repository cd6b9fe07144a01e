// Our own requests obey robots.txt, where a group names us. No verdict depends on that group.

import { CanicrawlError } from "../core/errors.ts";
import type { Fetcher } from "../core/fetcher.ts";
import { CACHE_LIMITS, FETCH_LIMITS } from "../core/limits.ts";
import { Lru } from "../core/lru.ts";
import { figure, quote } from "../core/text.ts";
import { normalPath } from "../core/url.ts";
import { toText } from "../robots/bytes.ts";
import { readByteString } from "../robots/file.ts";
import { type CompiledBot, CompiledRobots } from "../robots/robots.ts";
import { type FetchedRobots, fetchRobots } from "./robots-facts.ts";

const OUR_TOKEN = "canicrawl";
/** A file with neither word asks nothing of us, and need not be parsed. */
const MAY_CONCERN_US = /canicrawl|crawl-?delay/i;
/** What remembering an origin costs, in characters. */
const ORIGIN_CHARS = 100;

/** What one origin asks of us. */
interface Terms {
  /** Null where no group names us. */
  rules: CompiledBot | null;
  crawlDelay: number;
}

const NO_TERMS: Terms = { rules: null, crawlDelay: 0 };

export interface GuestOptions {
  /** Where no group names us, the Crawl-delay for all crawlers holds. */
  keepsAnyDelay?: boolean;
}

function termsOf(robots: CompiledRobots, { keepsAnyDelay }: GuestOptions): Terms {
  const bot = robots.for({ tokens: [OUR_TOKEN] });
  const isNamed = bot.group === OUR_TOKEN;
  return { rules: isNamed ? bot : null, crawlDelay: ((isNamed || keepsAnyDelay) && bot.crawlDelay) || 0 };
}

/** The seconds that a file asks us to leave between requests. */
export function crawlDelayIn(robots: CompiledRobots, options: GuestOptions): number {
  return termsOf(robots, options).crawlDelay;
}

/**
 * The advice is a group of its own, which joins the one that names us. Editing that one could let other crawlers in,
 * and taking our name off it could hand its rules to the group above.
 */
function whyKeptOut({ rules, crawlDelay }: Terms, url: URL): string | null {
  const path = normalPath(url);
  const line = rules?.allows(path) === false && rules.ruleSet.winner(path)?.line;
  if (line)
    return `line ${line.number} of its robots.txt, ${quote(toText(line.text))}, keeps ${OUR_TOKEN} out. The site's owner can let it in by adding the lines "User-agent: ${OUR_TOKEN}" and ${quote(`Allow: ${toText(line.value)}`)} at the end`;
  const longest = FETCH_LIMITS.crawlDelaySeconds;
  return crawlDelay > longest
    ? `its robots.txt asks for ${figure(crawlDelay)} s between requests, and we wait no more than ${longest} s. The site's owner can let us in with a shorter Crawl-delay under "User-agent: ${OUR_TOKEN}"`
    : null;
}

export class Guest {
  readonly #fetcher: Fetcher;
  readonly #options: GuestOptions;
  readonly #terms = new Lru<() => Promise<Terms>>(Infinity, CACHE_LIMITS.termsChars);
  /** Files that were fetched for our own sake, and that the job may yet ask for. */
  readonly #unclaimed = new Lru<Promise<FetchedRobots>>(FETCH_LIMITS.sites, Infinity);

  constructor(fetcher: Fetcher, options: GuestOptions) {
    this.#fetcher = fetcher;
    this.#options = options;
  }

  #fetchRobots(origin: string): Promise<FetchedRobots> {
    const fetched = fetchRobots(this.#fetcher, origin);
    // With no file there are no terms, and the request itself then meets whatever went wrong.
    const text = fetched.then(
      (facts) => (facts.kind === "answered" && MAY_CONCERN_US.test(facts.bytes) ? facts.bytes : ""),
      () => "",
    );
    let terms: Promise<Terms> | undefined;
    const parsed = (): Promise<Terms> => {
      terms ??= text.then((bytes) =>
        bytes ? termsOf(new CompiledRobots(readByteString(bytes)), this.#options) : NO_TERMS,
      );
      return terms;
    };
    this.#terms.set(origin, parsed, ORIGIN_CHARS);
    text.then(({ length }) => length > 0 && this.#terms.set(origin, parsed, ORIGIN_CHARS + length));
    return fetched;
  }

  /** The job and our own requests share one fetch of the file. */
  readonly robots = (origin: string): Promise<FetchedRobots> => {
    const unclaimed = this.#unclaimed.get(origin);
    this.#unclaimed.delete(origin);
    return unclaimed ?? this.#fetchRobots(origin);
  };

  /** Throws `disallowed` for a URL that we are asked to leave alone. */
  readonly fetcher: Fetcher = async (url, read, options) => {
    const { origin } = url;
    if (!this.#terms.get(origin)) this.#unclaimed.set(origin, this.#fetchRobots(origin));
    const terms = (await this.#terms.get(origin)?.()) ?? NO_TERMS;
    const why = terms !== NO_TERMS && whyKeptOut(terms, url);
    if (why) throw new CanicrawlError("disallowed", why);
    return this.#fetcher(url, read, { ...options, crawlDelay: terms.crawlDelay });
  };
}
