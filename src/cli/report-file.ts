// Writes the HTML report of --out, without destroying a file that is worth more.

import { readFileSync } from "node:fs";
import { CanicrawlError } from "../core/errors.ts";
import { readUpTo } from "../core/streams.ts";
import { isReport, troubleIn } from "../report/html.ts";
import { inputFile } from "./files.ts";
import { notice } from "./output.ts";
import { assertWritable, previousPath, replacesFile, saveFile } from "./save.ts";

const HTML_START = "<!doctype html>";
const OWN_FILE = -1;

/** In other commands --out writes a robots.txt or a sitemap, so it may be given such a file here by mistake. */
export async function assertReportFile(path: string): Promise<void> {
  assertWritable(path);
  const format = /\.(csv|json)$/i.exec(path)?.[1]?.toLowerCase();
  if (format)
    throw new CanicrawlError(
      "invalid-input",
      `--out writes the HTML report. For ${format.toUpperCase()}, use --format ${format}, which prints it.`,
    );
  if (!replacesFile(path) || /\.html?$/i.test(path)) return;
  const { bytes } = await readUpTo(inputFile(path).open(), HTML_START.length);
  if (!Buffer.from(bytes).toString().startsWith(HTML_START))
    throw new CanicrawlError(
      "invalid-input",
      `--out writes the HTML report, and ${path} is not an HTML file. Give another name.`,
    );
}

/** A file that is no report is the user's own, and so worth more than any. */
function troubleAt(path: string): number {
  if (!replacesFile(path)) return Infinity;
  const html = readFileSync(path, "utf8");
  return isReport(html) ? troubleIn(html) : OWN_FILE;
}

export async function saveReport(path: string, html: string): Promise<void> {
  const earlier = troubleAt(path);
  if (troubleIn(html) > earlier) {
    const previous = previousPath(path);
    await saveFile(previous, readFileSync(path));
    const why =
      earlier === OWN_FILE
        ? `${path} was no report, so it`
        : "This run was cut short or met failing pages, so the earlier report";
    notice(`${why} is kept as ${previous}.`);
  }
  await saveFile(path, html);
}
