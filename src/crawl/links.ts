// The URLs of a crawl as numbers, and the links between them in one flat table outside the heap.

import { CRAWL_LIMITS } from "../core/limits.ts";
import { detached } from "../core/text.ts";
import { addressOf, hrefOf, httpUrl, normalPathStart, originOf } from "../core/url.ts";
import { isUnder } from "./source.ts";

const NO_LINKS = new Int32Array();

export class LinkGraph {
  /** By id, in the form of `addressOf`. */
  readonly urls: string[] = [];
  /** Set once a URL was dropped because a limit was reached. */
  isFull = false;
  readonly #ids = new Map<string, number>();
  /** The original spelling of URLs whose escapes were not in upper case, since a server may tell them apart. */
  readonly #written = new Map<number, string>();
  readonly #home: string;
  /** Pairs of a target's id and a line number (0 if unknown). Each page's links are contiguous. */
  #table = new Int32Array(1024);
  #used = 0;
  #longChars = 0;
  readonly #runs = new Map<number, [start: number, end: number]>();

  constructor(home: URL) {
    this.#home = addressOf(home);
  }

  find(address: string): number | undefined {
    return this.#ids.get(address);
  }

  #idOf(address: string): number | undefined {
    const known = this.#ids.get(address);
    if (known !== undefined || !isUnder(address, this.#home)) return known;
    // Long URLs have a budget of their own, so that they crowd out no ordinary one.
    const isLong = address.length > CRAWL_LIMITS.longUrl;
    const hasRoom = this.urls.length < CRAWL_LIMITS.known && (!isLong || this.#longChars < CRAWL_LIMITS.longChars);
    this.isFull ||= !hasRoom;
    if (!hasRoom) return undefined;
    if (isLong) this.#longChars += address.length;
    const own = detached(address);
    this.#ids.set(own, this.urls.length);
    return this.urls.push(own) - 1;
  }

  /** Undefined for a URL on another site. */
  idOf(url: URL): number | undefined {
    const [address, href, fresh] = [addressOf(url), hrefOf(url), this.urls.length];
    const id = this.#idOf(address);
    if (id === fresh && href !== address) this.#written.set(id, href);
    return id;
  }

  hrefOf(id: number): string {
    return this.#written.get(id) ?? this.urls[id] ?? "";
  }

  /** Gives ids for the hrefs on one page. Most need no parsing. */
  resolver(base: URL): (href: string) => number | undefined {
    const [origin, path] = [originOf(base), base.pathname.replace(/[^/]*$/, "")];
    const folder = origin + path;
    const isPlainFolder = normalPathStart(path) === 0;
    return (href) => {
      if (href[1] !== "/" && normalPathStart(href) === 0) return this.#idOf(origin + href);
      if (isPlainFolder && /^\w[\w./-]*$/.test(href) && !href.includes("/.")) return this.#idOf(folder + href);
      const url = httpUrl(href, base);
      return url ? this.idOf(url) : undefined;
    };
  }

  /** `links` maps each target's id to the first line that links to it. */
  setLinks(from: number, links: ReadonlyMap<number, number | null>): void {
    const start = this.#used;
    if (start + links.size * 2 > this.#table.length) {
      const old = this.#table;
      this.#table = new Int32Array((start + links.size * 2) * 2);
      this.#table.set(old);
    }
    for (const [to, line] of links) {
      this.#table[this.#used++] = to;
      this.#table[this.#used++] = line ?? 0;
    }
    this.#runs.set(from, [start, this.#used]);
  }

  eachLink(from: number, visit: (to: number, line: number | null) => void): void {
    const run = this.#runs.get(from);
    const pairs = run ? this.#table.subarray(...run) : NO_LINKS;
    for (let at = 0; at < pairs.length; at += 2) visit(pairs[at] as number, pairs[at + 1] || null);
  }
}
