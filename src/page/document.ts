// Parses HTML as a browser does, but keeps only the elements that bear on indexing. With no tree held, time and
// memory stay linear in the size of the page.

import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import sniffEncoding from "html-encoding-sniffer";
import { type DefaultTreeAdapterMap, defaultTreeAdapter, html, Parser, type TreeAdapter } from "parse5";
import { CanicrawlError, hasCode } from "../core/errors.ts";
import { PAGE_LIMITS } from "../core/limits.ts";
import { figure } from "../core/text.ts";

type Element = DefaultTreeAdapterMap["element"];
type ParentNode = DefaultTreeAdapterMap["parentNode"];
type ChildNode = DefaultTreeAdapterMap["childNode"];

export interface Tag {
  name: string;
  attributes: ReadonlyMap<string, string>;
  line: number | null;
  /** Template content is outside the document. */
  place: "head" | "body" | "template";
  /** Only for title and noscript. */
  text: string;
}

export interface HtmlDocument {
  tags: Tag[];
  /** The first thing in the body, which is what ended the head. */
  bodyStart: { name: string; line: number | null } | null;
  /** Characters of text that a visitor would see. */
  textLength: number;
  /** The limit at which parsing stopped, if it did. */
  stoppedAt: string | null;
}

const KEPT = new Set(["html", "base", "meta", "link", "title", "script", "img", "h1", "noscript"]);
const UNSEEN = new Set(["script", "style", "title", "noscript"]);
/** Small enough that a tag with endless attributes is caught before it costs much. */
const CHUNK_CHARS = 4096;

function within(value: number, limit: number, what: string): void {
  if (value > limit) throw new CanicrawlError("too-large", `${figure(limit)} ${what}`);
}

class Collector {
  readonly tags = new Map<Element, Tag>();
  bodyStart: HtmlDocument["bodyStart"] = null;
  textLength = 0;
  readonly #inTemplate = new WeakSet<ParentNode>();
  #elements = 0;
  #depth = 0;

  #attach(parent: ParentNode, node: ChildNode): void {
    node.parentNode = parent;
    if (!defaultTreeAdapter.isElementNode(node)) return;
    const inTemplate = parent.nodeName === "#document-fragment" || this.#inTemplate.has(parent);
    if (inTemplate) this.#inTemplate.add(node);
    const { tagName: name } = node;
    const line = node.sourceCodeLocation?.startLine ?? null;
    if (parent.nodeName === "body") this.bodyStart ??= { name: `<${name}>`, line };
    if (!KEPT.has(name) || node.namespaceURI !== html.NS.HTML) return;
    within(this.tags.size, PAGE_LIMITS.keptElements, "links, scripts and images");
    const place = inTemplate ? "template" : parent.nodeName === "head" ? "head" : "body";
    const attributes = new Map(node.attrs.map((attribute) => [attribute.name, attribute.value]));
    this.tags.set(node, { name, attributes, line, place, text: "" });
  }

  #text(parent: ParentNode, text: string): void {
    const tag =
      parent.nodeName === "title" || parent.nodeName === "noscript" ? this.tags.get(parent as Element) : undefined;
    if (tag) tag.text += text;
    const length = UNSEEN.has(parent.nodeName) ? 0 : text.trim().length;
    if (length > 0 && parent.nodeName === "body") this.bodyStart ??= { name: "stray text", line: null };
    this.textLength += length;
  }

  readonly adapter: TreeAdapter<DefaultTreeAdapterMap> = {
    ...defaultTreeAdapter,
    createElement: (name, namespace, attributes) => {
      within(++this.#elements, PAGE_LIMITS.elements, "elements");
      return defaultTreeAdapter.createElement(name, namespace, attributes);
    },
    appendChild: (parent, node) => this.#attach(parent, node),
    insertBefore: (parent, node) => this.#attach(parent, node),
    insertText: (parent, text) => this.#text(parent, text),
    insertTextBefore: (parent, text) => this.#text(parent, text),
    detachNode: () => {},
    adoptAttributes: () => {},
    setDocumentType: () => {},
    // The parser asks about text nodes too, and there are none.
    getNodeSourceCodeLocation: () => null,
    setNodeSourceCodeLocation: (node, location) => node && defaultTreeAdapter.setNodeSourceCodeLocation(node, location),
    onItemPush: () => within(++this.#depth, PAGE_LIMITS.depth, "levels of nesting"),
    onItemPop: () => void this.#depth--,
  };
}

/** `charset` is the label in Content-Type, if any. */
export function readDocument(
  bytes: Uint8Array,
  { charset, isXhtml }: { charset?: string; isXhtml: boolean },
): HtmlDocument {
  const encoding = sniffEncoding(bytes, { transportLayerEncodingLabel: charset, defaultEncoding: "UTF-8" });
  const decoded = legacyHookDecode(bytes, encoding);
  // In XHTML <script/> is closed. As HTML it would swallow the rest of the page.
  const text = isXhtml
    ? decoded.replace(/<(script|style|title|textarea|iframe|noscript)(\s[^<>]*)?\/>/g, "<$1$2></$1>")
    : decoded;
  const collector = new Collector();
  const { tokenizer } = new Parser({ treeAdapter: collector.adapter, sourceCodeLocationInfo: true });
  let stoppedAt: string | null = null;
  try {
    for (let at = 0; at <= text.length; at += CHUNK_CHARS) {
      tokenizer.write(text.slice(at, at + CHUNK_CHARS), at + CHUNK_CHARS > text.length);
      // The tokenizer compares each attribute with all before it, and has no hook or limit of its own.
      const token: { attrs?: unknown[] } | null = Reflect.get(tokenizer, "currentToken");
      within(token?.attrs?.length ?? 0, PAGE_LIMITS.attributes, "attributes on one tag");
    }
  } catch (error) {
    if (!hasCode(error, "too-large")) throw error;
    stoppedAt = error.message;
  }
  return {
    tags: [...collector.tags.values()],
    bodyStart: collector.bodyStart,
    textLength: collector.textLength,
    stoppedAt,
  };
}

/** An attribute, trimmed and in lower case; "" if absent. */
export function keyword(tag: Tag, attribute: string): string {
  return tag.attributes.get(attribute)?.trim().toLowerCase() ?? "";
}

/** The elements of one name that are part of the document. */
export function tagsNamed(document: HtmlDocument | null, name: string): Tag[] {
  return document?.tags.filter((tag) => tag.name === name && tag.place !== "template") ?? [];
}

export function linksWithRel(document: HtmlDocument | null, rel: string): Tag[] {
  return tagsNamed(document, "link").filter((tag) => keyword(tag, "rel").split(/\s+/).includes(rel));
}
