// The one place that sends requests.

import { setMaxListeners } from "node:events";
import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { CanicrawlError } from "../core/errors.ts";
import type { Fetcher, HeaderLines, Reply } from "../core/fetcher.ts";
import { isHeaderValue } from "../core/fetcher.ts";
import { FETCH_LIMITS } from "../core/limits.ts";
import type { Chunks } from "../core/streams.ts";
import { pathAndQuery } from "../core/url.ts";
import { Deadline } from "./deadline.ts";
import { toFailure } from "./failure.ts";
import { createGuard, type GuardOptions } from "./guard.ts";
import { HostQueues, retryAfterMs } from "./politeness.ts";
import { ACCEPT_ENCODING, unpack } from "./unpack.ts";

export interface ClientOptions extends GuardOptions {
  /** Seconds for one request. */
  timeout?: number;
  userAgent?: string;
  /** Extra headers, sent to that one origin and no other. */
  headers?: { origin: string; values: Record<string, string> };
  /** Honour HTTPS_PROXY, HTTP_PROXY and NO_PROXY. */
  proxy?: boolean;
  /** Ends every request, under way or waiting. */
  signal?: AbortSignal;
}

export interface Client {
  fetcher: Fetcher;
  close(): Promise<void>;
}

const USER_AGENT = "Mozilla/5.0 (compatible; canicrawl)";
const ASK_AGAIN = Symbol("ask again");

/** Header bytes arrive as Latin-1, but a Location with anything past ASCII in it is UTF-8. */
function toHeaderLines(headers: Dispatcher.ResponseData["headers"]): HeaderLines {
  const lines = Object.entries(headers).map(([name, value]): [string, string[]] => [
    name,
    [value ?? []].flat().map((line) => Buffer.from(line, "latin1").toString()),
  ]);
  return new Map(lines);
}

/** Rejects when the signal fires. undici alone would wait out a connection that is still being made. */
function aborted(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason), { once: true }));
}

export function createClient(options: ClientOptions = {}): Client {
  const { signal, userAgent = USER_AGENT } = options;
  const timeoutMs = options.timeout === undefined ? FETCH_LIMITS.timeoutMs : options.timeout * 1000;
  if (!isHeaderValue(userAgent)) {
    throw new CanicrawlError("invalid-input", "The User-Agent must be one line of Latin text.");
  }
  const guard = createGuard(options);
  const queues = new HostQueues();
  const settings = {
    connect: { lookup: guard.lookup, timeout: timeoutMs, autoSelectFamily: true },
    maxHeaderSize: FETCH_LIMITS.headerBytes,
    headersTimeout: 0,
    bodyTimeout: 0,
  };
  const dispatcher = options.proxy ? new EnvHttpProxyAgent({ ...settings, proxyTunnel: false }) : new Agent(settings);
  if (signal) setMaxListeners(0, signal);

  function failure(error: unknown): unknown {
    return signal?.aborted ? signal.reason : toFailure(error);
  }

  async function send(url: URL, deadline: Deadline): Promise<Reply> {
    const extra = options.headers?.origin === url.origin ? options.headers.values : {};
    const headers = new Map(
      Object.entries({ "user-agent": userAgent, accept: "*/*", "accept-encoding": ACCEPT_ENCODING }),
    );
    for (const [name, value] of Object.entries(extra)) headers.set(name.toLowerCase(), value);
    const sent = dispatcher.request({
      method: "GET",
      origin: url.origin,
      path: pathAndQuery(url),
      headers,
      signal: deadline.signal,
    });
    const response = await Promise.race([sent, aborted(deadline.signal)]);
    response.body.on("error", () => {});
    const lines = toHeaderLines(response.headers);

    async function* wire(): Chunks {
      for await (const chunk of response.body) {
        deadline.received(chunk.length);
        yield chunk;
      }
    }
    async function* body(): Chunks {
      try {
        yield* unpack(wire(), lines.get("content-encoding"));
      } catch (error) {
        throw failure(error);
      }
    }
    return { status: response.statusCode, headers: lines, body: body(), ms: deadline.elapsed() };
  }

  async function exchange<T>(url: URL, read: (reply: Reply) => Promise<T>): Promise<T> {
    signal?.throwIfAborted();
    const deadline = new Deadline(timeoutMs);
    const cancel = (): void => deadline.end(signal?.reason);
    signal?.addEventListener("abort", cancel);
    try {
      return await read(await send(url, deadline).catch((error) => Promise.reject(failure(error))));
    } finally {
      signal?.removeEventListener("abort", cancel);
      deadline.end();
    }
  }

  const fetcher: Fetcher = async (url, read, { patient = false } = {}) => {
    guard.checkUrl(url);
    for (let retries = 0; ; retries++) {
      const outcome = await queues.run(url.hostname, signal, () =>
        exchange(url, async (reply) => {
          const isBusy = patient && (reply.status === 429 || reply.status === 503);
          const wait = isBusy ? retryAfterMs(reply.headers.get("retry-after")?.[0]) : null;
          if (wait === null) return { value: await read(reply) };
          const isLastWord = wait * (retries + 1) > FETCH_LIMITS.retryAfterMs || retries === FETCH_LIMITS.retries;
          // A 503 with a long wait is often one page under maintenance; a 429 is about the whole host.
          if (reply.status === 429 || !isLastWord) queues.pause(url.hostname, wait);
          return isLastWord ? { value: await read(reply) } : ASK_AGAIN;
        }),
      );
      if (outcome !== ASK_AGAIN) return outcome.value;
    }
  };

  return { fetcher, close: () => dispatcher.destroy() };
}

/** Runs a job with a client of its own, so that it shares no connection with any other. */
export async function withFetcher<T>(options: ClientOptions, job: (fetcher: Fetcher) => Promise<T>): Promise<T> {
  const client = createClient(options);
  try {
    return await job(client.fetcher);
  } finally {
    await client.close();
  }
}
