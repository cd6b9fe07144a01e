import { mapBatches } from "../../core/streams.ts";
import { list } from "../../core/text.ts";
import { GOOGLEBOT, nearMisses } from "../../crawlers/select.ts";
import { type Flip, ListDiffer } from "../../jobs/diff-list.ts";
import { withoutSkips } from "../../jobs/skips.ts";
import { NOT_PROVED } from "../../proof/budget.ts";
import { chosenCast } from "../../proof/cast.ts";
import { type Diff, diffCompiled } from "../../proof/diff.ts";
import { type Block, section } from "../../report/blocks.ts";
import {
  CHANGE_CSV,
  diffAnnotations,
  diffBlocks,
  FLIP_CSV,
  flipAnnotations,
  flipBlocks,
  SHOWN_FLIPS,
} from "../../report/diff.ts";
import type { UrlList } from "../../url-list/row.ts";
import { type ExitCode, exitWithCoverage, failWith } from "../exit.ts";
import { type GateFormat, printFormatted } from "../formats.ts";
import { inBatches, printStreamedJson } from "../json.ts";
import { listNotices, notice, printCsv } from "../output.ts";
import { type ListFlags, type NetworkFlags, repositoryPath, Session } from "../session.ts";

interface Flags extends NetworkFlags, ListFlags {
  crawler?: string[];
  format: GateFormat | "csv";
}

async function printFlips(
  differ: ListDiffer,
  { info, batches }: UrlList,
  format: Flags["format"],
  diff: Diff,
  blocks: Block[],
  file: string | null,
): Promise<void> {
  const outcomes = mapBatches(batches, (batch) => differ.judge(batch));
  if (format === "csv") {
    await printCsv(FLIP_CSV, outcomes);
    return listNotices(info, differ.summary());
  }
  const flips = mapBatches(outcomes, withoutSkips<Flip>);
  if (format === "json") return printStreamedJson("flips", flips, () => ({ ...diff, ...differ.summary(), list: info }));
  const first: Flip[] = [];
  for await (const batch of flips) first.push(...batch.slice(0, SHOWN_FLIPS - first.length));
  await printFormatted(format, {
    json: diff,
    blocks: [...flipBlocks(first, differ.summary(), info), ...section("Over all URLs, listed or not", blocks)],
    annotations: [...flipAnnotations(file, first), ...diffAnnotations(file, diff)],
  });
}

export async function run(beforePath: string, afterPath: string, flags: Flags): Promise<ExitCode> {
  const session = new Session(flags, [beforePath, afterPath]);
  const [before, after] = await Promise.all([session.knownRules(beforePath), session.knownRules(afterPath)]);
  const named = chosenCast(flags.crawler, before.robots.file, after.robots.file);
  for (const message of nearMisses(flags.crawler)) notice(message);

  const diff = diffCompiled(before.robots, after.robots, named);
  const blocks = diffBlocks(
    diff,
    named &&
      list(
        named.map(({ name }) => name),
        3,
      ),
  );
  const file = repositoryPath(afterPath);
  let originUnclear = false;
  if (flags.urls !== undefined) {
    const urls = await session.list(flags.urls, flags, flags.origin ?? before.source.origin ?? after.source.origin);
    const differ = new ListDiffer(before, after, named ?? [GOOGLEBOT], flags.origin);
    await printFlips(differ, urls, flags.format, diff, blocks, file);
    const summary = differ.summary();
    if (summary.judged === 0) return failWith(`No URL was judged: ${summary.skipped[0]?.why}.`);
    originUnclear = summary.originUnclear;
  } else if (flags.format === "csv") await printCsv(CHANGE_CSV, inBatches(diff.changes));
  else await printFormatted(flags.format, { json: diff, blocks, annotations: diffAnnotations(file, diff) });
  return diff.equivalent === null ? failWith(NOT_PROVED) : exitWithCoverage(!diff.equivalent, originUnclear);
}
