import { extended } from "../core/collections.ts";
import type { Header } from "../core/fetcher.ts";
import { httpUrl } from "../core/url.ts";
import type { AnsweredFacts, DocumentFacts, HostFacts, LinkFact, MetaFact } from "./facts.ts";

/** One response, with the base URL for resolving its relative URLs. */
export interface Page {
  url: URL;
  /** What the HTML's relative URLs resolve against: the first `base` with an href, else the page. */
  base: URL;
  status: number;
  headers: Header[];
  document: DocumentFacts | null;
  looksLikeHtml: boolean;
  shortText?: string;
  byHost?: HostFacts;
}

export function toPage(url: URL, facts: AnsweredFacts): Page {
  const { status, headers, served, looksLikeHtml = false, shortText, byHost } = facts;
  return withDocument({ url, status, headers, looksLikeHtml, shortText, byHost }, served);
}

export function withDocument(page: Omit<Page, "base" | "document">, document: DocumentFacts | null): Page {
  return extended(page, { document, base: (document?.base && httpUrl(document.base, page.url)) || page.url });
}

/** Where the page's links lead, of those that are http(s) URLs. */
export function linkedUrls({ document, base }: Page): URL[] {
  return document?.anchors.flatMap(([href]) => httpUrl(href, base) ?? []) ?? [];
}

export function linksWithRel({ document }: Page, rel: string): LinkFact[] {
  return document?.links.filter(({ rels }) => rels.includes(rel)) ?? [];
}

export function metasNamed({ document }: Page, ...names: string[]): MetaFact[] {
  return document?.metas.filter(({ name, inside }) => !inside && names.includes(name)) ?? [];
}
