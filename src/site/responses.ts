// The responses that one job keeps for the browser, so that pages which share a script fetch it once.

import { type Fetcher, isTemporaryFailure, type PageRequest, type Reply } from "../core/fetcher.ts";
import { PAGE_LIMITS, RENDER_LIMITS } from "../core/limits.ts";
import { Lru } from "../core/lru.ts";
import { readUpTo } from "../core/streams.ts";
import { hrefOf } from "../core/url.ts";
import type { GivenResponse } from "./browser.ts";

/** Reads the body into memory. If it is over the limit, one extra byte is kept to show that. */
async function whole(reply: Reply, limit: number): Promise<GivenResponse> {
  return { ...reply, body: (await readUpTo(reply.body, limit)).bytes };
}

export class Responses {
  readonly #fetcher: Fetcher;
  readonly #kept = new Lru<Promise<GivenResponse>>(Infinity, RENDER_LIMITS.keptBytes);

  constructor(fetcher: Fetcher) {
    this.#fetcher = fetcher;
  }

  #keep(key: string, response: GivenResponse): void {
    this.#kept.set(key, Promise.resolve(response), key.length + response.body.length);
  }

  /** Failures are not cached, so that a temporary one does not affect every page. */
  async #once(key: string, fetch: () => Promise<GivenResponse>): Promise<GivenResponse> {
    const known = this.#kept.get(key);
    if (known) return known;
    const pending = fetch();
    this.#kept.set(key, pending);
    const response = await pending.finally(() => this.#kept.delete(key));
    if (!isTemporaryFailure(response.status)) this.#keep(key, response);
    return response;
  }

  keepDocument(url: URL, response: GivenResponse): void {
    this.#keep(hrefOf(url), response);
  }

  /** Fetches the page to render. Our request may carry credentials, so pages' requests never share this response. */
  document(url: URL): Promise<GivenResponse> {
    return this.#once(hrefOf(url), () => this.#fetcher(url, (reply) => whole(reply, PAGE_LIMITS.bytes)));
  }

  fetch(url: URL, page: PageRequest, limit: number): Promise<GivenResponse> {
    return this.#fetcher(url, (reply) => whole(reply, page.method === "GET" ? limit : 0), { page });
  }

  /** A cached fetch, shared only by pages of one origin that send the same headers, apart from `ignored`. */
  shared(url: URL, page: PageRequest, limit: number, ignored: readonly string[]): Promise<GivenResponse> {
    const headers = page.headers.filter(([name]) => !ignored.includes(name));
    const key = JSON.stringify([hrefOf(url), { ...page, headers }, limit]);
    return this.#once(key, () => this.fetch(url, page, limit));
  }
}
