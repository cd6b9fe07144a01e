// A file of rules governs a whole site, and any line of it may spoil pages that no row names. The sitemaps say which pages should work.

import pMap from "p-map";
import { causeText } from "../../checks/page/cause.ts";
import { contentOf, type PageResult } from "../../checks/page/judge.ts";
import { findingOnName } from "../../checks/site/sections.ts";
import { countBefore, ensure, groupBy } from "../../core/collections.ts";
import { CRAWL_LIMITS } from "../../core/limits.ts";
import { clip, detached } from "../../core/text.ts";
import { MADE_UP_PATH, pathOf, urlOf } from "../../core/url.ts";
import { contentIn } from "../../crawl/check.ts";
import { inTurn } from "../../crawl/sample.ts";
import { SitemapChecker } from "../../crawl/sitemap-checker.ts";
import { walkSiteSitemaps } from "../../crawl/sitemap-walk.ts";
import { GOOGLEBOT } from "../../crawlers/select.ts";
import { resourcesOf } from "../../page/resources.ts";
import { foreignFormat } from "../../robots/foreign.ts";
import type { Env } from "../../site/env.ts";
import type { Site } from "../../site/site.ts";
import type { Asked, Asker } from "./asker.ts";
import { stemOf } from "./outcome.ts";

const SAMPLED = 100;
const UNREADABLE = ["fetch-failed", "unsupported-format", "xml-syntax"];

type Clock = Pick<Env, "now" | "progress" | "maxUrls">;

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
    .findings.find(({ id, occurrences }) => UNREADABLE.includes(id) && occurrences[0]?.url.startsWith(`${origin}/`));
  return { paths: paths.sort(), failure: failed?.message };
}

/** A copy of the site may name its public address as canonical, so only paths are compared. */
function faultOf(page: PageResult): string | undefined {
  const { url, finalUrl, finalState, canonical } = page;
  const end = (finalState === "canonicalised" && canonical?.url) || finalUrl || url;
  if (finalState === "unknown") return undefined;
  if (finalState !== "indexable" && finalState !== "canonicalised") return causeText([page]);
  const isOwn = stemOf(urlOf(url).origin + pathOf(end)) === stemOf(url);
  if (!isOwn) return `${page.redirected ? "redirects to" : "is answered with"} ${clip(pathOf(end))}`;
  return findingOnName(page) && "gets another answer under Googlebot's name";
}

export class ListedPages {
  readonly #site: Site;
  readonly #asker: Asker;
  readonly #env: Clock;
  readonly #listings = new Map<string, Promise<Listing>>();

  constructor(site: Site, asker: Asker, env: Clock) {
    [this.#site, this.#asker, this.#env] = [site, asker, env];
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

  async #ofRobots(origin: string): Promise<string | undefined> {
    const rules = await this.#site.rules(origin);
    const format = rules && foreignFormat(rules.robots.file);
    const answer = format ? `with ${format}` : rules?.isWithheld && rules.source.status;
    return answer ? `robots.txt answers ${answer}, so any rules in it are not read.` : undefined;
  }

  async #ofMissing(origin: string): Promise<string | undefined> {
    const { redirected, status, finalUrl, reason } = (await this.#asker.other(`${origin}/${MADE_UP_PATH}`)).page;
    const isFaulty = status === 500 || (status !== null && status < 400 && reason !== "noindex");
    if (!isFaulty || (redirected && finalUrl?.includes(MADE_UP_PATH))) return undefined;
    return `A URL with no page ${redirected ? `redirects to ${clip(finalUrl ?? "")}` : `answers ${status}`}, where it should answer 404.`;
  }

  async #ofResource(asked: Asked | undefined, wanted: "stylesheet" | "script"): Promise<string | undefined> {
    const page = asked && contentOf(asked.visited);
    const own = page && resourcesOf(page).find(({ kind, url }) => kind === wanted && url.origin === page.url.origin);
    const facts = own && (await this.#site.page(own.url, undefined, true));
    return facts?.kind === "answered" && facts.status >= 400
      ? `The ${wanted} ${clip(own?.url.pathname ?? "")} answers ${facts.status}.`
      : undefined;
  }

  /** What is wrong with a sample of them, taken from each folder in turn. */
  async faults(origin: string): Promise<string[]> {
    const { paths, failure } = await this.#on(origin);
    const sample = inTurn(groupBy(paths, (path) => path.replace(/[^/]*\/?$/, "")).values()).slice(0, SAMPLED);
    const asked = await pMap(sample, (path) => this.#asker.other(origin + path), { concurrency: CRAWL_LIMITS.atOnce });
    const firstWith = new Map<number, string>();
    const faults = asked.flatMap(({ page, visited }) => {
      const content = contentIn(visited);
      const own = clip(pathOf(page.url));
      const first = content?.textHash && !page.canonical ? ensure(firstWith, content.bodyKey, () => own) : own;
      const fault = faultOf(page) ?? (first !== own && `has the text of ${first}`);
      return fault ? `A sitemap lists ${own}, which ${fault}.` : [];
    });
    return [
      await this.#ofRobots(origin),
      failure,
      ...faults,
      await this.#ofResource(asked[0], "stylesheet"),
      await this.#ofResource(asked[0], "script"),
      await this.#ofMissing(origin),
    ].flatMap((fault) => fault ?? []);
  }
}
