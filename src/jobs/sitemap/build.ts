import { gzipSync } from "fflate";
import type { DateOrder } from "../../core/dates.ts";
import { CanicrawlError } from "../../core/errors.ts";
import { LIST_LIMITS, SITEMAP_LIMITS } from "../../core/limits.ts";
import { count, detached, figure, quote } from "../../core/text.ts";
import { GOOGLEBOT } from "../../crawlers/select.ts";
import { strictPath, UrlsetWriter, writeIndex } from "../../sitemap/writer.ts";
import type { Row } from "../../url-list/row.ts";
import { knownBytes, type RobotsSource } from "../robots-source.ts";
import { SiteRules } from "../site-rules.ts";
import { SkipLog, type Skipped } from "../skips.ts";
import { LastmodReader } from "./lastmod.ts";
import type { BlockedUrl } from "./result.ts";

export interface BuildOptions {
  /** Where the files will be served. By default, the root of the URLs' origin. */
  base?: URL;
  /** URLs that it blocks for Googlebot are left out. */
  robots?: RobotsSource;
  gzip?: boolean;
  dates?: DateOrder;
}

export interface BuildReport extends Skipped {
  /** The last is always sitemap.xml, the one to submit. */
  files: string[];
  sitemapUrl: string;
  urls: number;
  duplicates: number;
  /** The first of `blockedCount`. */
  blocked: BlockedUrl[];
  blockedCount: number;
  notices: string[];
}

export type Save = (name: string, bytes: Uint8Array) => Promise<void> | void;

export const ENTRY_FILE = "sitemap.xml";
/** The schema's shortest loc. */
const SHORTEST_URL = 12;
/** Rows held back while waiting for a date that settles the order. */
const UNDECIDED_ROWS = 100_000;

/** Decides which rows become entries. */
class Selection {
  readonly skips = new SkipLog();
  readonly blocked: BlockedUrl[] = [];
  readonly counts = { urls: 0, duplicates: 0, blockedCount: 0 };
  origin: string | undefined;
  readonly #base: URL | undefined;
  readonly #rules: SiteRules | undefined;
  /** Exact, unlike the checker's fingerprints: a false match here would drop a page. */
  readonly #seen = new Set<string>();

  constructor({ base, robots }: BuildOptions) {
    this.#base = base;
    this.#rules = robots && new SiteRules({ ...robots, bytes: knownBytes(robots) });
  }

  /** The base's origin, unless the list shows that the files are served from another host than the pages. */
  meet(rows: readonly Row[]): void {
    if (this.origin) return;
    const origins = rows.flatMap(({ target }) => (target ? [target.origin ?? this.#base?.origin] : []));
    this.origin = origins.includes(this.#base?.origin) && this.#base ? this.#base.origin : origins.find(Boolean);
    const covered = this.#rules?.source.origin;
    if (covered && this.origin && covered !== this.origin) {
      throw new CanicrawlError(
        "invalid-input",
        `The URLs are on ${this.origin}, which the robots.txt of ${covered} does not cover.`,
      );
    }
  }

  /** The URL to list for a row, or null. */
  take(row: Row): string | null {
    if (!row.target) return this.#skip(row, row.why);
    const origin = row.target.origin ?? this.origin;
    if (!origin)
      throw new CanicrawlError(
        "invalid-input",
        `Row ${row.row}: ${quote(row.text)} is a path with no site. Give --base.`,
      );
    if (origin !== this.origin && !this.#base) {
      throw new CanicrawlError(
        "invalid-input",
        `Row ${row.row} is on ${origin}, not ${this.origin}. A sitemap lists one site: choose it with --base.`,
      );
    }
    if (origin !== this.origin) return this.#skip(row, `it is not on ${this.origin}`);
    const path = strictPath(row.target.path);
    const url = origin + path;
    if (url.length > SITEMAP_LIMITS.locLength || url.length < SHORTEST_URL) {
      return this.#skip(
        row,
        `a sitemap takes URLs of ${SHORTEST_URL} to ${figure(SITEMAP_LIMITS.locLength)} characters`,
      );
    }
    if (this.#seen.has(path)) {
      this.counts.duplicates++;
      return null;
    }
    if (this.#seen.add(detached(path)).size > SITEMAP_LIMITS.totalUrls) {
      throw new CanicrawlError("too-large", `The list is past the limit of ${figure(SITEMAP_LIMITS.totalUrls)} URLs.`);
    }
    const block = [row.target.path, path]
      .map((each) => this.#rules?.check(GOOGLEBOT, each))
      .find((verdict) => verdict?.allowed === false);
    if (block && ++this.counts.blockedCount <= LIST_LIMITS.listedSkips)
      this.blocked.push({ url: detached(url), line: block.line, rule: block.rule });
    if (block) return null;
    this.counts.urls++;
    return url;
  }

  #skip(row: Row, why: string): null {
    this.skips.add(row, why);
    return null;
  }
}

async function* withOrderSettled(batches: AsyncIterable<Row[]>, dates: LastmodReader): AsyncIterable<Row[]> {
  let held: Row[] = [];
  for await (const batch of batches) {
    dates.learn(batch);
    held = held.concat(batch);
    if (held.length < UNDECIDED_ROWS && dates.isUndecided(held)) continue;
    yield held;
    held = [];
  }
  yield held;
}

/** Hands each finished file to `save`, sitemap.xml last. The caller makes them visible only if this succeeds. */
export async function buildSitemap(
  batches: AsyncIterable<Row[]>,
  options: BuildOptions,
  save: Save,
): Promise<BuildReport> {
  const selection = new Selection(options);
  const dates = new LastmodReader(options.dates);
  const writer = new UrlsetWriter();
  const parts: string[] = [];
  const undated = new SkipLog();
  const savePart = async (xml: string): Promise<void> => {
    const name = `sitemap-${parts.length + 1}.xml${options.gzip ? ".gz" : ""}`;
    const bytes = new TextEncoder().encode(xml);
    parts.push(name);
    await save(name, options.gzip ? gzipSync(bytes, { mtime: 0 }) : bytes);
  };

  for await (const rows of withOrderSettled(batches, dates)) {
    selection.meet(rows);
    for (const row of rows) {
      const url = selection.take(row);
      if (!url || !row.target) continue;
      const lastmod = row.lastmod ? dates.read(row.lastmod, row.row) : null;
      if (row.lastmod && !lastmod) undated.add({ row: row.row, text: row.lastmod }, "not a date");
      const finished = writer.add(url, lastmod);
      if (finished) await savePart(finished);
    }
  }
  if (selection.counts.urls === 0)
    throw new CanicrawlError("invalid-input", "No URL is left to list: every row was blocked or skipped.");

  const folder = (options.base ?? new URL(selection.origin ?? "")).href
    .replace(/[?#].*|\/sitemap\.xml$/, "")
    .replace(/\/?$/, "/");
  const isSingle = parts.length === 0 && !options.gzip;
  if (!isSingle) await savePart(writer.finish());
  await save(
    ENTRY_FILE,
    new TextEncoder().encode(isSingle ? writer.finish() : writeIndex(parts.map((name) => folder + name))),
  );

  const {
    skipped: [firstUndated],
    skippedCount,
  } = undated.summary();
  const notices = firstUndated
    ? [
        `${count(skippedCount, "URL")} got no lastmod, as the date cannot be read. The first is row ${firstUndated.row}: ${quote(firstUndated.text)}.`,
      ]
    : [];
  return {
    files: [...parts, ENTRY_FILE],
    sitemapUrl: folder + ENTRY_FILE,
    ...selection.counts,
    blocked: selection.blocked,
    ...selection.skips.summary(),
    notices,
  };
}
