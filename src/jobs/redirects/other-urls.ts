// A server's rule may take more than the URL that its row names: the form with a slash, or all that starts with its path.

import type { PageResult } from "../../checks/page/judge.ts";
import { clip } from "../../core/text.ts";
import { MADE_UP_PATH, pathOf, urlOf } from "../../core/url.ts";
import { isSectionMove, SECTION } from "../../hosts/examples.ts";
import type { ListedPages } from "./listed.ts";
import type { MapRow } from "./map.ts";

function endOf({ status, finalUrl, finalState }: PageResult): string {
  if (!finalUrl) return "is redirected without end";
  return finalState === "http-error" ? `ends in a ${status}` : `ends at ${clip(pathOf(finalUrl))}`;
}

export class OtherUrls {
  readonly #listed: ListedPages;
  readonly #ask: (url: string) => Promise<PageResult>;

  constructor(listed: ListedPages, ask: (url: string) => Promise<PageResult>) {
    [this.#listed, this.#ask] = [listed, ask];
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

  /** A folder that has moved with its index file is no longer listed. */
  async #ofFolder({ from }: MapRow, target: string | null): Promise<string | undefined> {
    const { origin, pathname, href } = new URL(".", from);
    if (pathname !== "/" && !(await this.#listed.under(origin, pathname)).includes(pathname)) return undefined;
    const page = await this.#ask(href);
    const named = pathname === "/" ? "the home page" : `${clip(pathname)}, which a sitemap lists`;
    return page.redirected && page.finalUrl === target ? `It also takes ${named}.` : undefined;
  }

  /** Apache's prefix ends at a slash and nginx's need not, so one listed URL of each kind is tried. */
  async #ofListed({ from }: MapRow, target: string | null): Promise<string | undefined> {
    const [{ origin }, own] = [urlOf(from), pathOf(from)];
    const firstUnder = async (start: string): Promise<string | undefined> =>
      (await this.#listed.under(origin, start)).find((path) => path !== own && path !== `${own}/`);
    for (const path of new Set([await firstUnder(own.replace(/\/?$/, "/")), await firstUnder(own)])) {
      if (path === undefined) continue;
      const page = await this.#ask(origin + path);
      if (page.redirected && (page.finalState === "http-error" || page.finalUrl === target))
        return `It also takes ${clip(path)}, which a sitemap lists, and which ${endOf(page)}.`;
    }
    return undefined;
  }

  /** nginx sends all of a section to the target. Apache puts the rest of each URL on it, which suits only a section that moves whole. */
  async #ofSection({ from }: MapRow, target: string | null): Promise<string | undefined> {
    const [{ origin }, own, to] = [urlOf(from), pathOf(from), pathOf(target ?? "/").replace(/\/?$/, "/")];
    const hasPages = to !== "/" && (await this.#listed.under(origin, to)).some((path) => path !== to);
    if (!isSectionMove(own, hasPages)) return undefined;
    const page = await this.#ask(origin + own.replace(/\/?$/, "/") + MADE_UP_PATH);
    if (!page.redirected) return undefined;
    if (page.finalUrl === target)
      return `It sends every page below ${clip(own)} to that one page, which Google takes for soft 404s.`;
    if (page.finalState !== "http-error" || SECTION.test(to) || to === "/" || !target?.startsWith(`${origin}/`))
      return undefined;
    return hasPages
      ? undefined
      : `It sends the pages below ${clip(own)} to the same names below ${clip(to)}, where a sitemap lists none.`;
  }

  /** What goes wrong with another URL of the row's rule. `target` is where the row's own URL ends. */
  async doubtAbout(row: MapRow, target: string | null): Promise<string | undefined> {
    if (row.reach === "joined")
      return "Its path ends in a slash and its target does not, so the rest of any longer URL is joined to the target with none.";
    if (row.reach === "glob")
      return "Its path seems meant as a wildcard, but takes no other URL. Use a regular expression, such as ^/old/(.*)$";
    if (row.reach === "folder") return this.#ofFolder(row, target);
    const ofListed =
      row.reach === "prefix"
        ? ((await this.#ofListed(row, target)) ?? (await this.#ofSection(row, target)))
        : undefined;
    return ofListed ?? (row.reach && (await this.#ofSlash(row, target)));
  }
}
