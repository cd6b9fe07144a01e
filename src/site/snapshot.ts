// A snapshot is the facts that a crawl gathered, as JSON Lines. docs/snapshots.md has the format.

import { ensure } from "../core/collections.ts";
import { numberedLines } from "../core/decode.ts";
import { CanicrawlError, FileError, hasCode } from "../core/errors.ts";
import { gunzip, isGzip } from "../core/gunzip.ts";
import { CRAWL_LIMITS, SNAPSHOT_CHARS } from "../core/limits.ts";
import { type Chunks, peek } from "../core/streams.ts";
import { byteSize, detached } from "../core/text.ts";
import { hrefOf } from "../core/url.ts";
import type { OnEntries } from "../sitemap/facts.ts";
import type { Gatherer } from "./gatherer.ts";
import { endLine, FORMAT, headerSchema, recordSchema, type SnapshotHeader, VERSION } from "./snapshot-format.ts";

/** A user name and password in a URL. */
const CREDENTIALS = /\/\/[^\s/@"\\]+@/g;

export interface Snapshot {
  header: SnapshotHeader;
  gatherer: Gatherer;
  /** The user ended its crawl early. */
  wasStopped: boolean;
  /** It is from before headers had `lookahead`, when a crawl asked for less and kept less. */
  isEarly: boolean;
  /** How many URLs it has an answer for. */
  pages: number;
  /** Whether a crawl with a different lookahead rendered this page, which the current order might not sample. */
  wasSampled(href: string): boolean;
  hasRender(href: string): boolean;
}

function pageKey(...[url, userAgent, again]: Parameters<Gatherer["page"]>): string {
  return [hrefOf(url), userAgent, again && `#${again}`].filter(Boolean).join(" ");
}

/** Writes each fact as it is gathered. */
export class Recorder {
  readonly #write: (line: string) => void;
  #records = 0;
  #isEnded = false;

  constructor(header: Omit<SnapshotHeader, "format" | "version">, write: (line: string) => void) {
    this.#write = write;
    write(`${JSON.stringify({ format: FORMAT, version: VERSION, ...header })}\n`);
  }

  #add<Facts>(type: string, key: string, facts: Facts): Facts {
    if (this.#isEnded) return facts;
    const line = JSON.stringify({ type, key, facts });
    this.#records++;
    // robots.txt is not redacted: its bytes are public, and verdicts depend on them.
    this.#write(`${type === "robots" ? line : line.replace(CREDENTIALS, "//")}\n`);
    return facts;
  }

  recording(inner: Gatherer): Gatherer {
    return {
      robots: async (origin) => this.#add("robots", origin, await inner.robots(origin)),
      page: async (...request) => this.#add("page", pageKey(...request), await inner.page(...request)),
      render: async (url, ...rest) => this.#add("render", hrefOf(url), await inner.render(url, ...rest)),
      sitemap: async (url, onEntries) => {
        const answer = await inner.sitemap(url, (entries, kind) => {
          this.#add("entries", hrefOf(url), { kind, entries });
          return onEntries(entries, kind);
        });
        return this.#add("sitemap", hrefOf(url), answer);
      },
    };
  }

  end(wasStopped = false): void {
    this.#write(endLine(this.#records, wasStopped || undefined));
    this.#isEnded = true;
  }
}

/** Passes on entries that were read earlier, until `onEntries` ends the reading at its limit. */
export async function handOver(batches: Parameters<OnEntries>[], onEntries: OnEntries): Promise<void> {
  try {
    for (const batch of batches) await onEntries(...batch);
  } catch (error) {
    if (!hasCode(error, "too-large")) throw error;
  }
}

function replaying(lines: ReadonlyMap<string, string[]>): Gatherer {
  const factsOf = (line: string | undefined) => (line ? JSON.parse(line).facts : { kind: "unknown" });
  const find = (type: string, key: string) => factsOf(lines.get(`${type} ${key}`)?.[0]);
  return {
    robots: async (origin) => find("robots", origin),
    page: async (...request) => find("page", pageKey(...request)),
    render: async (url) => find("render", hrefOf(url)),
    async sitemap(url, onEntries) {
      const batches = lines.get(`entries ${hrefOf(url)}`)?.map(factsOf) ?? [];
      await handOver(
        batches.map(({ entries, kind }) => [entries, kind]),
        onEntries,
      );
      return find("sitemap", hrefOf(url));
    },
  };
}

function refuse(cause: string): never {
  throw new CanicrawlError("invalid-input", cause);
}

function jsonOf(text: string): { format?: unknown; version?: unknown } | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function readHeader(text: string): SnapshotHeader {
  const json = jsonOf(text);
  if (json?.format !== FORMAT) refuse("it is not a canicrawl snapshot");
  if (Number(json.version) > VERSION)
    refuse(`it has format version ${Number(json.version)}, from a newer canicrawl. Update this one to open it`);
  return headerSchema.safeParse(json).data ?? refuse("it is damaged on line 1");
}

async function readLines(chunks: Chunks): Promise<Snapshot> {
  const { head, all } = await peek(chunks, 2);
  const lines = new Map<string, string[]>();
  let header: SnapshotHeader | undefined;
  let [records, chars, stated, wasStopped] = [0, 0, -1, false];
  for await (const batch of numberedLines(isGzip(head) ? gunzip(all) : all, { overlong: "keep" })) {
    for (const { number, text } of batch) {
      chars += text.length;
      if (chars > SNAPSHOT_CHARS) refuse(`it is past the limit of ${byteSize(SNAPSHOT_CHARS)} unpacked`);
      const record = header && (recordSchema.safeParse(jsonOf(text)).data ?? refuse(`it is damaged on line ${number}`));
      if (!record) header = readHeader(text);
      else if (record.type === "end") [stated, wasStopped] = [record.records, record.stopped ?? false];
      else {
        records++;
        ensure(lines, detached(`${record.type} ${record.key}`), () => []).push(text);
      }
    }
  }
  if (!header) refuse("it is empty");
  if (records !== stated) refuse("it is damaged, or cut short");
  const { lookahead } = header;
  return {
    header,
    gatherer: replaying(lines),
    wasStopped,
    isEarly: lookahead === undefined,
    pages: [...lines.keys()].filter((key) => /^page \S+$/.test(key)).length,
    wasSampled: (href) => lookahead !== CRAWL_LIMITS.lookahead && lines.has(`render ${href}`),
    hasRender: (href) => lines.has(`render ${href}`),
  };
}

export function readSnapshot(name: string, chunks: Chunks): Promise<Snapshot> {
  return readLines(chunks).catch((error) => {
    if (!hasCode(error, "invalid-input", "too-large") || error instanceof FileError) throw error;
    throw new CanicrawlError(error.code, `Cannot use ${name} as a snapshot: ${error.message}.`);
  });
}
