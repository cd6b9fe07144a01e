// Runs a job, and prints its result in the format that was asked for.

import type * as z from "zod/mini";
import type { Severity } from "../core/finding.ts";
import { isAbsoluteUrl } from "../core/url.ts";
import type { listSource } from "../jobs/input.ts";
import { type Job, runJob } from "../jobs/job.ts";
import type { HtmlReader } from "../page/html.ts";
import type { Presentation } from "../report/presentation.ts";
import type { Env } from "../site/env.ts";
import { Web } from "../site/web.ts";
import { onDemand } from "./browser.ts";
import { type ExitCode, exitFor } from "./exit.ts";
import { inputFile } from "./files.ts";
import { type NetworkFlags, networkFor } from "./network.ts";
import { notice, progress } from "./output.ts";
import { type Format, Printer } from "./printer.ts";
import { assertReportFile, saveReport } from "./report-file.ts";
import { assertReader } from "./stdout.ts";

export interface Flags extends NetworkFlags {
  format: Format;
  /** Where to write the HTML report, for commands that have one. */
  out?: string;
  column?: string;
  sheet?: string;
  failOn?: Severity;
  ignore?: string[];
}

/** A list from a file, standard input or a full URL, such as a sitemap's. */
export function listOf(source: string, { column, sheet }: Flags): z.input<typeof listSource> {
  return { source: isAbsoluteUrl(source) ? source : inputFile(source), column, sheet };
}

export function optionalList(flags: Flags): z.input<typeof listSource> | undefined {
  return flags.urls === undefined ? undefined : listOf(flags.urls, flags);
}

/** `typed` are the command's arguments. */
export function envFor(flags: NetworkFlags, ...typed: (string | undefined)[]): Partial<Env> {
  const browser = flags.render === false ? undefined : onDemand;
  const readHtml: HtmlReader = async (body) => (await import("./html-thread.ts")).readInThread(body);
  return { web: new Web(networkFor(flags, typed), { browser, readHtml }), progress, notice };
}

export async function execute<Schema extends z.ZodMiniType, Result extends object, Row extends object>(
  job: Job<Schema, Result, Row>,
  raw: z.input<Schema>,
  view: Presentation<NoInfer<Result>, NoInfer<Row>>,
  { format, out }: Flags,
  env: Partial<Env>,
): Promise<ExitCode> {
  if (view.page && out !== undefined) await assertReportFile(out);
  const printer = new Printer(view, format);
  const rows = (batch: Row[]): unknown => {
    assertReader();
    return batch.length > 0 && printer.rows(batch);
  };
  const result = await runJob(job, raw, { ...env, rows });
  if (view.page && out !== undefined) await saveReport(out, view.page(result));
  await printer.end(result);
  if (view.page && out !== undefined) notice(`Wrote ${out}.`);
  return exitFor(result);
}
