import { statSync } from "node:fs";
import { CanicrawlError } from "../../core/errors.ts";
import { PAGE_LIMITS } from "../../core/limits.ts";
import { mapBatches, readUpTo } from "../../core/streams.ts";
import { count, figure } from "../../core/text.ts";
import { checkHtml } from "../../jobs/page/html.ts";
import { checkRows } from "../../jobs/page/list.ts";
import type { PageResult } from "../../jobs/page/result.ts";
import { isSkip, type Skip, SkipLog, withoutSkips } from "../../jobs/skips.ts";
import { typedRows } from "../../jobs/test.ts";
import { listBlocks, skippedBlocks } from "../../report/list.ts";
import { PAGE_CSV, pageBlocks, pagesBlocks, SHOWN_PAGES } from "../../report/page.ts";
import type { Row } from "../../url-list/row.ts";
import { type ExitCode, exitFor, failWith } from "../exit.ts";
import { fileChunks, isFile, nameOf } from "../files.ts";
import { printStreamedJson } from "../json.ts";
import { listNotices, print, printCsv, progress } from "../output.ts";
import { type ListFlags, type NetworkFlags, oneCrawler, Session } from "../session.ts";

interface Flags extends NetworkFlags, ListFlags {
  crawler: string;
  robots?: string;
  url?: URL;
  format: "text" | "json" | "csv";
}

/** Up to this many typed pages are shown in full. */
const SHOWN_IN_FULL = 3;

/** Counts results as they pass, and keeps the few that the summary shows. */
class Seen {
  total = 0;
  ok = 0;
  unreachable: PageResult | undefined;
  readonly fine: PageResult[] = [];
  readonly problems: PageResult[] = [];

  add(result: PageResult): void {
    this.total++;
    if (result.reason === "ok") this.ok++;
    if (result.reason === "unreachable") this.unreachable ??= result;
    const kept = result.reason === "ok" ? this.fine : this.problems;
    if (kept.length < SHOWN_PAGES) kept.push(result);
  }
}

export async function run(args: string[], flags: Flags): Promise<ExitCode> {
  if (args.length === 0 && flags.urls === undefined)
    throw new CanicrawlError("invalid-input", "Give a URL or an HTML file, as in: canicrawl page example.com/pricing");
  // With --origin, /pricing is a path on that site, unless there is such a file.
  const isHtml = (arg: string): boolean =>
    isFile(arg) && !(flags.origin && arg.startsWith("/") && !statSync(arg, { throwIfNoEntry: false })?.isFile());
  const files = args.filter(isHtml);
  if (flags.url && files.length !== 1)
    throw new CanicrawlError("invalid-input", "--url is the address of one HTML file, so give exactly one.");
  const session = new Session(flags, [...args, flags.robots]);
  const options = {
    crawler: oneCrawler(flags.crawler),
    now: Date.now(),
    robots: await session.optionalRobots(flags.robots),
    origin: flags.origin,
  };

  const local: PageResult[] = [];
  for (const file of files) {
    const { bytes } = await readUpTo(fileChunks(file), PAGE_LIMITS.bytes);
    local.push(await checkHtml(bytes, { ...options, name: nameOf(file), url: flags.url }));
  }
  const list =
    flags.urls === undefined
      ? undefined
      : await session.list(flags.urls, flags, flags.origin ?? options.robots?.origin);
  const rows: Row[] = typedRows(args.filter((arg) => !isHtml(arg)));
  for await (const batch of list?.batches ?? []) {
    for (const row of batch) rows.push(row);
    if (rows.length > PAGE_LIMITS.urls)
      throw new CanicrawlError(
        "too-large",
        `The list is past the limit of ${figure(PAGE_LIMITS.urls)} rows for the page check.`,
      );
  }

  const seen = new Seen();
  const skips = new SkipLog();
  async function* outcomes(): AsyncIterable<(PageResult | Skip)[]> {
    for (const source of [local, checkRows(rows, session.fetcher, options, skips)]) {
      for await (const outcome of source) {
        if (!isSkip(outcome)) seen.add(outcome);
        yield [outcome];
        progress(`Checked ${figure(seen.total)} of ${count(rows.length + local.length, "page")}`);
      }
    }
  }

  if (flags.format === "csv") {
    await printCsv(PAGE_CSV, outcomes());
    if (list) listNotices(list.info, skips.summary());
  } else if (flags.format === "json") {
    const results = mapBatches(outcomes(), withoutSkips);
    await printStreamedJson("results", results, () => ({ ...skips.summary(), list: list?.info }));
  } else {
    for await (const _ of outcomes());
    const shown = [...seen.problems, ...seen.fine];
    const pages = !list && seen.total <= SHOWN_IN_FULL ? shown.flatMap(pageBlocks) : pagesBlocks(shown, seen);
    await print([...pages, ...listBlocks(list?.info), ...skippedBlocks(skips.summary())]);
  }
  if (seen.total === 0) return failWith(`No page was checked: ${skips.summary().skipped[0]?.why}.`);
  return seen.unreachable ? failWith(seen.unreachable.summary) : exitFor(seen.ok < seen.total);
}
