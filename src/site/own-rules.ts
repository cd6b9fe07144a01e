// Our own requests obey robots.txt, where a group names us. No verdict depends on that group.

import { CanicrawlError } from "../core/errors.ts";
import type { Fetcher } from "../core/fetcher.ts";
import { CACHE_LIMITS, FETCH_LIMITS } from "../core/limits.ts";
import { Lru } from "../core/lru.ts";
import { figure, list, quote } from "../core/text.ts";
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

export interface OwnRulesOptions {
  /** Set for a public server's visitors. Where no group names us, the Crawl-delay for all crawlers then holds too. */
  forVisitor?: { jobSeconds: number };
}

function termsOf(robots: CompiledRobots, { forVisitor }: OwnRulesOptions): Terms {
  const bot = robots.for({ tokens: [OUR_TOKEN] });
  const isNamed = bot.group === OUR_TOKEN;
  return { rules: isNamed ? bot : null, crawlDelay: ((isNamed || forVisitor) && bot.crawlDelay) || 0 };
}

/** The seconds that a file asks us to leave between requests. */
export function crawlDelayIn(robots: CompiledRobots, options: OwnRulesOptions): number {
  return termsOf(robots, options).crawlDelay;
}

/**
 * A group of its own joins any other that names us. At the top of the file it touches no other crawler. At the end it
 * could run together with the last group, and editing a group that we share would let the others in too.
 */
function howToLetIn(...lines: string[]): string {
  const quoted = [`User-agent: ${OUR_TOKEN}`, ...lines].map(quote);
  return `The site's owner can let it in by adding the lines ${list(quoted)} at the top of the file`;
}

function whyKeptOut({ rules, crawlDelay }: Terms, url: URL, longestDelay: number): string | null {
  const path = normalPath(url);
  const line = rules?.allows(path) === false && rules.ruleSet.winner(path)?.line;
  if (line)
    return `line ${line.number} of its robots.txt, ${quote(toText(line.text))}, keeps ${OUR_TOKEN} out. ${howToLetIn(`Allow: ${toText(line.value)}`)}`;
  return crawlDelay > longestDelay
    ? `its robots.txt asks for ${figure(crawlDelay)} s between requests, and ${OUR_TOKEN} waits no more than ${longestDelay} s. ${howToLetIn("Crawl-delay: 1", "Disallow:")}`
    : null;
}

export class ObedientFetcher {
  readonly #fetcher: Fetcher;
  readonly #options: OwnRulesOptions;
  readonly #longestDelay: number;
  readonly #terms = new Lru<() => Promise<Terms>>(Infinity, CACHE_LIMITS.termsChars);
  /** Files that were fetched for our own sake, and that the job may yet ask for. */
  readonly #unclaimed = new Lru<Promise<FetchedRobots>>(FETCH_LIMITS.sites, Infinity);

  constructor(fetcher: Fetcher, options: OwnRulesOptions) {
    this.#fetcher = fetcher;
    this.#options = options;
    this.#longestDelay = Math.min(FETCH_LIMITS.crawlDelaySeconds, options.forVisitor?.jobSeconds ?? Infinity);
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
    const why = terms !== NO_TERMS && whyKeptOut(terms, url, this.#longestDelay);
    if (why) throw new CanicrawlError("disallowed", why);
    return this.#fetcher(url, read, { ...options, crawlDelay: terms.crawlDelay });
  };
}
