import { CanicrawlError } from "../core/errors.ts";
import type { Fetcher } from "../core/fetcher.ts";
import { SERVER_LIMITS } from "../core/limits.ts";
import type { Chunks } from "../core/streams.ts";
import { byteSize } from "../core/text.ts";

/** A fetcher that one visitor's job cannot overuse. Past a limit fetches fail, and the job reports a partial result. */
export function metered(fetcher: Fetcher): Fetcher {
  const { fetchesPerJob, bytesPerJob } = SERVER_LIMITS;
  const overLimit = (limit: string): CanicrawlError =>
    new CanicrawlError("too-large", `this server's limit of ${limit} for one job was reached`);
  let fetches = 0;
  let bytes = 0;

  async function* counted(body: Chunks): Chunks {
    for await (const chunk of body) {
      bytes += chunk.length;
      if (bytes > bytesPerJob) throw overLimit(byteSize(bytesPerJob));
      yield chunk;
    }
  }

  return async (url, read, request) => {
    if (++fetches > fetchesPerJob) throw overLimit(`${fetchesPerJob} fetches`);
    return fetcher(url, (reply) => read({ ...reply, body: counted(reply.body) }), request);
  };
}
