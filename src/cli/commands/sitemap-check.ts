import { reaches } from "../../core/finding.ts";
import { SITEMAP_LIMITS } from "../../core/limits.ts";
import { typedUrl } from "../../core/site.ts";
import { peek } from "../../core/streams.ts";
import { checkSitemapFile, checkSitemapUrl } from "../../jobs/sitemap/check.ts";
import { tallyText } from "../../report/findings.ts";
import { BLOCKED_CSV, sitemapBlocks } from "../../report/sitemap.ts";
import { type ExitCode, exitWithCoverage } from "../exit.ts";
import { fileChunks, isFile, nameOf } from "../files.ts";
import { printFormatted } from "../formats.ts";
import { inBatches } from "../json.ts";
import { notice, printCsv, progress } from "../output.ts";
import { type NetworkFlags, oneCrawler, Session } from "../session.ts";

interface Flags extends NetworkFlags {
  robots?: string;
  crawler: string;
  pages?: boolean;
  maxPages?: number;
  format: "text" | "json" | "csv";
}

export async function run(source: string, flags: Flags): Promise<ExitCode> {
  const session = new Session(flags, [source, flags.robots]);
  // Opened here, so that a missing file is the user's mistake and not a finding.
  const file = isFile(source) ? (await peek(fileChunks(source), 1)).all : undefined;
  const options = {
    crawler: oneCrawler(flags.crawler),
    now: Date.now(),
    robots: await session.optionalRobots(flags.robots),
    origin: flags.origin,
    pages: flags.pages ? (flags.maxPages ?? SITEMAP_LIMITS.pages) : 0,
    progress,
  };
  const report = await (file
    ? checkSitemapFile(nameOf(source), file, session.fetcher, options)
    : checkSitemapUrl(typedUrl(source), session.fetcher, options));

  if (flags.format !== "csv") await printFormatted(flags.format, { json: report, blocks: sitemapBlocks(report) });
  else {
    await printCsv(BLOCKED_CSV, inBatches(report.blocked));
    if (report.findings.length > 0)
      notice(`The CSV lists blocked URLs only. The check found ${tallyText(report.findings)}.`);
  }
  // Leaving out a local index's sitemaps, or URLs that --robots does not cover, is what was asked for.
  const isCutShort = !file && !report.complete && !report.originUnclear;
  return exitWithCoverage(reaches(report.findings, "error") || isCutShort, report.originUnclear);
}
