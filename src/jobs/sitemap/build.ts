import { gzipSync } from "fflate";
import * as z from "zod/mini";
import type { DateOrder } from "../../core/dates.ts";
import { CanicrawlError } from "../../core/errors.ts";
import type { Assessment } from "../../core/outcome.ts";
import { count, figure, list } from "../../core/text.ts";
import type { HostSummary } from "../../hosts/served.ts";
import type { SiteRules } from "../../site/rules.ts";
import { type NewEntry, writeIndex, writeUrlsets } from "../../sitemap/writer.ts";
import type { ListInfo, Row } from "../../url-list/row.ts";
import { callback, flag, listSource, robotsSource, url } from "../input.ts";
import { defineJob } from "../job.ts";
import { dateOrder } from "../options.ts";
import { SkipLog, type Skipped } from "../skips.ts";
import { openList, optionalRobots } from "../sources.ts";
import { Candidates } from "./candidates.ts";
import { KeptTags } from "./kept-tags.ts";
import { LastmodReader } from "./lastmod.ts";
import { listedSite } from "./listed-site.ts";
import { type Selected, Selection } from "./selection.ts";

export interface BuildOptions {
  /** Where the files will be served. By default, the root of the URLs' origin. */
  base?: URL;
  /** URLs that this robots.txt blocks for Googlebot are left out. */
  robots?: SiteRules;
  gzip?: boolean;
  dates?: DateOrder;
  /** The body of an xml-stylesheet instruction, for each file. */
  stylesheet?: string;
  now: number;
}

/** Each row read is in one of `urls`, `duplicates`, `unindexableCount`, `blockedCount` and `skippedCount`. */
export interface BuildReport extends Selected, Skipped {
  /** The last is always sitemap.xml, the one to submit. */
  files: string[];
  sitemapUrl: string;
  /** The site that the URLs are on. */
  origin: string;
  rows: number;
  /** For a crawl of a folder, its host. */
  host?: HostSummary | null;
  /** For a crawl, how many of its pages were also asked for under Googlebot's name. */
  askedByName?: number;
  notices: string[];
}

export type Save = (name: string, bytes: Uint8Array) => Promise<void> | void;

export const ENTRY_FILE = "sitemap.xml";

/** An extension is declared in the root by its prefix, or else by its own element. */
const DECLARES_EXTENSION = / xmlns:|(?<!<urlset) xmlns=/;

/** Returns the names of the files. `folder` is the URL at which they will be served. */
async function saveFiles(
  entries: Iterable<NewEntry>,
  folder: string,
  { gzip, stylesheet }: Pick<BuildOptions, "gzip" | "stylesheet">,
  save: Save,
  kept: KeptTags,
): Promise<string[]> {
  const encoder = new TextEncoder();
  const parts: string[] = [];
  for (const { xml, isLast } of writeUrlsets(entries, stylesheet)) {
    const bytes = encoder.encode(xml);
    if (DECLARES_EXTENSION.test(xml)) await kept.check(bytes);
    if (isLast && parts.length === 0 && !gzip) {
      await save(ENTRY_FILE, bytes);
      return [ENTRY_FILE];
    }
    const name = `sitemap-${parts.length + 1}.xml${gzip ? ".gz" : ""}`;
    parts.push(name);
    await save(name, gzip ? gzipSync(bytes, { mtime: 0 }) : bytes);
  }
  await save(
    ENTRY_FILE,
    encoder.encode(
      writeIndex(
        parts.map((name) => folder + name),
        stylesheet,
      ),
    ),
  );
  return [...parts, ENTRY_FILE];
}

function nothingLeft({ unindexableCount, blockedCount }: Selected, skippedCount: number): CanicrawlError {
  const causes = [
    unindexableCount > 0 && `${figure(unindexableCount)} not indexable`,
    blockedCount > 0 && `${figure(blockedCount)} blocked`,
    skippedCount > 0 && `${figure(skippedCount)} skipped`,
  ];
  return new CanicrawlError(
    "invalid-input",
    `No URL is left to list: ${list(causes.filter((each) => each !== false))}.`,
  );
}

/** Hands each finished file to `save`, sitemap.xml last. The caller makes them visible only if this succeeds. */
export async function buildSitemap(
  batches: AsyncIterable<Row[]>,
  { base, robots, gzip, stylesheet, dates: order, now }: BuildOptions,
  save: Save,
): Promise<BuildReport> {
  const candidates = new Candidates(base);
  const dates = new LastmodReader(now, order);
  const skips = new SkipLog();
  let rows = 0;
  for await (const batch of batches) {
    rows += batch.length;
    dates.learn(batch);
    for (const row of batch) {
      if (row.target) candidates.add(row);
      else skips.addUnread(row);
    }
  }

  const origin = listedSite(candidates.all, base);
  const selection = new Selection(origin, robots, skips);
  let bracketed = 0;
  function* entries(): Iterable<NewEntry> {
    for (const [loc, { row, lastmod, extras }] of selection.entries(candidates)) {
      if (/[[\]]/.test(loc.slice(origin.length))) bracketed++;
      yield { loc, lastmod: lastmod ? dates.read(lastmod, row) : null, extras };
    }
    if (selection.result.urls === 0) throw nothingLeft(selection.result, skips.summary().skippedCount);
  }
  const folder = (base ?? new URL(origin)).href.replace(/[?#].*|\/sitemap\.xml$/, "").replace(/\/?$/, "/");
  const kept = new KeptTags();
  const files = await saveFiles(entries(), folder, { gzip, stylesheet }, save, kept);

  const notices = [
    base &&
      base.origin !== origin &&
      `The URLs are on ${origin}, and the files on ${base.origin}. That works only if the robots.txt of ${origin} names the sitemap.`,
    dates.notice(),
    kept.notice(),
    candidates.dropped.size > 0 && `Dropped from the source sitemap: ${list([...candidates.dropped], 5)}.`,
    bracketed > 0 &&
      `${count(bracketed, "URL keeps its", "URLs keep their")} square brackets, since robots.txt takes %5B for another URL. Some XML validators object to them.`,
  ].filter((notice) => typeof notice === "string");
  return {
    files,
    sitemapUrl: folder + ENTRY_FILE,
    origin,
    rows,
    ...selection.result,
    ...skips.summary(),
    notices,
  };
}

/** URLs left out as blocked or unindexable count as judged. Only skipped rows do not. */
export function assessBuild({
  rows,
  skippedCount,
  omissions,
  unindexableCount,
  blockedCount,
  notices,
}: BuildReport): Assessment {
  return { judged: rows - skippedCount, omissions, isUncertain: unindexableCount + blockedCount + notices.length > 0 };
}

export const sitemapBuildJob = defineJob({
  input: z.object({
    list: listSource,
    base: z.optional(url),
    robots: z.optional(robotsSource),
    gzip: flag,
    dates: z.optional(dateOrder),
    save: callback<Save>(),
  }),
  async run({ list: source, save, ...options }, env): Promise<BuildReport & { list: ListInfo }> {
    const robots = await optionalRobots(options.robots, env);
    const { info, batches } = await openList(source, options.base?.origin ?? robots?.source.origin, env);
    return { ...(await buildSitemap(batches, { ...options, robots, now: env.now }, save)), list: info };
  },
  assess: assessBuild,
});
