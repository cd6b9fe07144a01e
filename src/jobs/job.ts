// The interface shared by every job that a user can run. A front end gathers the raw input and shows the result.

import type * as z from "zod/mini";
import { CanicrawlError } from "../core/errors.ts";
import { type Assessment, decide, type Outcome } from "../core/outcome.ts";
import type { Env } from "../site/env.ts";
import { Web } from "../site/web.ts";

export interface Job<Schema extends z.ZodMiniType, Result, Row = never> {
  /** Checks the raw input, and fills in its defaults. */
  input: Schema;
  run(input: z.output<Schema>, env: Env<Row>): Promise<Result>;
  /** The counts and findings from which `decide` makes the outcome. */
  assess(result: Result, input: z.output<Schema>): Assessment;
}

export function defineJob<Schema extends z.ZodMiniType, Result, Row = never>(
  job: Job<Schema, Result, Row>,
): Job<Schema, Result, Row> {
  return job;
}

export function parse<Schema extends z.ZodMiniType>(schema: Schema, raw: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(raw, { error: () => "is not of the right kind" });
  const [issue] = error?.issues ?? [];
  if (issue) throw new CanicrawlError("invalid-input", `${issue.path.join(".") || "The input"} ${issue.message}.`);
  return data as z.output<Schema>;
}

/** Fills in callbacks that do nothing. With no `web` there is no network. */
export function wholeEnv<Row>(env: Partial<Env<Row>>): Env<Row> {
  const noop = (): void => {};
  return { web: new Web(), now: Date.now(), progress: noop, notice: noop, rows: noop, ...env };
}

export async function runJob<Schema extends z.ZodMiniType, Result, Row>(
  job: Job<Schema, Result, Row>,
  raw: z.input<Schema>,
  env: Partial<Env<Row>> = {},
): Promise<Result & Outcome> {
  const input = parse(job.input, raw);
  const result = await job.run(input, wholeEnv(env));
  return { ...result, ...decide(job.assess(result, input)) };
}
