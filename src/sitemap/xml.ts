// A streaming XML reader with limits. It expands no entities, and it stops at the first syntax error.

import { SaxesParser, type SaxesTagNS } from "saxes";
import { CanicrawlError } from "../core/errors.ts";
import { SITEMAP_LIMITS } from "../core/limits.ts";
import { byteSize } from "../core/text.ts";

export type XmlTag = SaxesTagNS;

export interface XmlHandler {
  /** The root is at depth 1. */
  open(tag: XmlTag, depth: number, line: number): void;
  /** `text` is the element's text since its start tag or its last child. */
  close(tag: XmlTag, depth: number, text: string): void;
  comment?(): void;
  instruction?(target: string, body: string): void;
}

export class XmlSyntaxError extends CanicrawlError {
  readonly line: number;

  constructor(line: number, cause: string) {
    super("invalid-input", `the XML is malformed on line ${line}: ${cause}`);
    this.line = line;
  }
}

const BARE_AMPERSAND = /&(?!#?\w{1,32};)/;

export class XmlReader {
  readonly #parser = new SaxesParser({ xmlns: true });
  readonly #skippedLines: number;
  #depth = 0;
  #text = "";
  /** The input since the last tag or so, which starts at `#recentStart`. */
  #recent = "";
  #recentStart = 0;
  #tagEnd = 0;
  #tagLine = 1;

  /** `skippedLines` is the number of lines before the XML, which is added to reported line numbers. */
  constructor(handler: XmlHandler, skippedLines = 0) {
    this.#skippedLines = skippedLines;
    const parser = this.#parser;
    const passTag = (): void => {
      this.#text = "";
      this.#tagEnd = parser.position;
      this.#tagLine = parser.line;
    };
    const addText = (text: string): void => {
      this.#text += text;
    };
    parser.on("text", addText);
    parser.on("cdata", addText);
    parser.on("comment", () => handler.comment?.());
    parser.on("processinginstruction", ({ target, body }) => handler.instruction?.(target, body));
    parser.on("opentag", (tag) => {
      if (++this.#depth > SITEMAP_LIMITS.xmlDepth) {
        throw new CanicrawlError("too-large", `the XML is nested past the limit of ${SITEMAP_LIMITS.xmlDepth} levels`);
      }
      handler.open(tag, this.#depth, parser.line + skippedLines);
      passTag();
    });
    parser.on("closetag", (tag) => {
      handler.close(tag, this.#depth--, this.#text);
      passTag();
    });
    parser.on("error", (error) => {
      throw (
        this.#ampersandError() ??
        new XmlSyntaxError(parser.line + skippedLines, error.message.replace(/^\d+:\d+: |\.$/g, ""))
      );
    });
  }

  write(text: string): void {
    this.#recent = this.#recent.slice(this.#tagEnd - this.#recentStart) + text;
    this.#recentStart = this.#tagEnd;
    if (this.#recent.length - text.length > SITEMAP_LIMITS.tokenChars) {
      const limit = byteSize(SITEMAP_LIMITS.tokenChars);
      throw (
        this.#ampersandError() ??
        new CanicrawlError("too-large", `one tag or text in the XML is past the limit of ${limit}`)
      );
    }
    this.#parser.write(text);
  }

  end(): void {
    this.#parser.close();
  }

  /** Locates an unescaped &. The parser reads what follows as an entity name, and fails far from the cause. */
  #ampersandError(): XmlSyntaxError | undefined {
    const sinceTag = this.#recent.slice(this.#tagEnd - this.#recentStart, this.#parser.position - this.#recentStart);
    const at = sinceTag.search(BARE_AMPERSAND);
    const before = sinceTag.slice(0, at);
    if (at < 0 || before.includes("<!")) return undefined;
    const line = this.#skippedLines + this.#tagLine + (before.match(/\r\n?|\n/g)?.length ?? 0);
    return new XmlSyntaxError(line, "an & is not written as &amp;");
  }
}
