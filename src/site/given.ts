import type { Fetcher } from "../core/fetcher.ts";
import { chunksOf } from "../core/streams.ts";
import { hrefOf } from "../core/url.ts";
import type { GivenResponse } from "./browser.ts";
import { NotHere } from "./gatherer.ts";

/** A fetcher that serves only these responses, keyed by `hrefOf` their URLs. */
export function givenFetcher(responses: ReadonlyMap<string, GivenResponse>): Fetcher {
  return async (url, read) => {
    const response = responses.get(hrefOf(url));
    if (!response) throw new NotHere();
    return read({ ...response, body: chunksOf(response.body) });
  };
}
