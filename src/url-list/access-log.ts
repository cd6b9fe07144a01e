// The request target is the URL. A log's only full URLs are the referrer and the crawler's own page.

import { numberedLines } from "../core/decode.ts";
import type { Chunks } from "../core/streams.ts";
import { mapBatches } from "../core/streams.ts";
import { type Row, skippedRow, toRow, type UrlList } from "./row.ts";

const COMBINED = /^[^"[]{1,400}\[[^\]]{1,60}\] "[A-Z]+ (\S+)(?: HTTP\/[\d.]+)?"/;
const FIELDS = "#Fields:";

export function isAccessLog(lines: readonly string[]): boolean {
  return lines.some((line) => COMBINED.test(line) || (line.startsWith(FIELDS) && line.includes("cs-uri-stem")));
}

/** Only a path counts: a request for a full URL or a host is a scanner looking for an open proxy. */
function combinedTarget(line: string): string | undefined {
  const target = COMBINED.exec(line)?.[1];
  // Servers log a raw byte as \xHH, and a quote or backslash with a backslash before it.
  return target?.startsWith("/") ? target.replace(/\\x(?=[0-9a-f]{2})/gi, "%").replace(/\\(["\\])/g, "$1") : undefined;
}

/** The W3C extended format of CloudFront and IIS, in which `-` is an empty field. */
function extendedTarget(fields: readonly string[], line: string): string | undefined {
  const cells = line.split(line.includes("\t") ? "\t" : " ");
  const [stem, query, host, scheme] = ["cs-uri-stem", "cs-uri-query", "x-host-header", "cs-protocol"].map((name) => {
    const cell = cells[fields.indexOf(name)];
    return cell === "-" ? undefined : cell;
  });
  if (!stem?.startsWith("/")) return undefined;
  return `${host ? `${scheme === "http" ? "http" : "https"}://${host}` : ""}${stem}${query ? `?${query}` : ""}`;
}

export function accessLog(chunks: Chunks): UrlList {
  let fields: string[] | undefined;
  const batches = mapBatches(numberedLines(chunks), (lines) => {
    const rows: Row[] = [];
    for (const { number, text } of lines) {
      if (text.startsWith(FIELDS)) fields = text.slice(FIELDS.length).trim().split(/\s+/);
      if (text.startsWith("#")) continue;
      const target = fields ? extendedTarget(fields, text) : combinedTarget(text);
      rows.push(
        target ? toRow(number, target) : skippedRow(number, text, "it holds no request for a page of this site"),
      );
    }
    return rows;
  });
  return { info: { format: "access log", notices: [] }, batches };
}
