// The sitemap that a build is about to replace.

import { ensure, mapStrings } from "../../core/collections.ts";
import { CanicrawlError, ChoiceNeeded } from "../../core/errors.ts";
import { isLocalName } from "../../core/site.ts";
import { detached } from "../../core/text.ts";
import { hrefOf, httpUrl, isSameSite, pathAndQuery } from "../../core/url.ts";
import type { InputFile } from "../../site/input.ts";
import { repeatableIn } from "../../sitemap/extras.ts";
import type { Entry, FileFacts, OnEntries } from "../../sitemap/facts.ts";
import { readSitemap } from "../../sitemap/read.ts";

type Kept = Pick<Entry, "lastmod" | "extras">;

export interface EarlierSitemap extends Pick<FileFacts, "stylesheet" | "hasComments"> {
  /** The pages that it lists, as URLs at `home`, each with its date, images, alternates and the like. */
  entries: Map<string, Kept>;
  /** The pages of other sites that it lists beside those. */
  foreign: string[];
  /** The sitemaps that an index names, and that were not found. */
  missing: string[];
}

/** Finds the file that an index names by this URL. */
export type FindPart = (url: URL) => InputFile | undefined;

/** If none of its pages is on the site at `home`, the site is taken to have moved. A file that is no sitemap lists none. */
export async function readEarlier(
  files: readonly InputFile[],
  home: URL,
  findPart?: FindPart,
): Promise<EarlierSitemap> {
  const [own, others] = [new Map<string, Kept>(), new Map<string, Kept>()];
  const [toRead, missing] = [new Map(files.map((file) => [file.name, file])), [] as string[]];
  const foreign = new Set<string>();
  let publicSite: string | undefined;
  const addPart = (url: URL): void => {
    const part = findPart?.(url);
    if (part) toRead.set(part.name, part);
    else missing.push(detached(url.href));
  };
  const extensions = new Map<string, Set<string>>();
  /** With what the earlier entries for the same URL had. */
  const joined = (href: string, { lastmod, extras }: Kept): Kept => {
    const first = own.get(href);
    if (!first?.extras?.xml || !extras) return { lastmod: lastmod ?? first?.lastmod, extras: extras ?? first?.extras };
    const had = first.extras;
    const known = ensure(extensions, href, () => new Set(repeatableIn(had)));
    const added = repeatableIn(extras).filter((xml) => !known.has(xml) && known.add(xml));
    return { lastmod: lastmod ?? first.lastmod, extras: { ...had, xml: had.xml + added.join("") } };
  };
  const addPage = (url: URL, { lastmod, extras }: Entry): void => {
    const href = detached(home.origin + pathAndQuery(url));
    if (!isLocalName(url.hostname)) publicSite ??= url.origin;
    const kept = { lastmod: lastmod && detached(lastmod) };
    const moved = (text: string): string => text.replaceAll(`${url.origin}/`, `${home.origin}/`);
    if (isSameSite(url, home)) own.set(href, joined(href, { ...kept, extras: extras && mapStrings(extras, moved) }));
    else {
      others.set(href, kept);
      foreign.add(detached(hrefOf(url)));
    }
  };
  const onEntries: OnEntries = async (entries, kind) => {
    for (const entry of entries) {
      const url = httpUrl(entry.loc);
      if (url) (kind === "sitemapindex" ? addPart : addPage)(url, entry);
    }
  };
  const around: Pick<FileFacts, "stylesheet" | "hasComments"> = {};
  for (const file of toRead.values()) {
    const { kind, stop, stylesheet, hasComments } = await readSitemap(file.open(), onEntries, { keepExtras: true });
    around.stylesheet ??= stylesheet;
    around.hasComments ??= hasComments;
    if (kind && stop)
      throw new CanicrawlError(
        "invalid-input",
        `No sitemap was written. The rest of ${file.name}${stop.line ? `, line ${stop.line},` : ""} cannot be read and would be lost: ${stop.cause.replace(/\.$/, "")}. Mend it, or delete it.`,
      );
  }
  if (own.size === 0 && publicSite && isLocalName(home.hostname))
    throw new ChoiceNeeded(
      `No sitemap was written. The present one lists ${publicSite}, and this crawl is of ${home.origin}.`,
      "as",
    );
  const hasMoved = own.size === 0;
  return { entries: hasMoved ? others : own, foreign: hasMoved ? [] : [...foreign], missing, ...around };
}
