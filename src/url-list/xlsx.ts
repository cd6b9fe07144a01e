// Office Open XML workbooks (ECMA-376), as far as cell text goes. Sheets stream, and empty cells cost nothing.

import { decode } from "../core/decode.ts";
import { LIST_LIMITS } from "../core/limits.ts";
import { chunksOf } from "../core/streams.ts";
import { type XmlHandler, XmlReader, type XmlTag } from "../sitemap/xml.ts";
import type { Cells, Table } from "./table.ts";

export type Archive = Record<string, Uint8Array | undefined>;

export const WORKBOOK = "xl/workbook.xml";

/** Yields after each piece of the part has gone through the handler. */
async function* feed(part: Uint8Array | undefined, handler: Partial<XmlHandler>): AsyncIterable<void> {
  if (!part) return;
  const reader = new XmlReader({ open() {}, close() {}, ...handler });
  for await (const text of decode(chunksOf(part))) yield reader.write(text);
  reader.end();
}

async function read(part: Uint8Array | undefined, handler: Partial<XmlHandler>): Promise<void> {
  for await (const _ of feed(part, handler));
}

function attribute({ attributes }: XmlTag, local: string): string {
  return (attributes[local] ?? Object.values(attributes).find((each) => each.local === local))?.value ?? "";
}

async function sharedStrings(archive: Archive): Promise<string[]> {
  const strings: string[] = [];
  let current = "";
  let inPhonetic = false;
  await read(archive["xl/sharedStrings.xml"], {
    open({ local }) {
      if (local === "rPh") inPhonetic = true;
    },
    close({ local }, _, text) {
      if (local === "rPh") inPhonetic = false;
      else if (local === "t" && !inPhonetic) current += text;
      else if (local === "si") {
        strings.push(current);
        current = "";
      }
    },
  });
  return strings;
}

/** The place from 0 of a reference such as AB12. */
function columnOf(reference: string): number {
  return (
    [...(/^[A-Z]{1,3}/.exec(reference)?.[0] ?? "")].reduce(
      (place, letter) => place * 26 + letter.charCodeAt(0) - 64,
      0,
    ) - 1
  );
}

async function* sheetRows(part: Uint8Array | undefined, strings: string[]): AsyncIterable<Cells[]> {
  const batch: Cells[] = [];
  let current: Cells = { row: 0, cells: [] };
  let column = -1;
  let value = "";
  const handler: XmlHandler = {
    open(tag) {
      if (tag.local === "row") {
        current = { row: Number(attribute(tag, "r")) || current.row + 1, cells: [] };
        column = -1;
      } else if (tag.local === "c") {
        column = Math.max(columnOf(attribute(tag, "r")), column + 1);
        value = "";
      }
    },
    close(tag, _, text) {
      if (tag.local === "v" || tag.local === "t") value += text;
      else if (tag.local === "row" && current.cells.length > 0) batch.push(current);
      else if (tag.local === "c" && value && column < LIST_LIMITS.columns) {
        const cell = (attribute(tag, "t") === "s" ? (strings[Number(value)] ?? "") : value).trim();
        while (cell && current.cells.length <= column) current.cells.push(current.cells.length === column ? cell : "");
      }
    },
  };
  for await (const _ of feed(part, handler)) yield batch.splice(0);
}

export async function workbookTables(archive: Archive): Promise<Table[]> {
  const parts = new Map<string, string>();
  await read(archive["xl/_rels/workbook.xml.rels"], {
    open(tag) {
      const target = attribute(tag, "Target");
      parts.set(attribute(tag, "Id"), target.startsWith("/") ? target.slice(1) : `xl/${target}`);
    },
  });
  const sheets = new Map<string | undefined, string>();
  let dayZero: number | undefined;
  await read(archive[WORKBOOK], {
    open(tag) {
      if (tag.local === "sheet") sheets.set(parts.get(attribute(tag, "id")), attribute(tag, "name"));
      if (tag.local === "workbookPr" && /^(?:1|true)$/.test(attribute(tag, "date1904"))) dayZero = Date.UTC(1904, 0, 1);
    },
  });
  const strings = await sharedStrings(archive);
  return [...sheets].map(([part = "", name]) => ({ name, dayZero, batches: sheetRows(archive[part], strings) }));
}
