import { DAY_MS } from "../core/dates.ts";
import { CanicrawlError } from "../core/errors.ts";
import { list, quote } from "../core/text.ts";
import { type Columns, chooseColumns, urlCellCount } from "./columns.ts";
import { type ListInfo, type ListOptions, type Row, skippedRow, toRow, type UrlList } from "./row.ts";

/** A row with something in it. Cells are trimmed. */
export interface Cells {
  row: number;
  cells: string[];
}

export interface Table {
  name?: string;
  batches: AsyncIterable<Cells[]>;
  /** Its cells are split at a delimiter, so a row can have too many. */
  delimited?: boolean;
  /** Spreadsheets count dates in days, and a CSV saved from one may too. This is the time of day 0. */
  dayZero?: number;
}

const SAMPLE_ROWS = 200;
/** Search Console exports no more rows than this. */
const EXPORT_ROWS = 1000;
const DAY_ZERO = Date.UTC(1899, 11, 30);

async function sampled(table: Table): Promise<{ table: Table; sample: Cells[]; all: AsyncIterable<Cells[]> }> {
  const iterator = table.batches[Symbol.asyncIterator]();
  let sample: Cells[] = [];
  while (sample.length < SAMPLE_ROWS) {
    const next = await iterator.next();
    if (next.done) break;
    sample = sample.concat(next.value);
  }
  async function* all(): AsyncIterable<Cells[]> {
    yield sample;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { table, sample: sample.slice(0, EXPORT_ROWS), all: all() };
}

/** 1234, 1,234, 1.234, 1 234, 12,5 and 1.2K all occur. Three digits after a mark are thousands. */
function readAmount(written: string): number | undefined {
  if (/^\d+$/.test(written)) return Number(written);
  const [, digits = "", unit] = /^(.*?) ?([km])?$/is.exec(written.normalize("NFKC")) ?? [];
  const amount = readNumber(digits);
  return amount && unit ? amount * (unit.toLowerCase() === "k" ? 1e3 : 1e6) : amount;
}

function readNumber(text: string): number | undefined {
  const isGrouped = /^[1-9]\d{0,2}([.,\s'’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/.exec(text);
  const plain = (isGrouped?.[1] ? text.replaceAll(isGrouped[1], "") : text).replace(",", ".");
  return /^\d+(?:\.\d+)?(?:e[+-]?\d\d?)?$/i.test(plain) ? Number(plain) : undefined;
}

function toRows(batch: Cells[], columns: Columns, { delimited, dayZero = DAY_ZERO }: Table): Row[] {
  const rows: Row[] = [];
  for (const { row, cells } of batch) {
    const text = cells[columns.url] ?? "";
    if (row < columns.firstRow || (text !== "" && text === columns.header?.[columns.url])) continue;
    if (delimited && columns.header && cells.findLastIndex(Boolean) >= columns.header.length) {
      rows.push(
        skippedRow(row, text, "it has more cells than the header, so its URL may be cut; put the URL in quotes"),
      );
      continue;
    }
    const read = toRow(row, text);
    if (read.target) {
      const amount = cells[columns.value];
      const date = cells[columns.date];
      if (amount) read.value = !delimited && /^\d+\.\d+$/.test(amount) ? Number(amount) : readAmount(amount);
      const isSerial = /^[2-7]\d{4}(?:\.\d+)?$/.test(date ?? "");
      if (date)
        read.lastmod = isSerial
          ? new Date(dayZero + Math.floor(Number(date)) * DAY_MS).toISOString().slice(0, 10)
          : date;
    }
    rows.push(read);
  }
  return rows;
}

/** Reads the table with the most URLs, or the one named. */
export async function tableList(format: ListInfo["format"], tables: Table[], options: ListOptions): Promise<UrlList> {
  const wanted = options.sheet?.toLowerCase();
  const named = tables.filter(({ name }) => !wanted || !name || name.toLowerCase() === wanted);
  if (wanted && named.length === 0) {
    throw new CanicrawlError(
      "invalid-input",
      `it has no sheet ${quote(options.sheet ?? "")}, only ${list(
        tables.map(({ name }) => quote(name ?? "")),
        12,
      )}`,
    );
  }
  const candidates = [];
  for (const table of named) {
    const candidate = await sampled(table);
    const urls = urlCellCount(candidate.sample);
    // Search Console's Filters sheet can hold a URL too, but only among other things.
    if (urls > 0) candidates.push({ ...candidate, score: urls + urls / (candidate.sample.length + 1) });
  }
  const [best, ...others] = candidates.sort((a, b) => b.score - a.score);
  if (!best) throw new CanicrawlError("invalid-input", "no column in it holds URLs");

  const { table, sample, all } = best;
  const columns = chooseColumns(sample, options);
  const notices = others.map(
    (other) => `${quote(other.table.name ?? "")} also holds URLs and was not read. Choose it with --sheet.`,
  );
  const info = {
    format,
    sheet: table.name,
    column: columns.name,
    valueColumn: columns.header?.[columns.value],
    dateColumn: columns.header?.[columns.date],
    notices,
  };
  async function* batches(): AsyncIterable<Row[]> {
    let count = 0;
    for await (const batch of all) {
      const rows = toRows(batch, columns, table);
      count += rows.length;
      yield rows;
    }
    if (count === EXPORT_ROWS)
      notices.push("The list has exactly 1,000 rows, where Search Console cuts its exports. The site may have more.");
  }
  return { info, batches: batches() };
}
