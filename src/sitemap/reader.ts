import { decode, decodeBytes, numberedLines } from "../core/decode.ts";
import { CanicrawlError } from "../core/errors.ts";
import { gunzip, isGzip } from "../core/gunzip.ts";
import { SITEMAP_LIMITS } from "../core/limits.ts";
import { type Chunks, peek, startsWith } from "../core/streams.ts";
import { byteSize, clip } from "../core/text.ts";
import { ExtrasCopier } from "./extras.ts";
import type { Entry, FileFacts, SitemapKind } from "./facts.ts";
import { feedHandler } from "./feed.ts";
import { urlsetHandler } from "./urlset.ts";
import { type XmlHandler, XmlReader, type XmlTag } from "./xml.ts";

const HEAD_BYTES = 8192;
const KINDS = new Map<string, SitemapKind>([
  ["urlset", "urlset"],
  ["sitemapindex", "sitemapindex"],
  ["rss", "rss"],
  ["feed", "atom"],
]);

export class UnsupportedFormat extends CanicrawlError {
  constructor(what: string) {
    super("invalid-input", `this is ${what}, not a sitemap`);
  }
}

/** Where the XML starts in the first part of a file, past any stray output; -1 if it is not XML. */
export function xmlStart(head: string): number {
  const declaration = head.slice(0, HEAD_BYTES).search(/<\?xml\s/);
  if (declaration >= 0) return declaration;
  return /^\s*</.test(head) ? 0 : head.slice(0, HEAD_BYTES).search(/<(?:urlset|sitemapindex)[\s>]/);
}

/** Streams the entries of one sitemap in any format. Throws on an error that stops the reading. */
export class SitemapReader {
  /** `facts.kind` is set before the first entry is yielded. */
  readonly facts: FileFacts = {
    kind: null,
    root: null,
    encoding: null,
    lead: "",
    hasBytesAfterGzip: false,
    bytes: 0,
    entries: 0,
    stop: null,
  };
  readonly #keepExtras: boolean;

  constructor({ keepExtras = false } = {}) {
    this.#keepExtras = keepExtras;
  }

  async *entries(chunks: Chunks): AsyncIterable<Entry[]> {
    const { head, all } = await peek(this.#unpacked(chunks), HEAD_BYTES);
    const text = decodeBytes(head);
    if (startsWith(head, 0xff, 0xfe) || startsWith(head, 0xfe, 0xff)) this.facts.encoding = "UTF-16";
    if (/^\s*<(?:!doctype\s+html|html)\b/i.test(text)) throw new UnsupportedFormat("an HTML page");
    const start = xmlStart(text);
    if (start >= 0) return yield* this.#xmlEntries(all, text, start);
    if (text.includes("\0")) throw new UnsupportedFormat("binary data");
    this.facts.kind = "text";
    for await (const lines of numberedLines(all)) yield lines.map(({ number, text: loc }) => ({ loc, line: number }));
  }

  async *#unpacked(chunks: Chunks): Chunks {
    const { head, all } = await peek(chunks, 2);
    const onStrayBytes = (): void => {
      this.facts.hasBytesAfterGzip = true;
    };
    for await (const chunk of isGzip(head) ? gunzip(all, { onStrayBytes }) : all) {
      this.facts.bytes += chunk.length;
      if (this.facts.bytes > SITEMAP_LIMITS.readBytes) {
        throw new CanicrawlError(
          "too-large",
          `the file is past the limit of ${byteSize(SITEMAP_LIMITS.readBytes)} unpacked`,
        );
      }
      yield chunk;
    }
  }

  #handlerFor(root: XmlTag, line: number, entries: Entry[]): XmlHandler {
    const kind = KINDS.get(root.local);
    if (!kind) throw new UnsupportedFormat(`XML whose root is <${clip(root.name)}>`);
    this.facts.kind = kind;
    if (kind === "rss" || kind === "atom") return feedHandler(root, entries);
    this.facts.root = { namespace: root.uri, line, declared: Object.values(root.ns) };
    return urlsetHandler(root, entries, this.#keepExtras ? new ExtrasCopier(root) : undefined);
  }

  async *#xmlEntries(chunks: Chunks, head: string, start: number): AsyncIterable<Entry[]> {
    const lead = head.slice(0, start);
    this.facts.lead = lead;
    const encoding = /^<\?xml[^>]{0,100}encoding=["']([^"']{1,40})/.exec(head.slice(start))?.[1];
    if (encoding && !/^(?:utf-?8|us-ascii)$/i.test(encoding)) this.facts.encoding ??= encoding;

    const entries: Entry[] = [];
    let handler: XmlHandler | undefined;
    const reader = new XmlReader(
      {
        open: (tag, depth, line) => {
          if (handler) handler.open(tag, depth, line);
          else handler = this.#handlerFor(tag, line, entries);
        },
        close: (tag, depth, text) => handler?.close(tag, depth, text),
        ...(this.#keepExtras && {
          comment: () => {
            this.facts.hasComments = true;
          },
          instruction: (target, body) => {
            if (target === "xml-stylesheet") this.facts.stylesheet ??= body;
          },
        }),
      },
      lead.match(/\r\n?|\n/g)?.length,
    );
    let skip = start;
    try {
      for await (const text of decode(chunks)) {
        reader.write(text.slice(skip));
        skip = Math.max(0, skip - text.length);
        yield entries.splice(0);
      }
      reader.end();
    } catch (error) {
      // Entries read before the error are still yielded.
      yield entries;
      throw error;
    }
  }
}
