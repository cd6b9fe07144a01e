import { getConnInfo } from "@hono/node-server/conninfo";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { stream } from "hono/streaming";
import { SERVER_LIMITS } from "../core/limits.ts";
import { byteSize } from "../core/text.ts";
import { clientOf, type Exposure, holdsKey, isOwnOrigin } from "./access.ts";
import { JOBS, readJobRequest } from "./jobs.ts";
import { RateLimit } from "./rate-limit.ts";
import { Refusal, toRefusal } from "./refusal.ts";
import type { JobRunner } from "./runner.ts";
import type { JobUpdate } from "./task.ts";

export interface ApiOptions extends Exposure {
  key: string | null;
  trustProxy: number;
  rateLimit: number;
}

const NDJSON = "application/x-ndjson";
const FLUSH_INTERVAL_MS = 200;

/** Streams NDJSON: the job's updates in batches, and finally `{ result }` or `{ error }`. */
function streamed(context: Context, result: Promise<string>, updates: JobUpdate[]): Response {
  context.header("Content-Type", NDJSON);
  context.header("X-Accel-Buffering", "no");
  return stream(context, async (output) => {
    const flush = (): Promise<unknown> =>
      output.write(
        updates
          .splice(0)
          .map((each) => `${JSON.stringify(each)}\n`)
          .join(""),
      );
    const timer = setInterval(() => updates.length > 0 && flush(), FLUSH_INTERVAL_MS);
    const last = await result.then(
      (json) => `{"result":${json}}`,
      (error) => JSON.stringify({ error: toRefusal(error).message }),
    );
    clearInterval(timer);
    await flush();
    await output.writeln(last);
  });
}

export function createApi(runner: JobRunner, options: ApiOptions): Hono {
  const rates = new RateLimit(options.rateLimit);
  /** The client's id for rate limits. Null if the request carries the access key. */
  const clientFor = (context: Context): string | null =>
    holdsKey(context.req.header("authorization"), options.key)
      ? null
      : clientOf(getConnInfo(context).remote.address ?? "", context.req.header("x-forwarded-for"), options.trustProxy);
  const api = new Hono();

  api.use(async (context, next) => {
    const { req } = context;
    if (!isOwnOrigin(req.header("origin"), req.header("host"), options)) {
      throw new Refusal(403, "Requests from other sites are refused. Behind a proxy, set --public-url.");
    }
    const client = clientFor(context);
    const wait = client === null ? 0 : rates.take(client, Date.now());
    if (wait > 0)
      throw new Refusal(
        429,
        `Too many requests: the limit is ${options.rateLimit} a minute. Try again in ${wait} s.`,
        wait,
      );
    await next();
  });
  api.use(
    bodyLimit({
      maxSize: SERVER_LIMITS.bodyBytes,
      onError: () => {
        throw new Refusal(413, `The request is past the limit of ${byteSize(SERVER_LIMITS.bodyBytes)}.`);
      },
    }),
  );

  for (const name of Object.keys(JOBS)) {
    api.post(`/${name}`, async (context) => {
      const client = clientFor(context);
      const request = readJobRequest(await context.req.text().catch(() => ""), { keyed: client === null });
      const isStreamed = context.req.header("accept") === NDJSON;
      const updates: JobUpdate[] = [];
      const result = runner.start(
        name,
        request,
        { client, signal: context.req.raw.signal },
        (each) => isStreamed && updates.push(each),
      );
      return isStreamed
        ? streamed(context, result, updates)
        : context.body(await result, 200, { "Content-Type": "application/json" });
    });
  }
  return api;
}
