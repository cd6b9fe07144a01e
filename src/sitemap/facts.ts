// What a sitemap holds, as plain JSON.

import type { FailedFacts, UnknownFacts } from "../page/facts.ts";

export type SitemapKind = "urlset" | "sitemapindex" | "text" | "rss" | "atom";

/** An element inside an entry. */
export interface Tag {
  /** As written, with its prefix. */
  name: string;
  local: string;
  /** Null if the element is in the root's namespace. */
  namespace: string | null;
  line: number;
  text: string;
  attributes: Record<string, string>;
  children: Tag[];
}

export interface Extras {
  /** An entry's changefreq, priority and extensions, with the prefixes of `EXTENSION_PREFIXES`. */
  xml: string;
  /** The names of tags that the protocol does not allow there, or not with that value. */
  dropped: string[];
}

/** One listed page or, in a sitemap index, one listed sitemap. */
export interface Entry {
  /** Empty if the entry has no URL. */
  loc: string;
  line: number;
  lastmod?: string;
  lastmodLine?: number;
  /** The entry's other elements, including any second loc or lastmod. */
  tags?: Tag[];
  /** The name of an element that stands where an entry should. */
  misplaced?: string;
  extras?: Extras;
}

export interface ReadError {
  why: "xml-syntax" | "unsupported-format" | "too-large" | "compression-error" | "cut-short";
  cause: string;
  line: number | null;
}

export interface FileFacts {
  /** Null if the file is not a sitemap. */
  kind: SitemapKind | null;
  /** The root element of a urlset or an index. `declared` lists the namespaces that it declares. */
  root: { namespace: string; line: number; declared: string[] } | null;
  /** The file's encoding; null for UTF-8. */
  encoding: string | null;
  /** What comes before the XML. */
  lead: string;
  /** Noted only where extras are kept. `stylesheet` is the body of an xml-stylesheet instruction. */
  hasComments?: true;
  stylesheet?: string;
  hasBytesAfterGzip: boolean;
  /** The size after decompression. */
  bytes: number;
  /** The number of entries that have a loc. */
  entries: number;
  /** What ended the reading early. */
  stop: ReadError | null;
}

/** It may throw `too-large` to end the reading. */
export type OnEntries = (entries: Entry[], kind: SitemapKind) => Promise<void>;

export type SitemapAnswer =
  { kind: "answered"; status: number; location: string | null; file: FileFacts | null } | FailedFacts | UnknownFacts;
