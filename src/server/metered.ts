import { CanicrawlError } from "../core/errors.ts";
import type { Fetcher } from "../core/fetcher.ts";
import { SERVER_LIMITS } from "../core/limits.ts";
import type { Chunks } from "../core/streams.ts";
import { byteSize } from "../core/text.ts";
import { ROBOTS_PATH } from "../robots/robots.ts";

export function overLimit(limit: string): CanicrawlError {
  return new CanicrawlError("server-limit", `this server's limit of ${limit} for one job was reached`);
}

/** Keeps one visitor's job from overusing the network. Past a limit fetches fail, and the job reports a partial result. */
export class Meter {
  /** Something other than a robots.txt has answered, so the job has something to report. */
  hasAnswers = false;
  #fetches = 0;
  #bytes = 0;

  async *#counted(body: Chunks): Chunks {
    for await (const chunk of body) {
      this.#bytes += chunk.length;
      if (this.#bytes > SERVER_LIMITS.bytesPerJob) throw overLimit(byteSize(SERVER_LIMITS.bytesPerJob));
      yield chunk;
    }
  }

  readonly wrap =
    (fetcher: Fetcher): Fetcher =>
    async (url, read, request) => {
      if (++this.#fetches > SERVER_LIMITS.fetchesPerJob) throw overLimit(`${SERVER_LIMITS.fetchesPerJob} fetches`);
      const value = await fetcher(url, (reply) => read({ ...reply, body: this.#counted(reply.body) }), request);
      this.hasAnswers ||= url.pathname !== ROBOTS_PATH;
      return value;
    };
}
