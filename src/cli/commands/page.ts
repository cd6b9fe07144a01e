import { statSync } from "node:fs";
import { dirname } from "node:path";
import { CanicrawlError } from "../../core/errors.ts";
import { pageJob } from "../../jobs/page/job.ts";
import { PAGES } from "../../report/page.ts";
import { envFor, execute, type Flags, optionalList } from "../execute.ts";
import type { ExitCode } from "../exit.ts";
import { inputFile, isFile, sourceOf } from "../files.ts";
import { assertWritable, replacesFile, saveFile } from "../save.ts";
import { inputFolder } from "../target.ts";

/** A file of another kind, such as a snapshot, is never replaced. */
function assertScreenshotFile(path: string): void {
  assertWritable(path);
  if (replacesFile(path) && !/\.png$/i.test(path))
    throw new CanicrawlError("invalid-input", `--screenshot would replace ${path}. End the name in .png.`);
}

export async function run(
  args: string[],
  flags: Flags & { crawler: string; url?: string; screenshot?: string },
): Promise<ExitCode> {
  if (args.length === 0 && flags.urls === undefined)
    throw new CanicrawlError("invalid-input", "Give a URL or an HTML file, as in: canicrawl page example.com/pricing");
  if (flags.screenshot !== undefined) assertScreenshotFile(flags.screenshot);
  // With --origin, /pricing is a path on that site, unless there is such a file.
  const isHtml = (arg: string): boolean =>
    isFile(arg) && !(flags.origin && arg.startsWith("/") && !statSync(arg, { throwIfNoEntry: false })?.isFile());
  const input = {
    ...flags,
    urls: args.filter((arg) => !isHtml(arg)),
    files: args
      .filter(isHtml)
      .map((path) => ({ ...inputFile(path), ...(path !== "-" && { folder: () => inputFolder(dirname(path)) }) })),
    screenshot: flags.screenshot === undefined ? undefined : (png: Uint8Array) => saveFile(flags.screenshot ?? "", png),
    address: flags.url,
    list: optionalList(flags),
    robots: sourceOf(flags.robots),
  };
  return execute(pageJob, input, PAGES, flags, envFor(flags, ...args));
}
