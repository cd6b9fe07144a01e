// A rule on the User-Agent may cover only a part of a site, so one page of each section is asked for under the crawler's name.

import type { PageResult } from "../checks/page/judge.ts";
import { groupBy } from "../core/collections.ts";
import { pathOf, sectionOf } from "../core/url.ts";

/** The first folder of a URL below `top`, which is a folder's URL or path. */
export function sectionUnder(top: string, url: string): string {
  return sectionOf(pathOf(url).slice(pathOf(top).length - 1));
}

/** The first item of each of the `most` largest sections. */
export function oneOfEachSection<Item extends { url: string }>(
  items: readonly Item[],
  top: string,
  most: number,
): Item[] {
  const sections = [...groupBy(items, ({ url }) => sectionUnder(top, url)).values()];
  return sections
    .sort((a, b) => b.length - a.length)
    .slice(0, most)
    .map(([first]) => first);
}

export function differsByName({ findings }: PageResult): boolean {
  return findings.some(({ id }) => id === "differs-by-user-agent");
}

/** Where one of `samples` got another answer under the crawler's name, so may the rest of its section. */
export function doubtBySection(samples: readonly PageResult[], top: string): (page: PageResult) => boolean {
  const sections = new Set(samples.filter(differsByName).map(({ url }) => sectionUnder(top, url)));
  return ({ url, state }) => sections.size > 0 && state === "indexable" && sections.has(sectionUnder(top, url));
}
