import { SITEMAP_LIMITS } from "../core/limits.ts";
import { escapeMarkup } from "../core/text.ts";
import { SITEMAP_NAMESPACE } from "./entry.ts";

function wrap(root: string, entries: readonly string[]): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n<${root} xmlns="${SITEMAP_NAMESPACE}">\n${entries.join("")}</${root}>\n`;
}

const ROOM = SITEMAP_LIMITS.bytes - wrap("urlset", []).length;

/** Escapes what WHATWG parsing leaves in a path but RFC 3986, and so the sitemap schema, does not allow. */
export function strictPath(path: string): string {
  return path.replace(/[[\]\\^`{|}]|%(?![0-9a-f]{2})/gi, encodeURIComponent);
}

/** Fills one `urlset` after another, each within the protocol's limits. All of it is ASCII, so length is size. */
export class UrlsetWriter {
  #entries: string[] = [];
  #size = 0;

  /** Returns the finished file, if this entry had to start the next one. */
  add(url: string, lastmod: string | null): string | null {
    const entry = `  <url><loc>${escapeMarkup(url)}</loc>${lastmod ? `<lastmod>${lastmod}</lastmod>` : ""}</url>\n`;
    const isFull = this.#entries.length === SITEMAP_LIMITS.entries || this.#size + entry.length > ROOM;
    const finished = isFull ? this.finish() : null;
    this.#entries.push(entry);
    this.#size += entry.length;
    return finished;
  }

  finish(): string {
    this.#size = 0;
    return wrap("urlset", this.#entries.splice(0));
  }
}

export function writeIndex(urls: readonly string[]): string {
  return wrap(
    "sitemapindex",
    urls.map((url) => `  <sitemap><loc>${escapeMarkup(url)}</loc></sitemap>\n`),
  );
}
