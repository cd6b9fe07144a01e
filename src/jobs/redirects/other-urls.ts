// A server's rule may take more than the URL that its row names: the form with a slash, or all that starts with its path.

import type { PageResult } from "../../checks/page/judge.ts";
import { countBefore, ensure } from "../../core/collections.ts";
import { clip, detached } from "../../core/text.ts";
import { MADE_UP_PATH, pathOf, urlOf } from "../../core/url.ts";
import { SitemapChecker } from "../../crawl/sitemap-checker.ts";
import { walkSiteSitemaps } from "../../crawl/sitemap-walk.ts";
import { GOOGLEBOT } from "../../crawlers/select.ts";
import type { Env } from "../../site/env.ts";
import type { Site } from "../../site/site.ts";
import type { MapRow } from "./map.ts";

type Clock = Pick<Env, "now" | "progress" | "maxUrls">;

/** The usual names of a path that has pages below it. */
const SECTION =
  /\/(?:blog|posts|news|articles|docs|documentation|guides?|manual|tutorials|help|kb|wiki|products|shop|store|category|tags?|events|projects|v\d+)\/?$/i;

async function listedPaths(site: Site, origin: string, env: Clock): Promise<string[]> {
  const paths: string[] = [];
  const checker = new SitemapChecker({
    ...env,
    rows() {},
    crawler: GOOGLEBOT,
    ignore: new Set(),
    onListed: (_, { path }) => paths.push(detached(path)),
  });
  await walkSiteSitemaps(site, urlOf(`${origin}/`), checker);
  return paths.sort();
}

function endOf({ status, finalUrl, finalState }: PageResult): string {
  if (!finalUrl) return "is redirected without end";
  return finalState === "http-error" ? `ends in a ${status}` : `ends at ${clip(pathOf(finalUrl))}`;
}

export class OtherUrls {
  readonly #site: Site;
  readonly #env: Clock;
  readonly #ask: (url: string) => Promise<PageResult>;
  readonly #listed = new Map<string, Promise<string[]>>();

  constructor(site: Site, env: Clock, ask: (url: string) => Promise<PageResult>) {
    [this.#site, this.#env, this.#ask] = [site, env, ask];
  }

  /** A prefix passes the slash on to its target, so there only an error or a copy with two slashes counts. */
  async #ofSlash({ from, reach }: MapRow, target: string | null): Promise<string | undefined> {
    if (/[/?]$/.test(from)) return undefined;
    const page = await this.#ask(`${from}/`);
    const isCopy = page.redirected && page.finalUrl?.endsWith("//");
    const isAstray = isCopy || (reach === "slash" && page.finalState !== "unknown" && page.finalUrl !== target);
    const fails = page.finalState === "http-error" && (reach === "slash" || page.redirected);
    return fails || isAstray ? `It also takes ${clip(pathOf(from))}/, which ${endOf(page)}.` : undefined;
  }

  #listedOn(origin: string): Promise<string[]> {
    return ensure(this.#listed, origin, () => listedPaths(this.#site, origin, this.#env));
  }

  /** A folder that has moved with its index file is no longer listed. */
  async #ofFolder({ from }: MapRow, target: string | null): Promise<string | undefined> {
    const { origin, pathname, href } = new URL(".", from);
    if (pathname !== "/" && !(await this.#listedOn(origin)).includes(pathname)) return undefined;
    const page = await this.#ask(href);
    const named = pathname === "/" ? "the home page" : `${clip(pathname)}, which a sitemap lists`;
    return page.redirected && page.finalUrl === target ? `It also takes ${named}.` : undefined;
  }

  /** Apache's prefix ends at a slash and nginx's need not, so one listed URL of each kind is tried. */
  async #ofListed({ from }: MapRow, target: string | null): Promise<string | undefined> {
    const [{ origin }, own] = [urlOf(from), pathOf(from)];
    const listed = await this.#listedOn(origin);
    const firstUnder = (start: string): string | undefined => {
      const at = countBefore(listed, start);
      return listed.slice(at, at + 3).find((path) => path.startsWith(start) && path !== own && path !== `${own}/`);
    };
    for (const path of new Set([own.replace(/\/?$/, "/"), own].flatMap((start) => firstUnder(start) ?? []))) {
      const page = await this.#ask(origin + path);
      if (page.redirected && (page.finalState === "http-error" || page.finalUrl === target))
        return `It also takes ${clip(path)}, which a sitemap lists, and which ${endOf(page)}.`;
    }
    return undefined;
  }

  /** Apache puts the rest of each URL on the target. That suits a section that moves whole, but not one that ends. */
  async #ofSection({ from }: MapRow, target: string | null): Promise<string | undefined> {
    const [{ origin }, own, to] = [urlOf(from), pathOf(from), pathOf(target ?? "/").replace(/\/?$/, "/")];
    if (!SECTION.test(own) || SECTION.test(to) || !target?.startsWith(`${origin}/`)) return undefined;
    const listed = await this.#listedOn(origin);
    const at = countBefore(listed, to);
    if (listed.slice(at, at + 3).some((path) => path.startsWith(to) && path !== to)) return undefined;
    const page = await this.#ask(origin + own.replace(/\/?$/, "/") + MADE_UP_PATH);
    return page.redirected && page.finalState === "http-error"
      ? `It sends the pages below ${clip(own)} to the same names below ${clip(to)}, where a sitemap lists none.`
      : undefined;
  }

  /** A server's pattern may ignore case, and a dot in it takes any character. */
  async doubtByPattern({ from }: Pick<MapRow, "from">, target: string | null): Promise<string | undefined> {
    const [{ origin }, own] = [urlOf(from), pathOf(from).replace(/\/$/, "")];
    const loose = own.toLowerCase().replace(/\.(?!\w{2,4}$)/g, "/");
    if (loose === own || own.includes("%")) return undefined;
    const listed = await this.#listedOn(origin);
    const path = [loose, `${loose}/`].find((each) => listed[countBefore(listed, each)] === each);
    const page = path ? await this.#ask(origin + path) : undefined;
    return path && page?.redirected && page.finalUrl === target && pathOf(target ?? "/").replace(/\/$/, "") !== loose
      ? `It also takes ${clip(path)}, which a sitemap lists.`
      : undefined;
  }

  /** An app's routes all have its home page's title until they are rendered, and so are uncertain. */
  async #asOtherPage({ url, state, title, uncertain, canonical }: PageResult): Promise<string | undefined> {
    if (state === "soft-404") return "is a soft 404";
    const home = new URL("/", url).href;
    const isHome = canonical
      ? canonical.url === home
      : state === "indexable" && !uncertain && title && title === (await this.#ask(home)).title;
    return isHome ? "gets the home page" : undefined;
  }

  /** For a rule that is set aside. A refusal is meant for some URLs, so only a listed one counts. */
  async faultOfAside(from: string, aside: MapRow["aside"]): Promise<string | undefined> {
    const [{ origin }, own] = [urlOf(from), pathOf(from)];
    if (aside === "rewrite")
      return (await this.#ask(from)).status === 404 ? `rewrites ${clip(own)}, which then answers 404` : undefined;
    const listed = await this.#listedOn(origin);
    const at = countBefore(listed, own);
    for (const path of listed.slice(at, at + 3).filter((each) => each.startsWith(own))) {
      const page = await this.#ask(origin + path);
      const fate = page.finalState === "http-error" ? endOf(page) : await this.#asOtherPage(page);
      if (fate) return `may take ${clip(path)}, which a sitemap lists, and which ${fate}`;
    }
    return undefined;
  }

  /** What goes wrong with another URL of the row's rule. `target` is where the row's own URL ends. */
  async doubtAbout(row: MapRow, target: string | null): Promise<string | undefined> {
    if (row.reach === "joined")
      return "Its path ends in a slash and its target does not, so the rest of any longer URL is joined to the target with none.";
    if (row.reach === "folder") return this.#ofFolder(row, target);
    const ofListed =
      row.reach === "prefix"
        ? ((await this.#ofListed(row, target)) ?? (await this.#ofSection(row, target)))
        : undefined;
    return ofListed ?? (row.reach && (await this.#ofSlash(row, target)));
  }
}
