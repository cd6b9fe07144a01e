// Writes the HTML report of --out, without destroying a file that is worth more.

import { readFileSync } from "node:fs";
import { CanicrawlError } from "../core/errors.ts";
import { readUpTo } from "../core/streams.ts";
import { troubleIn } from "../report/html.ts";
import { hasContent, inputFile } from "./files.ts";
import { notice } from "./output.ts";
import { assertWritable, destinationOf, saveFile } from "./save.ts";

const HTML_START = "<!doctype html>";

function replacesFile(path: string): boolean {
  return typeof destinationOf(path) === "string" && hasContent(path);
}

/** In other commands --out writes a robots.txt or a sitemap, so it may be given such a file here by mistake. */
export async function assertReportFile(path: string): Promise<void> {
  assertWritable(path);
  const format = /\.(csv|json)$/i.exec(path)?.[1]?.toLowerCase();
  if (format)
    throw new CanicrawlError(
      "invalid-input",
      `--out writes the HTML report. Use --format ${format} > ${path} instead.`,
    );
  if (!replacesFile(path) || /\.html?$/i.test(path)) return;
  const { bytes } = await readUpTo(inputFile(path).open(), HTML_START.length);
  if (!Buffer.from(bytes).toString().startsWith(HTML_START))
    throw new CanicrawlError(
      "invalid-input",
      `--out writes the HTML report, and ${path} is not an HTML file. Give another name.`,
    );
}

function troubleAt(path: string): number {
  return replacesFile(path) ? troubleIn(readFileSync(path, "utf8")) : Infinity;
}

export async function saveReport(path: string, html: string): Promise<void> {
  const [previous, earlier] = [path.replace(/(?:\.html?)?$/i, ".previous$&"), troubleAt(path)];
  if (troubleIn(html) > earlier && earlier <= troubleAt(previous)) {
    await saveFile(previous, readFileSync(path));
    notice(`This run was cut short or met failing pages, so the earlier report is kept as ${previous}.`);
  }
  await saveFile(path, html);
}
