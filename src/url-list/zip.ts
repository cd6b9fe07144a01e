import { unzipSync } from "fflate";
import { CanicrawlError, hasCode } from "../core/errors.ts";
import { LIST_LIMITS } from "../core/limits.ts";
import { type Chunks, chunksOf, readUpTo, startsWith } from "../core/streams.ts";
import { byteSize } from "../core/text.ts";
import { delimitedTable, findDelimiter } from "./delimited.ts";
import type { ListOptions, UrlList } from "./row.ts";
import { sampleOf } from "./sample.ts";
import { type Table, tableList } from "./table.ts";
import { type Archive, WORKBOOK, workbookTables } from "./xlsx.ts";

const TEXT_FILE = /^(?!__MACOSX\/).*\.(?:csv|tsv|txt)$/i;
/** No text holds it, so lines stay whole. */
const NO_DELIMITER = "\u001f";

export function isZip(head: Uint8Array): boolean {
  return startsWith(head, 0x50, 0x4b, 3, 4);
}

function tooLarge(limit: number, state: string): CanicrawlError {
  return new CanicrawlError(
    "too-large",
    `it is past the limit of ${byteSize(limit)} ${state}. Save it as CSV, which has no limit`,
  );
}

function unzip(bytes: Uint8Array): Archive {
  let unpacked = 0;
  try {
    return unzipSync(bytes, {
      filter({ name, originalSize }) {
        const isWanted = TEXT_FILE.test(name) || /^xl\/.*\.(?:xml|rels)$/.test(name);
        if (isWanted) unpacked += originalSize;
        if (unpacked > LIST_LIMITS.unpackedArchiveBytes) throw tooLarge(LIST_LIMITS.unpackedArchiveBytes, "unpacked");
        return isWanted;
      },
    });
  } catch (error) {
    throw hasCode(error, "too-large")
      ? error
      : new CanicrawlError("invalid-input", "the zip data is damaged or cut short");
  }
}

/** An xlsx workbook, or a zip of CSV files as Search Console exports it. */
export async function zipList(chunks: Chunks, options: ListOptions): Promise<UrlList> {
  const { bytes, more } = await readUpTo(chunks, LIST_LIMITS.archiveBytes);
  if (more) throw tooLarge(LIST_LIMITS.archiveBytes, "for a zip or xlsx file");
  const archive = unzip(bytes);
  if (archive[WORKBOOK]) return tableList("xlsx", await workbookTables(archive), options);
  const tables = Object.entries(archive).map(([name, file = new Uint8Array()]): Table => {
    const delimiter = findDelimiter(sampleOf(file), { columnGiven: options.column !== undefined });
    return delimitedTable(chunksOf(file), delimiter ?? NO_DELIMITER, name);
  });
  return tableList("zip", tables, options);
}
