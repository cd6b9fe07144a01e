import { CACHE_LIMITS } from "../core/limits.ts";
import { Lru } from "../core/lru.ts";
import { hrefOf } from "../core/url.ts";
import type { PageFacts, RenderFacts } from "../page/facts.ts";
import type { OnEntries, SitemapAnswer } from "../sitemap/facts.ts";
import type { RenderOptions } from "./browser.ts";
import { FactCache } from "./cache.ts";
import type { Gatherer } from "./gatherer.ts";
import { SiteRules } from "./rules.ts";

/** A job's view of the web. It caches robots.txt files, pages and renders, so each is gathered once. */
export class Site {
  readonly #gatherer: Gatherer;
  readonly #facts = new FactCache();
  readonly #compiled = new Lru<SiteRules>(CACHE_LIMITS.origins, CACHE_LIMITS.lines);
  readonly #overrides = new Map<string, SiteRules>();

  constructor(gatherer: Gatherer) {
    this.#gatherer = gatherer;
  }

  /** Uses `rules` for an origin instead of its own robots.txt. */
  overrideRobots(origin: string, rules: SiteRules): void {
    this.#overrides.set(origin, rules);
  }

  /** The rules that cover an origin: one file covers one scheme, host and port. Null where they cannot be known. */
  async rules(origin: string): Promise<SiteRules | null> {
    const ready = this.#overrides.get(origin) ?? this.#compiled.get(origin);
    if (ready) return ready;
    const { facts, ms } = await this.#facts.get(`robots ${origin}`, async () => {
      const started = performance.now();
      return { facts: await this.#gatherer.robots(origin), ms: Math.round(performance.now() - started) };
    });
    if (facts.kind === "unknown") return null;
    const rules = this.#compiled.get(origin) ?? new SiteRules(facts, ms);
    this.#compiled.set(origin, rules, rules.weight);
    return rules;
  }

  page(url: URL, userAgent?: string, isResource?: boolean): Promise<PageFacts> {
    return this.#facts.get(`page ${hrefOf(url)} ${userAgent ?? ""}`, () =>
      this.#gatherer.page(url, userAgent, undefined, isResource),
    );
  }

  /** Fetches a page again, bypassing the cache. `again` must be unique within the job. */
  pageAgain(url: URL, again: number, userAgent?: string, isResource?: boolean): Promise<PageFacts> {
    return this.#gatherer.page(url, userAgent, again, isResource);
  }

  /** Renders a page without the scripts and requests that robots.txt disallows for the crawler. */
  render(url: URL, options: RenderOptions): Promise<RenderFacts> {
    return this.#facts.get(`render ${hrefOf(url)}`, () =>
      this.#gatherer.render(url, (origin) => this.rules(origin), options),
    );
  }

  sitemap(url: URL, onEntries: OnEntries): Promise<SitemapAnswer> {
    return this.#gatherer.sitemap(url, onEntries);
  }
}
