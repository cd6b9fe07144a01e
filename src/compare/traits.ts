// What tells a page from the others of its site: its text, its title and heading, and the last part of its path.

import { unescaped } from "../core/url.ts";
import { TITLE_SEPARATOR } from "../page/bare.ts";
import type { PageVersion } from "./version.ts";

export interface Traits {
  path: string;
  version: PageVersion;
  textHash: string | undefined;
  /** Undefined in an early snapshot. */
  sketch: readonly number[] | undefined;
  /** Without the site's name. */
  title: string | undefined;
  heading: string | undefined;
  slug: string | undefined;
}

type Key = string | number;

/** A trait that more pages than this have belongs to their template. */
const MOST_HOLDERS = 30;
/** So does one that most pages have, on a site with at least this many. */
const FEWEST_PAGES = 4;

function plain(text: string | null | undefined): string {
  return (text ?? "")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}+#]+/gu, " ")
    .trim();
}

/** A number alone names nothing, and with a query the path's end names only a program. */
function slugOf(path: string): string | undefined {
  const stem = path.replace(/(?:\/index)?\.(?:[sx]?html?|php|aspx?|jsp)$/i, "").replace(/\/$/, "");
  const slug = plain(unescaped(stem.slice(stem.lastIndexOf("/") + 1)));
  return !path.includes("?") && /\p{L}/u.test(slug) ? slug : undefined;
}

function titleParts({ page }: PageVersion): string[] {
  return (page.title ?? "").split(TITLE_SEPARATOR).map(plain).filter(Boolean);
}

export function keysOf({ textHash, sketch = [], title, heading, slug }: Traits): Key[] {
  const named = [textHash && `text ${textHash}`, title && `name ${title}`, heading && `name ${heading}`];
  return [...new Set([...named, slug && `slug ${slug}`].flatMap((key) => key || [])), ...sketch];
}

/** The pages of one side that can be indexed, by their traits. */
export class TraitIndex {
  readonly byPath = new Map<string, Traits>();
  readonly #holders = new Map<Key, Traits[]>();
  /** The most pages that can share a trait which is still their own. */
  readonly #most: number;

  constructor(pages: readonly (readonly [path: string, version: PageVersion])[]) {
    this.#most = pages.length < FEWEST_PAGES ? pages.length : Math.min(MOST_HOLDERS, Math.ceil(pages.length / 2));
    const counts = new Map<string, number>();
    for (const [, version] of pages)
      for (const part of new Set(titleParts(version))) counts.set(part, (counts.get(part) ?? 0) + 1);
    const isSiteName = (part: string): boolean => (counts.get(part) ?? 0) > Math.max(1, pages.length / 2);
    for (const [path, version] of pages) {
      const { content } = version;
      const title = titleParts(version).filter((part) => !isSiteName(part));
      const heading = plain(content?.heading);
      const traits: Traits = {
        path,
        version,
        textHash: content?.textHash ?? undefined,
        sketch: content?.sketch,
        title: title.join(" ") || undefined,
        heading: (!isSiteName(heading) && heading) || undefined,
        slug: slugOf(path),
      };
      this.byPath.set(path, traits);
      for (const key of keysOf(traits)) {
        const holders = this.#holders.get(key);
        // Most keys have one holder, and an array that is pushed to reserves room for many.
        if (!holders) this.#holders.set(key, [traits]);
        else if (holders.length <= this.#most) holders.push(traits);
      }
    }
  }

  /** Undefined for a trait of the template. */
  holdersOf(key: Key): readonly Traits[] | undefined {
    const holders = this.#holders.get(key) ?? [];
    return holders.length > this.#most ? undefined : holders;
  }
}
