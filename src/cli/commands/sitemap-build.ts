import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { CanicrawlError } from "../../core/errors.ts";
import { runJob } from "../../jobs/job.ts";
import { ENTRY_FILE, sitemapBuildJob } from "../../jobs/sitemap/build.ts";
import { siteSitemapJob } from "../../jobs/sitemap/from-site.ts";
import { buildBlocks } from "../../report/sitemap-build.ts";
import type { InputFile } from "../../site/input.ts";
import { envFor, type Flags, listOf } from "../execute.ts";
import { type ExitCode, exitFor } from "../exit.ts";
import { inputFile, sourceOf } from "../files.ts";
import { Printer } from "../printer.ts";
import { saveFolder } from "../save.ts";
import { targetOf } from "../target.ts";

/** The files of an earlier build in this folder. Parts that its index no longer names are left over, and do not count. */
function sitemapsIn(folder: string): InputFile[] {
  const entry = join(folder, ENTRY_FILE);
  if (!statSync(entry, { throwIfNoEntry: false })?.isFile()) return [];
  const index = readFileSync(entry, "latin1");
  const parts = readdirSync(folder).filter(
    (name) => /^sitemap.+\.xml(?:\.gz)?$/.test(name) && index.includes(`/${name}</loc>`),
  );
  return [ENTRY_FILE, ...parts].map((name) => inputFile(join(folder, name)));
}

export async function run(path: string | undefined, flags: Flags & { out: string; site?: string }): Promise<ExitCode> {
  const { site, out } = flags;
  const source = site ?? path;
  if (source === undefined || (site && path))
    throw new CanicrawlError("invalid-input", "Give either a list of URLs or --site.");
  const env = envFor({ ...flags, urls: path }, site);
  const report = await saveFolder(out, (save) =>
    site
      ? runJob(siteSitemapJob, { ...flags, target: targetOf(site), earlier: sitemapsIn(out), save }, env)
      : runJob(sitemapBuildJob, { ...flags, list: listOf(source, flags), robots: sourceOf(flags.robots), save }, env),
  );
  await new Printer({ blocks: buildBlocks }, flags.format).end(report);
  return exitFor(report);
}
