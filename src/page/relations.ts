// Canonicals and language alternates, from link elements and the Link header alike.

import { memoised, uniqueBy } from "../core/collections.ts";
import { addressOf, httpUrl } from "../core/url.ts";
import type { LinkFact } from "./facts.ts";
import { headerLinks } from "./link-header.ts";
import { linksWithRel, type Page } from "./page.ts";

export interface Relation extends Pick<LinkFact, "href" | "line" | "inHead" | "attributes"> {
  source: "element" | "header";
  /** Null where it is no http(s) URL. */
  url: URL | null;
}

export interface Canonical {
  url: string;
  source: Relation["source"];
  line: number | null;
}

export function relationsOf(page: Page, rel: string): Relation[] {
  return [
    ...linksWithRel(page, rel).map(
      (link): Relation => ({ ...link, source: "element", url: httpUrl(link.href, page.base) }),
    ),
    ...headerLinks(page, rel).map(
      ({ href, parameters }): Relation => ({
        href,
        line: null,
        inHead: true,
        attributes: Object.fromEntries(parameters),
        source: "header",
        url: httpUrl(href, page.url),
      }),
    ),
  ];
}

/** Google does not use a canonical link that has one of these. */
export function voidingAttribute({ attributes }: Relation): string | undefined {
  return (["hreflang", "lang", "media", "type"] as const).find((name) => attributes[name] !== undefined);
}

/** The canonical links that Google reads. */
export const canonicalLinks = memoised((page: Page): Relation[] =>
  relationsOf(page, "canonical").filter((link) => link.inHead && !voidingAttribute(link)),
);

/** Each different canonical that the page declares. */
export function canonicalsOf(page: Page): Canonical[] {
  const declared = canonicalLinks(page).flatMap(({ url, source, line }) =>
    url ? { url: addressOf(url), source, line } : [],
  );
  return uniqueBy(declared, ({ url }) => url);
}

/** The page's effective canonical. Null if it declares none, or several that conflict. */
export function canonicalOf(page: Page): Canonical | null {
  const [only = null, other] = canonicalsOf(page);
  return other ? null : only;
}

export interface Alternate extends Relation {
  code: string;
}

export const alternatesOf = memoised((page: Page): Alternate[] =>
  relationsOf(page, "alternate").flatMap((link) =>
    link.attributes.hreflang === undefined ? [] : { ...link, code: link.attributes.hreflang },
  ),
);
