import { CanicrawlError } from "../core/errors.ts";
import { CACHE_LIMITS, GATE_LIMITS } from "../core/limits.ts";
import { Lru } from "../core/lru.ts";
import { quote } from "../core/text.ts";
import { toTarget } from "../core/url.ts";
import { oneCrawler } from "../jobs/input.ts";
import { parse } from "../jobs/job.ts";
import { withClient } from "../net/client.ts";
import type { Resolver } from "../net/guard.ts";
import type { Verdict } from "../robots/robots.ts";
import { fetchRobots } from "../site/robots-facts.ts";
import { SiteRules } from "../site/rules.ts";
import { clientOptions } from "./options.ts";
import { SharedTasks } from "./shared-tasks.ts";

export interface GateOptions {
  /** Your crawler's token, a registry name, or a full User-Agent string. */
  crawler: string;
  /** Sent with each request for a robots.txt. By default, `crawler`. */
  userAgent?: string;
  /** Lets the gate fetch from loopback and private networks. */
  allowPrivate?: boolean;
  /** Seconds for one request. */
  timeout?: number;
  /** How many origins' files to keep. The least recently used goes first. */
  maxOrigins?: number;
  /** The clock, in milliseconds. */
  now?: () => number;
  /** Honour HTTPS_PROXY, HTTP_PROXY and NO_PROXY. */
  proxy?: boolean;
  /** Replaces the system's name look-up. */
  resolve?: Resolver;
}

export interface CallOptions {
  /** Rejects this call. The fetch stops once no call is waiting for it. */
  signal?: AbortSignal;
}

/** Each method takes a full URL, and rejects with `invalid-url`, `private-address` or `overloaded`. */
export interface Gate {
  allows(url: string | URL, options?: CallOptions): Promise<boolean>;
  check(url: string | URL, options?: CallOptions): Promise<Verdict>;
  /** The Sitemap lines of the URL's origin. */
  sitemaps(url: string | URL, options?: CallOptions): Promise<string[]>;
  /** Seconds to wait between requests to the URL's origin, if its file says. */
  crawlDelay(url: string | URL, options?: CallOptions): Promise<number | null>;
}

/** The cache's budget of lines for each origin: several times the size of an ordinary file. */
const LINES_PER_ORIGIN = 200;

interface Cached {
  rules: SiteRules;
  /** When the origin last gave a real answer; -Infinity if it never has. */
  goodAt: number;
  staleAt: number;
  failures: number;
}

/** The cache entry after a fetch. After a failure, the last good rules stay in use for a limited time. */
function nextEntry(fetched: SiteRules, previous: Cached | undefined, now: number): Cached {
  const { minAgeMs, maxAgeMs, lastGoodMs, maxRetryMs } = GATE_LIMITS;
  const { maxAge, retryAfterMs } = fetched.facts.kind === "answered" ? fetched.facts : {};
  if (fetched.source.state !== "unreachable") {
    const age = Math.min(maxAgeMs, Math.max(minAgeMs, (maxAge ?? Infinity) * 1000));
    return { rules: fetched, goodAt: now, staleAt: now + age, failures: 0 };
  }
  const failures = (previous?.failures ?? 0) + 1;
  const backoff = Math.min(maxRetryMs, minAgeMs * 2 ** (failures - 1));
  const retryAt = now + Math.max(backoff, Math.min(maxAgeMs, retryAfterMs ?? 0));
  if (!previous || now >= previous.goodAt + lastGoodMs)
    return { rules: fetched, goodAt: -Infinity, staleAt: retryAt, failures };
  return { ...previous, staleAt: Math.min(retryAt, previous.goodAt + lastGoodMs), failures };
}

/** Answers for any URL, fetching and caching each origin's robots.txt. */
export function createGate(options: GateOptions): Gate {
  if (typeof options?.crawler !== "string" || !options.crawler.trim())
    throw new CanicrawlError("invalid-input", 'createGate needs your crawler\'s name, as in { crawler: "MyBot" }.');
  const { now = Date.now, maxOrigins = CACHE_LIMITS.origins } = options;
  const crawler = parse(oneCrawler, options.crawler);
  const client = { ...clientOptions({ ...options, userAgent: options.userAgent ?? options.crawler }), retry: false };
  const cache = new Lru<Cached>(maxOrigins, Math.max(CACHE_LIMITS.lines, maxOrigins * LINES_PER_ORIGIN));
  const fetches = new SharedTasks<SiteRules>();

  async function refresh(origin: string, signal: AbortSignal): Promise<SiteRules> {
    const rules = new SiteRules(await withClient({ ...client, signal }, ({ fetcher }) => fetchRobots(fetcher, origin)));
    if (rules.source.failure?.code === "private-address") rules.answered();
    const entry = nextEntry(rules, cache.get(origin), now());
    cache.set(origin, entry, entry.rules.weight);
    return entry.rules;
  }

  async function open(url: string | URL, { signal }: CallOptions = {}): Promise<{ rules: SiteRules; path: string }> {
    signal?.throwIfAborted();
    const { origin, path } = toTarget(String(url)) ?? {};
    if (!origin || !path) throw new CanicrawlError("invalid-url", `${quote(String(url))} is not a full http(s) URL.`);
    const cached = cache.get(origin);
    if (cached && now() < cached.staleAt) return { rules: cached.rules, path };
    return { rules: await fetches.join(origin, (stop) => refresh(origin, stop), signal), path };
  }

  async function check(url: string | URL, call?: CallOptions): Promise<Verdict> {
    const { rules, path } = await open(url, call);
    return rules.check(crawler, path);
  }

  return {
    check,
    allows: async (url, call) => (await check(url, call)).allowed,
    sitemaps: async (url, call) => (await open(url, call)).rules.robots.sitemaps,
    crawlDelay: async (url, call) => (await open(url, call)).rules.bot(crawler).crawlDelay,
  };
}
