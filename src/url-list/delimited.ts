import Papa from "papaparse";
import { groupBy } from "../core/collections.ts";
import { readDate } from "../core/dates.ts";
import { lineBlocks } from "../core/decode.ts";
import { CanicrawlError } from "../core/errors.ts";
import { LIST_LIMITS } from "../core/limits.ts";
import type { Chunks } from "../core/streams.ts";
import { isUrlCell } from "./row.ts";
import type { Cells, Table } from "./table.ts";

/** In the order that settles a tie. */
const DELIMITERS = ["\t", ";", ","];

function parse(text: string, delimiter: string, { more }: { more: boolean }): Papa.ParseResult<string[]> {
  return new Papa.Parser({ delimiter, newline: "\n" }).parse(text, 0, more);
}

interface Split {
  delimiter: string;
  /** Rows that fit, the header among them. */
  score: number;
  rows: string[][];
  hasHeader: boolean;
}

function trySplit(sample: string, delimiter: string): Split | null {
  const all = parse(requoted(`${sample}\n`, delimiter), delimiter, { more: false }).data.map((cells) =>
    cells.map((cell) => cell.trim()),
  );
  const withUrls = all.filter((cells) => cells.some(isUrlCell));
  const widths = [...groupBy(withUrls, (cells) => cells.length)].sort(([, a], [, b]) => b.length - a.length);
  const above = all.slice(0, all.indexOf(withUrls.at(-1) ?? []));
  const fits = (width: number): boolean =>
    above.some((cells) => cells.length >= width && !cells.some(isUrlCell) && cells.some(Boolean));
  const [width, rows] = widths.find(([each]) => each > 1 && fits(each)) ?? widths[0] ?? [0, []];
  const hasHeader = width > 1 && fits(width);
  if (width < 2 || rows.length * (hasHeader && rows.length > 0 ? 3 : 1.25) <= withUrls.length) return null;
  return { delimiter, score: rows.length + (hasHeader ? withUrls.length : 0), rows, hasHeader };
}

/** Whether a cell after a URL could not be the rest of that URL. */
function standsAlone(cell: string): boolean {
  return cell === "" || /\s|%$|^\/|^https?:\/\//.test(cell) || readDate(cell) !== null;
}

/**
 * The delimiter of a table, or null for a plain list. A URL may hold commas and semicolons, so with no header a line
 * is split only where something shows it to be a table.
 */
export function findDelimiter(sample: string, { columnGiven }: { columnGiven: boolean }): string | null {
  const declared = /^"?sep=(.)"?\n/i.exec(sample)?.[1];
  if (declared) return declared;
  const splits = DELIMITERS.flatMap((delimiter) => trySplit(sample, delimiter) ?? []);
  const [best] = splits.sort((a, b) => b.score - a.score);
  if (!best) return null;
  const { delimiter, rows, hasHeader } = best;
  const startsWithUrl = rows.every(([first = ""]) => isUrlCell(first));
  if (hasHeader || columnGiven || delimiter === "\t" || !startsWithUrl || /^"/m.test(sample)) return delimiter;
  if (rows.every(([, ...rest]) => rest.some(standsAlone))) return delimiter;
  if (rows.length < 2 || !rows.every(([, second = ""]) => /^[\d.,]+$/.test(second))) return null;
  throw new CanicrawlError(
    "invalid-input",
    `it has no header, so what follows "${delimiter}" could be a number or part of the URL. Give --column 1 to split there, or --column line not to`,
  );
}

/** Some tools write a title such as `"Big" sale` with no quotes around it. Spreadsheets take that as one cell. */
function requoted(text: string, delimiter: string): string {
  const mark = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const cell = new RegExp(`"(?:[^"]|"")*"(?= *(?:${mark}|\n))|[^${mark}\n]+`, "g");
  const isStray = (found: string): boolean =>
    found.startsWith('"') && !/^"(?:[^"]|"")*"$/.test(found) && found.includes('"', 1);
  return text.replace(cell, (found) => (isStray(found) ? `"${found.replaceAll('"', '""')}"` : found));
}

async function* records(chunks: Chunks, delimiter: string): AsyncIterable<Cells[]> {
  let row = 0;
  let rest = "";
  const badQuote = (at: number): CanicrawlError =>
    new CanicrawlError("invalid-input", `row ${at} has a quote mark that is not closed`);
  for await (const block of lineBlocks(chunks)) {
    let text = rest + block;
    let parsed = parse(text, delimiter, { more: true });
    if (parsed.errors.length > 0) {
      text = requoted(text, delimiter);
      parsed = parse(text, delimiter, { more: true });
    }
    const { data, meta, errors } = parsed;
    // After a stray quote the parser runs on through other rows, which would vanish into one cell.
    if (errors[0]) throw badQuote(row + (errors[0].row ?? 0) + 1);
    const batch: Cells[] = [];
    for (const raw of data) {
      row++;

      const cells = raw.slice(0, LIST_LIMITS.columns).map((cell) => cell.trim());
      if (cells.some(Boolean) && !(row === 1 && /^sep=/i.test(cells[0] ?? ""))) batch.push({ row, cells });
    }
    yield batch;
    rest = text.slice(meta.cursor);
    if (rest.length > LIST_LIMITS.rowChars) break;
  }
  if (rest) throw badQuote(row + 1);
}

export function delimitedTable(chunks: Chunks, delimiter: string, name?: string): Table {
  return { name, batches: records(chunks, delimiter), delimited: true };
}
