// The responses that one job keeps for the browser, so that pages which share a script fetch it once.

import { type Fetcher, isTemporaryFailure, type PageRequest, type Reply } from "../core/fetcher.ts";
import { PAGE_LIMITS, RENDER_LIMITS } from "../core/limits.ts";
import { Lru } from "../core/lru.ts";
import { readUpTo } from "../core/streams.ts";
import { hrefOf } from "../core/url.ts";
import type { GivenResponse } from "./browser.ts";

/** Its body holds one byte past the limit, where there was more. */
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

  /** A failure is not kept, so that one bad moment does not ruin every page. */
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

  /** The page to render, by a request of our own. It may have carried credentials, so no page can ask for it. */
  document(url: URL): Promise<GivenResponse> {
    return this.#once(hrefOf(url), () => this.#fetcher(url, (reply) => whole(reply, PAGE_LIMITS.bytes)));
  }

  fetch(url: URL, page: PageRequest, limit: number): Promise<GivenResponse> {
    return this.#fetcher(url, (reply) => whole(reply, page.method === "GET" ? limit : 0), { page });
  }

  /** Only pages of one origin share a response, and only where they ask with the same headers, but for those in `ignored`. */
  shared(url: URL, page: PageRequest, limit: number, ignored: readonly string[]): Promise<GivenResponse> {
    const headers = page.headers.filter(([name]) => !ignored.includes(name));
    const key = JSON.stringify([hrefOf(url), { ...page, headers }, limit]);
    return this.#once(key, () => this.fetch(url, page, limit));
  }
}
