// A file of rules governs a whole site, and any line of it may spoil pages that no row names. The sitemaps say which pages should work.

import pMap from "p-map";
import { causeText } from "../../checks/page/cause.ts";
import type { PageResult } from "../../checks/page/judge.ts";
import type { JudgedPage } from "../../checks/site/graph.ts";
import { countBefore, ensure, groupBy } from "../../core/collections.ts";
import { CRAWL_LIMITS } from "../../core/limits.ts";
import { clip, detached } from "../../core/text.ts";
import { pathOf, urlOf } from "../../core/url.ts";
import { inTurn } from "../../crawl/sample.ts";
import { SitemapChecker } from "../../crawl/sitemap-checker.ts";
import { walkSiteSitemaps } from "../../crawl/sitemap-walk.ts";
import { GOOGLEBOT } from "../../crawlers/select.ts";
import type { Env } from "../../site/env.ts";
import type { Site } from "../../site/site.ts";
import { stemOf } from "./outcome.ts";

const SAMPLED = 100;

type Clock = Pick<Env, "now" | "progress" | "maxUrls">;
type Asked = Pick<JudgedPage, "page" | "content">;

interface Listing {
  /** Sorted. */
  paths: string[];
  /** Why a sitemap that the site has could not be read. */
  failure: string | undefined;
}

async function listingOf(site: Site, origin: string, env: Clock): Promise<Listing> {
  const paths: string[] = [];
  const checker = new SitemapChecker({
    ...env,
    rows() {},
    crawler: GOOGLEBOT,
    ignore: new Set(),
    onListed: (_, { path }) => paths.push(detached(path)),
  });
  await walkSiteSitemaps(site, urlOf(`${origin}/`), checker);
  const failed = checker
    .summary()
    .findings.find(({ id, occurrences }) => id === "fetch-failed" && occurrences[0]?.url.startsWith(`${origin}/`));
  return { paths: paths.sort(), failure: failed?.message };
}

/** A copy of the site may name its public address as canonical, so only paths are compared. */
function faultOf(page: PageResult): string | undefined {
  const { url, finalUrl, finalState, canonical } = page;
  const end = (finalState === "canonicalised" && canonical?.url) || finalUrl || url;
  if (finalState === "unknown") return undefined;
  if (finalState !== "indexable" && finalState !== "canonicalised") return causeText([page]);
  const isOwn = stemOf(urlOf(url).origin + pathOf(end)) === stemOf(url);
  return isOwn ? undefined : `${page.redirected ? "redirects to" : "is answered with"} ${clip(pathOf(end))}`;
}

export class ListedPages {
  readonly #site: Site;
  readonly #env: Clock;
  readonly #listings = new Map<string, Promise<Listing>>();

  constructor(site: Site, env: Clock) {
    [this.#site, this.#env] = [site, env];
  }

  #on(origin: string): Promise<Listing> {
    return ensure(this.#listings, origin, () => listingOf(this.#site, origin, this.#env));
  }

  /** The first few listed paths that start so. */
  async under(origin: string, start: string): Promise<string[]> {
    const { paths } = await this.#on(origin);
    const at = countBefore(paths, start);
    return paths.slice(at, at + 3).filter((path) => path.startsWith(start));
  }

  /** What is wrong with a sample of them, taken from each folder in turn. */
  async faults(origin: string, ask: (url: string) => Promise<Asked>): Promise<string[]> {
    const { paths, failure } = await this.#on(origin);
    const sample = inTurn(groupBy(paths, (path) => path.replace(/[^/]*\/?$/, "")).values()).slice(0, SAMPLED);
    const asked = await pMap(sample, (path) => ask(origin + path), { concurrency: CRAWL_LIMITS.atOnce });
    const firstWith = new Map<number, string>();
    const faults = asked.flatMap(({ page, content }) => {
      const own = clip(pathOf(page.url));
      const first = content?.textHash && !page.canonical ? ensure(firstWith, content.bodyKey, () => own) : own;
      const fault = faultOf(page) ?? (first !== own && `has the text of ${first}`);
      return fault ? `A sitemap lists ${own}, which ${fault}.` : [];
    });
    return [...(failure ? [failure] : []), ...faults];
  }
}
