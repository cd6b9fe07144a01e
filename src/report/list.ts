// What every report on a list of URLs says.

import type { Outcome } from "../core/outcome.ts";
import { clip, figure, quote } from "../core/text.ts";
import type { Skipped } from "../jobs/skips.ts";
import type { ValuableUrl } from "../jobs/tally.ts";
import type { ListInfo } from "../url-list/row.ts";
import { type Block, bullets, code, facts, omissionLines, section, table } from "./blocks.ts";
import { blockerText } from "./verdict.ts";

export function listLine({ format, sheet, column, toColumn }: ListInfo): string {
  const where = column && (/^column \d+$/.test(column) ? column : `column ${quote(column)}`);
  return [format, sheet && quote(sheet), where, toColumn && `new URLs in ${quote(toColumn)}`]
    .filter(Boolean)
    .join(", ");
}

export function listBlocks(info: ListInfo | undefined): Block[] {
  return info ? [facts([["List", listLine(info)]]), ...bullets(info.notices)] : [];
}

/** Notes on how a list was read, to print beside CSV output, which has no place for them. */
export function listAsides(
  { list: info, ...outcome }: Pick<Outcome, "omissions"> & { list?: ListInfo },
  format: "json" | "csv",
): string[] {
  if (!info || format === "json") return [];
  return [info.column ? `List: ${listLine(info)}` : "", ...info.notices, ...omissionLines(outcome)].filter(Boolean);
}

export function skippedBlocks({ skipped, skippedCount }: Omit<Skipped, "omissions">, title = "Skipped"): Block[] {
  const rows = table(
    ["Row", "Text", "Why"],
    skipped,
    ({ row, text, why }) => [String(row), code(clip(text, 60)), why],
    { most: 20, total: skippedCount },
  );
  return section(title, rows);
}

export function valuableBlocks(urls: readonly ValuableUrl[], info: ListInfo | undefined): Block[] {
  const rows = table([clip(info?.valueColumn ?? "Value", 30), "URL", "Blocked by"], urls, (each) => [
    figure(each.value),
    code(clip(each.url)),
    blockerText(each),
  ]);
  return section("The most valuable blocked URLs", rows);
}
