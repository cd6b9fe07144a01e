import { CanicrawlError } from "../core/errors.ts";
import { type Fetcher, isFetchFailure, isSuccess, locationOf, type Network, type Reply } from "../core/fetcher.ts";
import { PAGE_LIMITS, SITEMAP_LIMITS } from "../core/limits.ts";
import { readUpTo } from "../core/streams.ts";
import { byteSize } from "../core/text.ts";
import { hrefOf, httpUrl, isSameSite } from "../core/url.ts";
import { type Elsewhere, type FetchingOptions, fetching } from "./fetching.ts";
import type { Gatherer } from "./gatherer.ts";
import { givenFetcher } from "./given.ts";
import { crawlDelayIn, ObedientFetcher, type OwnRulesOptions } from "./own-rules.ts";
import { Preview } from "./preview.ts";
import { followRedirects, whyGivenUp } from "./redirects.ts";
import { asFailure, fetchRobots } from "./robots-facts.ts";
import type { SiteRules } from "./rules.ts";
import { Site } from "./site.ts";
import { cannotFetch } from "./source.ts";

async function fileOrNextHop(url: URL, reply: Reply): Promise<Uint8Array | URL> {
  if (!isSuccess(reply.status)) {
    const location = locationOf(reply);
    const next = location && httpUrl(location, url);
    if (next) return next;
    throw new CanicrawlError("unreachable", `the site answered ${reply.status}`);
  }
  const { bytes, more } = await readUpTo(reply.body, SITEMAP_LIMITS.bytes);
  if (more) throw new CanicrawlError("too-large", `it is past the limit of ${byteSize(SITEMAP_LIMITS.bytes)}`);
  return bytes;
}

/** A job's access to the web, and the only holder of the `Fetcher`. Without a network, live facts are unknown. */
export class Web {
  readonly live: Site;
  readonly gatherer: Gatherer;
  readonly #network: Network;
  readonly #obedient: ObedientFetcher;
  readonly #options: FetchingOptions & OwnRulesOptions;
  readonly #elsewhere: Elsewhere;

  constructor(
    network: Network = { fetcher: givenFetcher(new Map()) },
    options: Pick<FetchingOptions, "browser" | "readHtml"> & OwnRulesOptions = {},
  ) {
    const { fetcher, ...abilities } = network;
    this.#network = network;
    this.#options = { ...abilities, ...options };
    this.#obedient = new ObedientFetcher(fetcher, options);
    this.gatherer = fetching(this.#obedient, this.#options);
    this.live = new Site(this.gatherer);
    this.#elsewhere = { fetcher: this.#obedient.fetcher, rulesOf: (origin) => this.live.rules(origin) };
  }

  /** Whether requests to this site carry credentials, ignoring www and the scheme. */
  hasCredentials(site: URL): boolean {
    return this.#network.credentialedOrigins?.some((origin) => isSameSite(new URL(origin), site)) ?? false;
  }

  /** The seconds that we leave between requests to a site with these rules. */
  crawlDelay({ robots }: SiteRules): number {
    return crawlDelayIn(robots, this.#options);
  }

  preview(origin: string, address: string): Gatherer {
    const preview = new Preview(origin, address);
    const obedient = new ObedientFetcher(preview.forOwnSite(this.#network.fetcher), this.#options);
    const elsewhere = { ...this.#elsewhere, fetcher: preview.forOtherSites(this.#elsewhere.fetcher) };
    return preview.atAddress(fetching(obedient, { ...this.#options, elsewhere }));
  }

  /**
   * Serves local files as a site. Their robots.txt does not restrict us, since no server is asked. With `hasNetwork`, a
   * rendered page may load what other sites serve.
   */
  local(files: Fetcher, { hasNetwork }: { hasNetwork: boolean }): Gatherer {
    const requests = { fetcher: files, robots: (origin: string) => fetchRobots(files, origin) };
    return fetching(requests, { ...this.#options, elsewhere: hasNetwork ? this.#elsewhere : undefined });
  }

  /** A file that the user named by its URL, such as a list. */
  async download(start: URL): Promise<Uint8Array> {
    const { last, end } = await followRedirects(start, {
      limit: PAGE_LIMITS.redirects,
      ask: (url) => this.#obedient.fetcher(url, (reply) => fileOrNextHop(url, reply)),
      targetOf: (step) => (step instanceof URL ? step : null),
    }).catch((error) => {
      throw isFetchFailure(error) ? cannotFetch(hrefOf(start), asFailure(error)) : error;
    });
    if (last instanceof URL) throw cannotFetch(hrefOf(start), { code: "unreachable", cause: whyGivenUp(end) });
    return last;
  }
}
