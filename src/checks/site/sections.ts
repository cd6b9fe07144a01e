// A template or a rule on the User-Agent often covers only one section of a site.

import { groupBy } from "../../core/collections.ts";
import { clip } from "../../core/text.ts";
import { pathOf, sectionOf } from "../../core/url.ts";
import { asUncertain, type PageResult } from "../page/judge.ts";

type Located = { url: string };

function pathBelow(top: string, url: string): string {
  return pathOf(url).slice(pathOf(top).length - 1);
}

/** The first folder of a URL below `top`, which is a folder's URL or path. */
export function sectionUnder(top: string, url: string): string {
  return sectionOf(pathBelow(top, url));
}

/** The largest first. A section's front page, as /posts/ is, comes after its other pages. */
export function inSections<Item extends Located>(items: readonly Item[], top: string): [Item, ...Item[]][] {
  const sections = groupBy(items, ({ url }) => sectionUnder(top, url));
  const folderOf = ({ url }: Located): string => pathBelow(top, url).replace(/\/?$/, "/");
  const atTop = sections.get("/") ?? [];
  sections.delete("/");
  const rest = atTop.filter((item) => !sections.get(folderOf(item))?.push(item));
  return [...sections.values(), ...(rest[0] ? [rest as [Item, ...Item[]]] : [])].sort((a, b) => b.length - a.length);
}

/**
 * The pages to ask for under the crawler's name: one of each of the largest sections and then, up to `most`, one of each
 * other sitemap file, since posts and pages often share a folder.
 */
export function sampleOfSections<Item extends Located & { file?: string }>(
  items: readonly Item[],
  top: string,
  most: number,
): Item[] {
  const firsts = inSections(items, top).map(([first]) => first);
  const files = groupBy(
    items.filter(({ file }) => file),
    ({ file }) => file,
  );
  for (const { file } of firsts) files.delete(file);
  const others = [...files.values()].sort((a, b) => b.length - a.length).map(([first]) => first);
  return [...firsts, ...others].slice(0, most);
}

export function findingOnName({ findings }: PageResult): PageResult["findings"][number] | undefined {
  return findings.find(({ id, uncertain }) => id === "differs-by-user-agent" && uncertain);
}

/** Where one page of a group got another answer under the crawler's name, so may the rest. Gives those a note. */
export function sharingDoubt(
  groups: readonly (readonly PageResult[])[],
): <Page extends PageResult>(page: Page) => Page {
  const shared = new Map(
    groups.flatMap((group) => {
      const asked = group.find(findingOnName);
      const own = asked && findingOnName(asked);
      if (!own) return [];
      const message = `This page was not asked for under that name, but ${clip(asked.url)} was, and got another answer. The same rule may cover both.`;
      const finding = { ...own, severity: "note", cause: "not asked", message } as const;
      return group.map(({ url }) => [url, finding] as const);
    }),
  );
  return (page) => {
    const finding = page.state === "indexable" && !findingOnName(page) && shared.get(page.url);
    return finding ? { ...asUncertain(page), findings: [finding, ...page.findings] } : page;
  };
}
