// Headers are translated and columns move, so the URLs are found by their content.

import { ensure } from "../core/collections.ts";
import { CanicrawlError } from "../core/errors.ts";
import { toTypedTarget } from "../core/site.ts";
import { list, quote } from "../core/text.ts";
import { isUrlCell, type ListOptions } from "./row.ts";

interface Sample {
  row: number;
  cells: string[];
}

export interface Columns {
  header: string[] | undefined;
  firstRow: number;
  /** The URL column's header, or its number. */
  name: string;
  /** Places from 0; -1 where there is no such column. */
  url: number;
  value: number;
  date: number;
}

/** Headers under which tools put the site's own pages. */
const OWN_PAGES =
  /^(?:urls?|loc|address|adresse|direcci[oó]n|indirizzo|endere[cç]o|アドレス|(?:top |landing )?pages?|(?:target|current|page) url)$/;
const VALUES = [
  /^(?:url )?(?:clicks|klicks|clics?|cliques|klikken|kliknięcia|klick|klikk?|tıklamalar|клики|クリック数|点击次数|點擊次數|클릭수)$/,
  /^(?:(?:current|organic|total|estimated) )*(?:traffic|trafic|tráfico|traffico|tráfego)$/,
  /^(?:sessions|visits|(?:page ?)?views)$/,
];
/** Not "Last crawled", and not a bare "Date": neither says when the page changed. */
const DATES =
  /^(?:last ?mod(?:ified|ification)?(?: date)?|(?:date |post )?modified(?: date| at| on)?|(?:last )?updated?(?: at| on)?|(?:zuletzt )?geändert|letzte änderung|dernière modification|última modificación|ultima modifica|最終更新日)$/;

function plain(header: string): string {
  return header
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();
}

export function urlCellCount(sample: readonly Sample[]): number {
  return sample.filter(({ cells }) => cells.some(isUrlCell)).length;
}

function filled({ cells }: Sample): number {
  return cells.filter(Boolean).length;
}

/** The header is the fullest row above the first URL that has no number in it: a title has fewer cells. */
function findHeader(above: Sample[]): Sample | undefined {
  const worded = above.filter(({ cells }) => !cells.some((cell) => /^[\d.,%]+$/.test(cell) || cell.includes("://")));
  return worded.reduce<Sample | undefined>(
    (best, row) => (best && filled(best) >= filled(row) ? best : row),
    undefined,
  );
}

function byName(column: string, header: string[] = []): number {
  const named = header.findIndex((name) => plain(name) === plain(column));
  if (named >= 0) return named;
  if (/^[1-9]\d*$/.test(column)) return Number(column) - 1;
  if (/^[a-z]$/i.test(column)) return column.toUpperCase().charCodeAt(0) - 65;
  const names =
    header.length > 0
      ? `Its columns are ${list(header.filter(Boolean).map(quote), 12)}`
      : "It has no header, so give a number";
  throw new CanicrawlError("invalid-input", `it has no column ${quote(column)}. ${names}`);
}

function byContent(data: Sample[], header: string[] | undefined, site: string | null | undefined): number {
  const urlsIn = new Map<number, string[]>();
  for (const { cells } of data) {
    for (const [at, cell] of cells.entries()) if (isUrlCell(cell)) ensure(urlsIn, at, () => []).push(cell);
  }
  const most = Math.max(...[...urlsIn.values()].map((urls) => urls.length));
  const isKnown = (at: number): boolean => OWN_PAGES.test(plain(header?.[at] ?? ""));
  const isOnSite = (at: number): boolean => {
    const urls = urlsIn.get(at) ?? [];
    return urls.filter((url) => (toTypedTarget(url)?.origin ?? site) === site).length * 2 > urls.length;
  };
  // A stray URL among titles or queries does not make a column of URLs.
  let candidates = [...urlsIn].filter(([at, urls]) => urls.length * 2 > most || isKnown(at)).map(([at]) => at);
  for (const narrow of site ? [isOnSite, isKnown] : [isKnown]) {
    if (candidates.some(narrow)) candidates = candidates.filter(narrow);
  }
  const [only, ...others] = candidates.sort((a, b) => a - b);
  if (only !== undefined && others.length === 0) return only;
  const names = list(
    candidates.map((at) => (header?.[at] ? quote(header[at]) : `column ${at + 1}`)),
    12,
  );
  throw new CanicrawlError("invalid-input", `several columns hold URLs: ${names}. Choose one with --column`);
}

export function chooseColumns(sample: Sample[], { column, site }: ListOptions): Columns {
  // A title row may quote the site's URL, but it is narrower than the table.
  const width = Math.max(...sample.filter(({ cells }) => cells.some(isUrlCell)).map(filled));
  const headed = sample.findIndex(
    (row, at) => at < 10 && filled(row) >= Math.max(width, 2) && findHeader([row]) && !row.cells.some(isUrlCell),
  );
  const firstUrl = sample.findIndex(({ cells }) => cells.some(isUrlCell));
  const isUnderTitle = headed > firstUrl && sample.slice(0, headed).every((row) => filled(row) < width);
  const heading = isUnderTitle ? sample[headed] : findHeader(sample.slice(0, firstUrl));
  const header = heading?.cells;
  const firstRow = (heading?.row ?? 0) + 1;
  const data = sample.filter(({ row }) => row >= firstRow);
  const url = column === undefined ? byContent(data, header, site) : byName(column, header);
  const names = header?.map(plain) ?? [];
  const value = VALUES.map((pattern) => names.findIndex((name) => pattern.test(name))).find((at) => at >= 0) ?? -1;
  const date = names.findIndex((name) => DATES.test(name));
  return { header, firstRow, name: header?.[url] || `column ${url + 1}`, url, value, date };
}
