// Headers are translated and columns move, so the URLs are found by their content.

import { ensure } from "../core/collections.ts";
import { type Choice, ChoiceNeeded, type Choosable } from "../core/errors.ts";
import { toTypedTarget } from "../core/site.ts";
import { list, quote } from "../core/text.ts";
import { CRAWL_HEADERS, type CrawlColumns } from "./crawl-columns.ts";
import { findHeader, type Header, plainLabel, URL_HEADERS } from "./header.ts";
import { type Cells, isUrlCell, type ListOptions, PREVIEW_ROWS } from "./row.ts";

export interface Columns {
  header: Header;
  /** Zero-based column indexes; -1 where there is no such column. */
  url: number;
  to: number;
  value: number;
  date: number;
  /** Null if the table has no crawl data, such as a status, for the chosen URL column. */
  crawl: CrawlColumns | null;
}

/** Headers of a link's destination. In an export of links, the status belongs to that URL. */
const LINK_TARGET_HEADERS = /^(?:destination|to|target(?: url)?|ziel|destino|destinazione)$/;
/** Other URL columns that a row's crawl data also applies to. */
const SAME_PAGE = /^(?:url encoded address|final url)$/;
const OLD_URLS = /\b(?:old|from|source|original|legacy|alte?|von|ancienne|antigua)\b/;
const NEW_URLS = /\b(?:new|to|target|destination|neue?|nach|ziel|nouvelle|nueva)\b/;
const VALUES = [
  /^(?:url )?(?:clicks|klicks|clics?|cliques|klikken|kliknięcia|klick|klikk?|tıklamalar|клики|クリック数|点击次数|點擊次數|클릭수)$/,
  /^(?:(?:current|organic|total|estimated) )*(?:traffic|trafic|tráfico|traffico|tráfego)$/,
  /^(?:sessions|visits|(?:page ?)?views)$/,
];
/** Not "Last crawled", and not a bare "Date": neither says when the page changed. */
const DATES =
  /^(?:last ?mod(?:ified|ification)?(?: date)?|(?:date |post )?modified(?: date| at| on)?|(?:last )?updated?(?: at| on)?|(?:zuletzt )?geändert|letzte änderung|dernière modification|última modificación|ultima modifica|最終更新日)$/;

function indexOf({ labels }: Header, pattern: RegExp): number {
  return labels.findIndex((column) => column.some((label) => pattern.test(plainLabel(label))));
}

function hasHeader({ labels }: Header, place: number, pattern: RegExp): boolean {
  return labels[place]?.some((label) => pattern.test(plainLabel(label))) ?? false;
}

/** A column's header, or its number. */
export function columnName({ labels }: Header, place: number): string {
  return labels[place]?.[0] ?? `column ${place + 1}`;
}

function byLabel({ labels }: Header, name: string): number {
  return labels.findIndex((column) => column.some((label) => plainLabel(label) === plainLabel(name)));
}

function question(
  cause: string,
  places: number[],
  header: Header,
  urlsIn: Map<number, string[]>,
  option: Choosable = "column",
): ChoiceNeeded {
  const choices = places.map((place): Choice => {
    const name = header.labels[place]?.[0];
    return {
      value: name && byLabel(header, name) === place ? name : String(place + 1),
      label: name ? quote(name) : columnName(header, place),
      preview: urlsIn.get(place)?.slice(0, PREVIEW_ROWS) ?? [],
    };
  });
  const labels = choices.map(({ label }) => label);
  return new ChoiceNeeded(`${cause} ${list(labels, 12)}`, option, choices);
}

function byName(column: string, header: Header, urlsIn: Map<number, string[]>, option?: Choosable): number {
  const named = byLabel(header, column);
  if (named >= 0) return named;
  if (/^[1-9]\d*$/.test(column)) return Number(column) - 1;
  if (/^[a-z]$/i.test(column)) return column.toUpperCase().charCodeAt(0) - 65;
  throw question(`it has no column ${quote(column)}. There are URLs in`, [...urlsIn.keys()], header, urlsIn, option);
}

function byContent(header: Header, urlsIn: Map<number, string[]>, site: string | null | undefined): number {
  const most = Math.max(...[...urlsIn.values()].map((urls) => urls.length));
  const isKnown = (place: number): boolean => hasHeader(header, place, URL_HEADERS);
  const isOnSite = (place: number): boolean => {
    const urls = urlsIn.get(place) ?? [];
    return urls.filter((url) => (toTypedTarget(url)?.origin ?? site) === site).length * 2 > urls.length;
  };
  // A stray URL among titles or queries does not make a column of URLs.
  let candidates = [...urlsIn].flatMap(([place, urls]) => (urls.length * 2 > most || isKnown(place) ? [place] : []));
  for (const narrow of site ? [isOnSite, isKnown] : [isKnown]) {
    if (candidates.some(narrow)) candidates = candidates.filter(narrow);
  }
  const [only, ...others] = candidates;
  if (only !== undefined && others.length === 0) return only;
  throw question("several columns hold URLs:", candidates, header, urlsIn);
}

/** The old URLs and the new. Of two columns the first is the old, unless their headers say otherwise. */
function mapColumns(
  header: Header,
  urlsIn: Map<number, string[]>,
  from: string | undefined,
  to: string | undefined,
): [number, number] {
  const most = Math.max(...[...urlsIn.values()].map((urls) => urls.length));
  const places = [...urlsIn].flatMap(([place, urls]) =>
    urls.length * 10 > most || hasHeader(header, place, NEW_URLS) ? place : [],
  );
  const chosen = to === undefined ? undefined : byName(to, header, urlsIn, "to");
  const pick = (among: number[], pattern: RegExp, option: Choosable, isPlain: boolean): number => {
    const [headed, other] = among.filter((place) => hasHeader(header, place, pattern));
    if (headed !== undefined && other === undefined) return headed;
    if (isPlain) return among[0] ?? -1;
    throw question(
      `several columns could hold the ${option === "to" ? "new" : "old"} URLs:`,
      among,
      header,
      urlsIn,
      option,
    );
  };
  const rest = places.filter((place) => place !== chosen);
  const old =
    from === undefined ? pick(rest, OLD_URLS, "from", places.length <= 2) : byName(from, header, urlsIn, "from");
  const others = places.filter((place) => place !== old);
  return [old, chosen ?? pick(others, NEW_URLS, "to", others.length <= 1)];
}

/** Finds the crawl data columns, unless they describe another URL in the row than the chosen one. */
function crawlColumns(header: Header, url: number, withUrls: number[]): CrawlColumns | null {
  const headed = (pattern: RegExp): number | undefined => withUrls.find((place) => hasHeader(header, place, pattern));
  const subject = headed(URL_HEADERS) ?? headed(LINK_TARGET_HEADERS) ?? withUrls[0];
  if (url !== subject && !hasHeader(header, url, SAME_PAGE)) return null;
  const { code, status, type, indexable, reason, redirects } = CRAWL_HEADERS;
  const hasVerdict = indexOf(header, indexable) >= 0;
  const columns = {
    code: indexOf(header, code),
    status: indexOf(header, code) < 0 ? indexOf(header, status) : -1,
    type: indexOf(header, type),
    indexable: indexOf(header, indexable),
    reason: hasVerdict ? indexOf(header, reason) : -1,
    redirects: hasVerdict && url === subject ? indexOf(header, redirects) : -1,
    // Only in canicrawl's own CSV: elsewhere a "state" column may mean something else, such as a region.
    state: url === subject && hasVerdict && indexOf(header, redirects) >= 0 ? indexOf(header, CRAWL_HEADERS.state) : -1,
  };
  return Object.values(columns).some((place) => place >= 0) ? columns : null;
}

export function chooseColumns(sample: readonly Cells[], { column, site, map }: ListOptions): Columns {
  const header = findHeader(sample);
  const found = new Map<number, string[]>();
  for (const { cells } of sample.filter(({ row }) => row > header.lastRow)) {
    for (const [place, cell] of cells.entries()) if (isUrlCell(cell)) ensure(found, place, () => []).push(cell);
  }
  const urlsIn = new Map([...found].sort(([a], [b]) => a - b));
  const [url, to] = map
    ? mapColumns(header, urlsIn, column, map.to)
    : [column === undefined ? byContent(header, urlsIn, site) : byName(column, header, urlsIn), -1];
  return {
    header,
    url,
    to,
    value: VALUES.map((pattern) => indexOf(header, pattern)).find((place) => place >= 0) ?? -1,
    date: indexOf(header, DATES),
    crawl: crawlColumns(header, url, [...urlsIn.keys()]),
  };
}
