// Shows a preview under its production address, which is never contacted. Only rendered pages reach other sites.

import { mapStrings } from "../core/collections.ts";
import { type Fetcher, type Header, headerOf, type PageRequest, type Reply } from "../core/fetcher.ts";
import { chunksOf } from "../core/streams.ts";
import { isSameSite, pathAndQuery } from "../core/url.ts";
import { type Gatherer, NotHere } from "./gatherer.ts";

const ALLOW_ORIGIN = "access-control-allow-origin";

/** Replaces one origin with another in every string of a JSON value. */
function replacer(from: string, to: string): <Value>(value: Value) => Value {
  const pattern = new RegExp(`${from.replace(/[.[\]]/g, "\\$&")}(?![\\w.:-])`, "g");
  return (value) => mapStrings(value, (text) => text.replace(pattern, to));
}

export class Preview {
  readonly #origin: string;
  readonly #address: URL;
  readonly #toAddress: ReturnType<typeof replacer>;
  readonly #toPreview: ReturnType<typeof replacer>;

  constructor(origin: string, address: string) {
    this.#origin = origin;
    this.#address = new URL(address);
    this.#toAddress = replacer(origin, address);
    this.#toPreview = replacer(address, origin);
  }

  /** The request as the page would send it from the preview's own origin. */
  #fromPreview(page: PageRequest): { page: PageRequest } {
    return { page: { ...page, headers: this.#toPreview(page.headers) } };
  }

  #withAddress(reply: Reply): Reply {
    return { ...reply, headers: this.#toAddress(reply.headers) };
  }

  /** Adds CORS headers, since the browser sees the page's own full URLs on the preview as cross-origin. */
  #readable(reply: Reply, page: PageRequest): Reply {
    const granted: Header[] = [
      [ALLOW_ORIGIN, headerOf(page, "origin") ?? "*"],
      ["access-control-allow-credentials", "true"],
      ["access-control-allow-headers", headerOf(page, "access-control-request-headers") ?? ""],
      ["access-control-expose-headers", reply.headers.map(([name]) => name).join()],
    ];
    const own = reply.headers.filter(([name]) => !/^access-control-|^cross-origin-resource-policy$/.test(name));
    return { ...reply, headers: [...own, ...granted] };
  }

  /** Sends requests for both the preview's origin and its production address to the preview. */
  forOwnSite(fetcher: Fetcher): Fetcher {
    return async (url, read, options) => {
      if (url.origin !== this.#origin && !isSameSite(url, this.#address)) throw new NotHere();
      const real = new URL(this.#origin + pathAndQuery(url));
      const page = options?.page;
      if (!page) return fetcher(real, read, options);
      const isOwn = url.origin === this.#origin && page.initiator.origin === this.#origin;
      const pass = (reply: Reply) => read(isOwn ? this.#readable(reply, page) : reply);
      if (isOwn && page.method === "OPTIONS")
        return pass({ status: 204, headers: [], body: chunksOf(new Uint8Array()) });
      return fetcher(real, (reply) => pass(this.#withAddress(reply)), { ...options, ...this.#fromPreview(page) });
    };
  }

  /** An API's CORS may allow only the production address or only the preview, so the second is tried if needed. */
  forOtherSites(fetcher: Fetcher): Fetcher {
    return async (url, read, options) => {
      const page = options?.page;
      if (page?.initiator.origin !== this.#origin || headerOf(page, "origin") !== this.#address.origin)
        return fetcher(url, read, options);
      const ifReadable = async (reply: Reply) =>
        ["*", this.#address.origin].includes(headerOf(reply, ALLOW_ORIGIN) ?? "") && { value: await read(reply) };
      const first = await fetcher(url, ifReadable, options);
      return first ? first.value : fetcher(url, (reply) => read(this.#withAddress(reply)), this.#fromPreview(page));
    };
  }

  /** Rewrites the preview's origin to the production address in all gathered facts. */
  atAddress(inner: Gatherer): Gatherer {
    const moved = this.#toAddress;
    return {
      robots: (origin) => inner.robots(origin).then(moved),
      page: (...request) => inner.page(...request).then(moved),
      render: (...job) => inner.render(...job).then(moved),
      sitemap: (url, onEntries) => inner.sitemap(url, (entries, kind) => onEntries(moved(entries), kind)).then(moved),
    };
  }
}
