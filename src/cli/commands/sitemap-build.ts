import { readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { CanicrawlError } from "../../core/errors.ts";
import { clip, list } from "../../core/text.ts";
import { unescaped } from "../../core/url.ts";
import { runJob } from "../../jobs/job.ts";
import { ENTRY_FILE, type Save, sitemapBuildJob } from "../../jobs/sitemap/build.ts";
import { siteSitemapJob } from "../../jobs/sitemap/from-site.ts";
import { buildBlocks } from "../../report/sitemap-build.ts";
import type { InputFile } from "../../site/input.ts";
import { envFor, type Flags, listOf } from "../execute.ts";
import { type ExitCode, exitFor } from "../exit.ts";
import { hasContent, inputFile, isFolder, sourceOf } from "../files.ts";
import { notice } from "../output.ts";
import { Printer } from "../printer.ts";
import { previousPath, saveFolder } from "../save.ts";
import { targetOf } from "../target.ts";

const NAMED_URLS = 3;

function fileAt(path: string): InputFile[] {
  return hasContent(path) ? [inputFile(path)] : [];
}

/** The folder may be served under a path, so each shorter end of the URL's path is tried too. */
function partIn(folder: string, { pathname }: URL): InputFile | undefined {
  const names = unescaped(pathname)
    .split(/[\\/]/)
    .filter((name) => name !== "" && name !== "..");
  const paths = names.map((_, at) => names.slice(at).join("/"));
  return paths.flatMap((path) => (path === ENTRY_FILE ? [] : fileAt(join(folder, path))))[0];
}

/** The names of the files that a build may replace. */
function sitemapsIn(folder: string): string[] {
  return (isFolder(resolve(folder)) ? readdirSync(folder) : []).filter((name) => /^sitemap(?:-\d+)?\.xml/.test(name));
}

/** Those that hold what any build would lose, each with the reason. */
function worthKeeping(folder: string): Map<string, string> {
  const bytesOf = (name: string): Buffer =>
    hasContent(join(folder, name)) ? readFileSync(join(folder, name)) : Buffer.alloc(0);
  const index = bytesOf(ENTRY_FILE);
  return new Map(
    sitemapsIn(folder).flatMap((name): [string, string][] => {
      const path = join(folder, name);
      if (name.includes("-") && !index.includes(`/${name}<`)) return [[name, `${ENTRY_FILE} did not name ${path}`]];
      return name.endsWith(".xml") && bytesOf(name).includes("<!--") ? [[name, `${path} had comments`]] : [];
    }),
  );
}

export async function run(path: string | undefined, flags: Flags & { out: string; site?: string }): Promise<ExitCode> {
  const { site, out } = flags;
  const source = site ?? path;
  if (source === undefined || (site && path))
    throw new CanicrawlError("invalid-input", "Give either a list of URLs or --site.");
  const env = envFor({ ...flags, urls: path }, site);
  const present = { earlier: fileAt(join(out, ENTRY_FILE)), findPart: (url: URL) => partIn(out, url) };
  const reasons = worthKeeping(out);
  const onLoss = (urls: string[]): void => {
    const lost = `The priorities, images or alternates of ${list(
      urls.map((url) => clip(url)),
      NAMED_URLS,
    )}`;
    for (const name of sitemapsIn(out)) reasons.set(name, `${lost} would be lost with ${join(out, name)}`);
  };
  const copies = new Map<string, string>();
  const report = await saveFolder(out, (write) => {
    const save: Save = async (name, bytes) => {
      if (reasons.has(name)) {
        const copy = basename(previousPath(join(out, name)));
        copies.set(name, copy);
        await write(copy, readFileSync(join(out, name)));
      }
      await write(name, bytes);
    };
    return site
      ? runJob(siteSitemapJob, { ...flags, target: targetOf(site), ...present, save, onLoss }, env)
      : runJob(sitemapBuildJob, { ...flags, list: listOf(source, flags), robots: sourceOf(flags.robots), save }, env);
  });
  for (const [name, copy] of copies) notice(`${reasons.get(name)}, so that file is kept as ${copy}.`);
  const packed = join(out, `${ENTRY_FILE}.gz`);
  if (hasContent(packed))
    notice(`${packed} was not changed. Pack the new file again or remove it, since a server may send it instead.`);
  await new Printer({ blocks: buildBlocks }, flags.format).end(report);
  return exitFor(report);
}
