// The one place that sends requests.

import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Dispatcher } from "undici";
import { hasCode } from "../core/errors.ts";
import {
  type Fetcher,
  type Header,
  headersOf,
  type Network,
  type Reply,
  type RequestOptions,
} from "../core/fetcher.ts";
import { FETCH_LIMITS } from "../core/limits.ts";
import { credentialedOrigins, credentialsIn } from "../core/site.ts";
import type { Chunks } from "../core/streams.ts";
import { pathAndQuery } from "../core/url.ts";
import { unlessChallenged } from "./challenge.ts";
import { Deadline } from "./deadline.ts";
import { createDispatcher } from "./dispatcher.ts";
import { Exchange } from "./exchange.ts";
import { isClosedConnection, toFailure } from "./failure.ts";
import { createGuard, type Guard, type GuardOptions } from "./guard.ts";
import { HostQueues } from "./politeness.ts";
import { ACCEPT_ENCODING, unpack } from "./unpack.ts";

export interface ClientOptions extends GuardOptions {
  /** Seconds for one request. */
  timeout?: number;
  /** Requests a second, to all hosts together. */
  rate?: number;
  userAgent?: string;
  /** Extra headers, sent to that one origin and no other, with our own requests and those of its pages. */
  headers?: { origin: string; values: Record<string, string> };
  /** The URLs that the user typed. A password in one is sent as `headers` are. */
  typed?: readonly string[];
  /** False for a caller that schedules its own retries. */
  retry?: boolean;
  /** Honour HTTPS_PROXY, HTTP_PROXY and NO_PROXY. */
  proxy?: boolean;
  /** Ends every request, under way or waiting. */
  signal?: AbortSignal;
}

export interface Client extends Required<Network> {
  close(): Promise<void>;
}

interface Route {
  guard: Guard;
  dispatcher: Dispatcher;
}

const USER_AGENT = "Mozilla/5.0 (compatible; canicrawl)";
const RETRY = Symbol("ask again");
const OVERLOAD_PAUSE_MS = 100;
/** The abort reason for an unread body. It is shared, because each new error would capture a stack trace. */
const FINISHED = new Error("The request is over.");

/** Header bytes arrive as Latin-1, but a Location with anything past ASCII in it is UTF-8. */
function toHeaders(headers: Dispatcher.ResponseData["headers"]): Header[] {
  const lines: Header[] = [];
  for (const [name, value = []] of Object.entries(headers)) {
    for (const line of typeof value === "string" ? [value] : value)
      lines.push([name, /[\x80-\xff]/.test(line) ? Buffer.from(line, "latin1").toString() : line]);
  }
  return lines;
}

export function createClient(options: ClientOptions = {}): Client {
  const { signal, userAgent = USER_AGENT, retry = true } = options;
  const timeoutMs = options.timeout === undefined ? FETCH_LIMITS.timeoutMs : options.timeout * 1000;
  const guard = createGuard(options);
  const queues = new HostQueues(options.rate ?? Infinity, signal);
  const credentials = credentialsIn(options.typed ?? []);
  const routeBy = (routeGuard: Guard): Route => ({
    guard: routeGuard,
    dispatcher: createDispatcher(routeGuard, timeoutMs, options.proxy ?? false),
  });
  const usual = routeBy(guard);
  /** Public pages must not reach private addresses, so their requests use separate connections. */
  let publicOnly: Route | undefined;
  /** Origins that dropped a request twice and have not answered since. They are not sent anything twice. */
  const dropping = new Set<string>();
  if (signal) setMaxListeners(0, signal);

  function failure(error: unknown): unknown {
    return signal?.aborted ? signal.reason : toFailure(error);
  }

  function routeFor({ page }: RequestOptions): Route {
    if (!page || page.initiator.isPrivate) return usual;
    publicOnly ??= routeBy(createGuard({ resolve: options.resolve, refusalHint: "the page is on a public one" }));
    return publicOnly;
  }

  function headersFor(
    { origin }: URL,
    { page, userAgent: crawlerAgent, isResource }: RequestOptions,
  ): Record<string, string> {
    const isOwn = !page || page.initiator.origin === origin;
    const authorization = isOwn && credentials.get(origin);
    const given = Object.entries(isOwn && options.headers?.origin === origin ? options.headers.values : {});
    const extra = Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), value]));
    const asked = Object.fromEntries(page?.headers ?? []);
    return {
      accept: "*/*",
      ...(authorization && { authorization }),
      ...(isResource && { referer: `${origin}/` }),
      ...asked,
      "user-agent": userAgent,
      "accept-encoding": ACCEPT_ENCODING,
      ...extra,
      ...(asked.cookie && extra.cookie && { cookie: `${extra.cookie}; ${asked.cookie}` }),
      ...(crawlerAgent && { "user-agent": `${crawlerAgent} canicrawl` }),
    };
  }

  async function send(url: URL, request: RequestOptions, exchange: Exchange, deadline: Deadline): Promise<Reply> {
    const response = await exchange.send(routeFor(request).dispatcher, {
      method: request.page?.method ?? "GET",
      origin: url.origin,
      path: pathAndQuery(url),
      headers: headersFor(url, request),
    });
    deadline.answered();
    const headers = toHeaders(response.headers);

    async function* body(): Chunks {
      try {
        yield* deadline.timing(unpack(exchange.body(deadline.countWire), headersOf({ headers }, "content-encoding")));
      } catch (error) {
        throw failure(error);
      }
    }
    const from = { origin: url.origin, isPrivate: guard.wasPrivate(url) };
    return { status: response.statusCode, headers, body: body(), from };
  }

  async function sendAndRead<T>(
    url: URL,
    request: RequestOptions,
    read: (reply: Reply) => Promise<T>,
    onUnanswered: (error: unknown) => T,
  ): Promise<T> {
    signal?.throwIfAborted();
    const exchange = new Exchange();
    const deadline = new Deadline(timeoutMs, (error) => exchange.abort(error));
    const cancel = (): void => exchange.abort(signal?.reason);
    signal?.addEventListener("abort", cancel);
    try {
      return await send(url, request, exchange, deadline).then(read, onUnanswered);
    } finally {
      signal?.removeEventListener("abort", cancel);
      deadline.clear();
      exchange.abort(FINISHED);
    }
  }

  /** Retries while out of file handles, for up to the request timeout, since other requests free theirs. */
  async function retryWhileOverloaded<T>(attempt: () => Promise<T>): Promise<T> {
    for (let waited = 0; ; waited += OVERLOAD_PAUSE_MS) {
      try {
        return await attempt();
      } catch (error) {
        if (!hasCode(error, "overloaded") || waited >= timeoutMs) throw error;
        await sleep(OVERLOAD_PAUSE_MS, undefined, { signal });
      }
    }
  }

  const fetcher: Fetcher = async (url, read, request = {}) => {
    routeFor(request).guard.checkUrl(url);
    let [retries, wasResent] = [0, false];
    // A server may close an idle connection just as a request is sent on it (RFC 9112, section 9.3.1).
    const onUnanswered = (error: unknown): typeof RETRY => {
      if (wasResent) dropping.add(url.origin);
      if (!retry || wasResent || dropping.has(url.origin) || signal?.aborted || !isClosedConnection(error))
        throw failure(error);
      wasResent = true;
      return RETRY;
    };
    for (;;) {
      const outcome = await queues.run(url, request.crawlDelay ?? 0, (recordResponse) => {
        const onAnswer = async (answer: Reply) => {
          dropping.delete(url.origin);
          const reply = unlessChallenged(answer);
          return recordResponse(reply, retries++) && retry ? RETRY : { value: await read(reply) };
        };
        return retryWhileOverloaded(() => sendAndRead(url, request, onAnswer, onUnanswered));
      });
      if (outcome !== RETRY) return outcome.value;
    }
  };

  return {
    fetcher,
    reachesPrivate: guard.reachesPrivate,
    isPacing: () => queues.isPacing,
    credentialedOrigins: credentialedOrigins(options),
    async close() {
      await Promise.all([usual.dispatcher.destroy(), publicOnly?.dispatcher.destroy()]);
    },
  };
}

/** Runs a job with a client of its own, so that it shares no connection with any other. */
export async function withClient<T>(options: ClientOptions, job: (client: Client) => Promise<T>): Promise<T> {
  const client = createClient(options);
  try {
    return await job(client);
  } finally {
    await client.close();
  }
}
