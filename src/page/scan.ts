// Reads a plain page several times as fast as the full parser. It gives up at anything whose meaning depends on the
// tree, and a differential test holds what it does read equal to parse5's.

import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { COLLECTED, type Collector } from "./collector.ts";
import { UNSEEN } from "./tree.ts";

const SPACE = String.raw`[\t\n\f\r ]`;
const NAME = String.raw`[^\t\n\f\r "'<>/=]+`;
const VALUE = String.raw`"[^"]*"|'[^']*'|[^\t\n\f\r "'>][^\t\n\f\r >]*(?![^\t\n\f\r >])`;
const TAG = new RegExp(
  `<(/?)([a-zA-Z][a-zA-Z0-9-]*)((?:${SPACE}+${NAME}(?:=(?:${VALUE}))?){0,200})${SPACE}*(/?)>`,
  "y",
);
const ATTRIBUTE = new RegExp(`(${NAME})(?:=(${VALUE}))?`, "g");
const PROLOGUE = /(?:<\?xml[^>]*>)?[\t\n\r ]*<!doctype[^>]*>/iy;
const COMMENT = /<!--(?:-?>|.*?--!?>)/sy;

function names(text: string): Set<string> {
  return new Set(text.split(" "));
}

const GIVE_UP = names("template math xmp plaintext image frameset html head body");
const RAW_ENDS = new Map(
  [...UNSEEN, "textarea"].map((name) => [name, new RegExp(`</${name}(?=[\\t\\n\\f\\r />])`, "gi")]),
);
/** The parser drops these outside a table, so they do not start the body. */
const TABLE_PARTS = names("caption col colgroup frame tbody td tfoot th thead tr");
/** These are empty, or close themselves, so they cannot nest without end. */
const SHALLOW = names(
  "area base br col embed hr img input link meta source track wbr p li dd dt option optgroup td th tr tbody thead tfoot",
);
const IN_HEAD = names("base link meta noscript script style title");
/** A plain page has these tags, in this order, before the body's content. */
const FRAME = ["html", "head", "/head", "body"];
const IN_SVG = names(
  "path g circle rect line polyline polygon ellipse use defs symbol mask clippath lineargradient stop title",
);
const IN_HEADING = names("a abbr b br code em i img kbd small span strong sub sup tt");
/** Far enough under the limit of nesting that implied elements cannot pass it. */
const PLAIN_DEPTH = 150;

function attributesOf(written: string): Map<string, string> {
  const attributes = new Map<string, string>();
  ATTRIBUTE.lastIndex = 0;
  for (let match = ATTRIBUTE.exec(written); match; match = ATTRIBUTE.exec(written)) {
    const [, name = "", raw = ""] = match;
    const value = raw[0] === '"' || raw[0] === "'" ? raw.slice(1, -1) : raw;
    const key = name.toLowerCase();
    if (!attributes.has(key))
      attributes.set(key, /[&\r]/.test(value) ? decodeHTMLAttribute(value.replaceAll("\r\n", "\n")) : value);
  }
  return attributes;
}

export class Scanner {
  readonly #html: string;
  readonly #collector: Collector;
  readonly #open = new Map<string, number>();
  #at = 0;
  /** How many of `FRAME` have been passed. */
  #stage = 0;
  #depth = 0;
  #line = 1;
  #nextBreak: number;
  #hasStarted = false;
  #inside: "svg" | "select" | null = null;
  /** The elements that are open inside an h1, while there is one. */
  #heading: string[] | null = null;

  constructor(html: string, collector: Collector) {
    this.#html = html;
    this.#collector = collector;
    this.#nextBreak = html.indexOf("\n");
  }

  /** False if it gave up, and the collector must then be thrown away. */
  scan(): boolean {
    const html = this.#html;
    if (html.includes("\0") || (html.includes("\r") && /\r(?!\n)/.test(html))) return false;
    PROLOGUE.lastIndex = 0;
    if (PROLOGUE.test(html)) this.#at = PROLOGUE.lastIndex;
    while (this.#at < html.length) {
      const from = this.#at;
      const next = html.indexOf("<", from);
      this.#at = next < 0 ? html.length : next;
      if (this.#at > from && !this.#text(html.slice(from, this.#at))) return false;
      if (next >= 0 && !this.#markup(next)) return false;
    }
    return this.#stage === FRAME.length;
  }

  #lineAt(position: number): number {
    for (; this.#nextBreak >= 0 && this.#nextBreak < position; this.#line++)
      this.#nextBreak = this.#html.indexOf("\n", this.#nextBreak + 1);
    return this.#line;
  }

  #start(name: string, line: number | null): void {
    this.#hasStarted = true;
    this.#collector.startBody(name, line);
  }

  #text(written: string): boolean {
    if (this.#stage < FRAME.length) return /^[\t\n\f\r ]*$/.test(written);
    const text = written.includes("&") ? decodeHTML(written) : written;
    if (!this.#hasStarted && text.trim()) this.#start("stray text", null);
    this.#collector.text(text);
    return true;
  }

  #markup(start: number): boolean {
    const html = this.#html;
    TAG.lastIndex = start;
    const tag = TAG.exec(html);
    if (tag) {
      this.#at = TAG.lastIndex;
      const name = (tag[2] as string).toLowerCase();
      if (this.#stage < FRAME.length) return this.#beforeBody(tag[1] + name, tag[3] as string, start);
      return tag[1] ? this.#endTag(name) : this.#startTag(name, tag[3] as string, tag[4] !== "", start);
    }
    COMMENT.lastIndex = start;
    if (COMMENT.test(html)) this.#at = COMMENT.lastIndex;
    else if (/[a-z!?/]/i.test(html.charAt(start + 1))) return false;
    else return this.#text(html.charAt(this.#at++));
    return true;
  }

  #beforeBody(name: string, attributes: string, start: number): boolean {
    const isInHead = FRAME[this.#stage] === "/head" && IN_HEAD.has(name);
    if (!isInHead && name !== FRAME[this.#stage++]) return false;
    if (COLLECTED.has(name))
      this.#collector.element({ name, attributes: attributesOf(attributes), line: this.#lineAt(start), place: "head" });
    const rawEnd = RAW_ENDS.get(name);
    return !rawEnd || this.#rawText(name, rawEnd, start);
  }

  #isPlainHere(name: string): boolean {
    if (this.#inside) return this.#inside === "svg" ? IN_SVG.has(name) : name === "option" || name === "optgroup";
    return (
      !GIVE_UP.has(name) && (this.#hasStarted || !TABLE_PARTS.has(name)) && (!this.#heading || IN_HEADING.has(name))
    );
  }

  #startTag(name: string, attributes: string, isClosed: boolean, start: number): boolean {
    if (!this.#isPlainHere(name)) return false;
    if (!this.#hasStarted) this.#start(`<${name}>`, this.#lineAt(start));
    if (isClosed && (name === "svg" || this.#inside === "svg")) return true;
    if (COLLECTED.has(name) && !this.#inside)
      this.#collector.element({ name, attributes: attributesOf(attributes), line: this.#lineAt(start), place: "body" });
    const rawEnd = RAW_ENDS.get(name);
    if (rawEnd) return this.#rawText(name, rawEnd, start);
    if (SHALLOW.has(name)) return true;
    if (name === "svg" || name === "select") this.#inside = name;
    if (name === "h1") this.#heading = [];
    else this.#heading?.push(name);
    this.#open.set(name, (this.#open.get(name) ?? 0) + 1);
    return ++this.#depth < PLAIN_DEPTH;
  }

  #rawText(name: string, end: RegExp, start: number): boolean {
    end.lastIndex = this.#at;
    const stop = end.exec(this.#html)?.index;
    const text = this.#html.slice(this.#at, stop);
    TAG.lastIndex = stop ?? 0;
    if (stop === undefined || !TAG.test(this.#html)) return false;
    this.#at = TAG.lastIndex;
    if (this.#inside) return !text.includes("<");
    if (name === "title") this.#collector.titleText(decodeHTML(text));
    else if (name === "textarea") this.#collector.text(decodeHTML(text));
    else if (name === "noscript") this.#collector.noscript(text, this.#lineAt(start));
    return name !== "script" || !(text.includes("<!--") && /<script/i.test(text));
  }

  #endTag(name: string): boolean {
    if (name === "body" || name === "html") return !this.#inside;
    if (!this.#hasStarted) return false;
    if (name === this.#inside) this.#inside = null;
    else if (this.#inside && !this.#isPlainHere(name)) return false;
    if (this.#heading && name === "h1") {
      this.#heading = null;
      this.#collector.endHeading();
    } else if (this.#heading && this.#heading.pop() !== name) return false;
    const open = this.#open.get(name);
    if (open) {
      this.#open.set(name, open - 1);
      this.#depth--;
    }
    return true;
  }
}
