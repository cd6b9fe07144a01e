import { CanicrawlError } from "../core/errors.ts";
import { SITEMAP_LIMITS } from "../core/limits.ts";
import { byteSize, escapeMarkup, quote } from "../core/text.ts";
import { EXTENSION_PREFIXES, SITEMAP_NAMESPACE } from "./protocol.ts";

export interface NewEntry {
  loc: string;
  lastmod: string | null;
  /** Serialised XML, as in `Extras.xml`. */
  extras?: string;
}

export interface Urlset {
  xml: string;
  isLast: boolean;
}

/** `stylesheet` is the body of an xml-stylesheet instruction. */
function wrap(root: string, body: string, stylesheet?: string, extensions: readonly [string, string][] = []): string {
  const declared = extensions.map(([uri, prefix]) => ` xmlns:${prefix}="${uri}"`).join("");
  const instruction = stylesheet ? `<?xml-stylesheet ${stylesheet}?>\n` : "";
  return `<?xml version="1.0" encoding="UTF-8"?>\n${instruction}<${root} xmlns="${SITEMAP_NAMESPACE}"${declared}>\n${body}</${root}>\n`;
}

/**
 * A parsed URL is listed as a browser would request it. RFC 3986 would also escape brackets and a few more, but
 * robots.txt rules and canonicals are compared as text, so that would name another URL. Only a lone % is no URL at all.
 */
export function toLoc(url: string): string {
  return url.replace(/%(?![0-9a-f]{2})/gi, "%25");
}

function urlset(entries: readonly string[], stylesheet?: string): string {
  const body = entries.join("");
  const used = [...EXTENSION_PREFIXES].filter(([, prefix]) => body.includes(`<${prefix}:`));
  return wrap("urlset", body, stylesheet, used);
}

/** Fills one `urlset` after another, each within the protocol's limits. */
export function* writeUrlsets(entries: Iterable<NewEntry>, stylesheet?: string): Iterable<Urlset> {
  const encoder = new TextEncoder();
  const capacity =
    SITEMAP_LIMITS.bytes - encoder.encode(wrap("urlset", "", stylesheet, [...EXTENSION_PREFIXES])).length;
  const held: string[] = [];
  let heldBytes = 0;
  for (const { loc, lastmod, extras = "" } of entries) {
    const xml = `  <url><loc>${escapeMarkup(loc)}</loc>${lastmod ? `<lastmod>${lastmod}</lastmod>` : ""}${extras}</url>\n`;
    // Without extras the entry is ASCII, so its length is its size in bytes.
    const bytes = extras ? encoder.encode(xml).length : xml.length;
    if (bytes > capacity)
      throw new CanicrawlError("too-large", `The entry for ${quote(loc)} is past the limit of ${byteSize(capacity)}.`);
    if (held.length === SITEMAP_LIMITS.entries || heldBytes + bytes > capacity) {
      yield { xml: urlset(held.splice(0), stylesheet), isLast: false };
      heldBytes = 0;
    }
    held.push(xml);
    heldBytes += bytes;
  }
  yield { xml: urlset(held, stylesheet), isLast: true };
}

export function writeIndex(urls: readonly string[], stylesheet?: string): string {
  return wrap(
    "sitemapindex",
    urls.map((url) => `  <sitemap><loc>${escapeMarkup(url)}</loc></sitemap>\n`).join(""),
    stylesheet,
  );
}
