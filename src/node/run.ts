// Runs a job with its own HTTP client, which is closed when the job ends.

import type * as z from "zod/mini";
import { hasCode } from "../core/errors.ts";
import type { Fetcher } from "../core/fetcher.ts";
import type { Outcome } from "../core/outcome.ts";
import { toTypedTarget } from "../core/site.ts";
import { hrefOf } from "../core/url.ts";
import { type Job, parse, runJob } from "../jobs/job.ts";
import { type ClientOptions, withClient } from "../net/client.ts";
import type { Browser } from "../site/browser.ts";
import type { Env } from "../site/env.ts";
import type { OwnRulesOptions } from "../site/own-rules.ts";
import { cannotFetch } from "../site/source.ts";
import { Web } from "../site/web.ts";

export interface RunOptions<Row> extends Partial<Env<Row>>, OwnRulesOptions {
  /** `typed` holds the URLs that the caller gave. */
  client: ClientOptions & { typed: readonly string[] };
  /** Without one, no page is rendered. It is closed when the job ends. */
  browser?: Browser & { close(): Promise<void> };
  wrap?(fetcher: Fetcher): Fetcher;
}

/** Throws if the caller's own URL is a refused private host. One that a site points to is reported in the result. */
export async function runOnNetwork<Schema extends z.ZodMiniType, Result, Row>(
  job: Job<Schema, Result, Row>,
  raw: z.input<Schema>,
  { client, browser, forVisitor, wrap = (fetcher) => fetcher, ...env }: RunOptions<Row>,
): Promise<Result & Outcome> {
  parse(job.input, raw);
  const own = new Set(client.typed.map((text) => toTypedTarget(text.trim())?.origin));
  const refused = new AbortController();
  const signal = AbortSignal.any(client.signal ? [client.signal, refused.signal] : [refused.signal]);
  return withClient({ ...client, signal }, async (network) => {
    const watched: Fetcher = (url, read, request) =>
      network.fetcher(url, read, request).catch((error) => {
        if (hasCode(error, "private-address") && own.has(url.origin) && !request?.page)
          refused.abort(cannotFetch(hrefOf(url), { code: error.code, cause: error.message }));
        throw error;
      });
    return runJob(job, raw, {
      ...env,
      web: new Web({ ...network, fetcher: wrap(watched) }, { browser, forVisitor }),
    }).finally(() => refused.signal.throwIfAborted());
  }).finally(() => browser?.close());
}
