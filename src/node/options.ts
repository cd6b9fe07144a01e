import * as z from "zod/mini";
import { flag, text, texts } from "../jobs/input.ts";
import { parse } from "../jobs/job.ts";
import { headerValue, rate, seconds } from "../jobs/options.ts";
import type { ClientOptions } from "../net/client.ts";
import { InstalledBrowser } from "../render/browser.ts";
import { launcher } from "../render/launch.ts";
import type { RunOptions } from "./run.ts";

export type NetworkOptions = Omit<ClientOptions, "refusalHint" | "typed" | "retry">;

const networkOptions = z.object(
  {
    allowPrivate: z.optional(z.union([z.boolean(), texts], "must be true, false or an array of host names")),
    timeout: z.optional(seconds),
    rate: z.optional(rate),
    userAgent: z.optional(headerValue),
    proxy: flag,
    headers: z.optional(z.object({ origin: text, values: z.record(text, text) }, "must be { origin, values }")),
    signal: z.optional(z.instanceof(AbortSignal, { error: "must be an AbortSignal" })),
    resolve: z.optional(
      z.custom<NonNullable<NetworkOptions["resolve"]>>((value) => typeof value === "function", "must be a function"),
    ),
  },
  "must be an object of options",
);

export function clientOptions(options: unknown): ClientOptions {
  return { ...parse(networkOptions, options), refusalHint: "see allowPrivate" };
}

export interface RenderOption {
  /** Runs every page's scripts, in the installed Chrome, Chromium or Edge. */
  render?: boolean;
}

export function browserFor({ render }: RenderOption): InstalledBrowser | undefined {
  return render
    ? new InstalledBrowser(launcher({ option: "render", notice: (message) => process.emitWarning(message) }))
    : undefined;
}

export function runOptions(options: NetworkOptions & RenderOption, typed: string[]): RunOptions<never> {
  return { client: { ...clientOptions(options), typed }, browser: browserFor(options) };
}
