// Parses HTML as a browser does, but holds no tree, so that time and memory stay linear in the size of the page.
// It reads private state of parse5's tokenizer, which is why that package's version is pinned.

import { type DefaultTreeAdapterMap, defaultTreeAdapter, html, Parser, type TreeAdapter } from "parse5";
import { PAGE_LIMITS } from "../core/limits.ts";
import { COLLECTED, type Collector, within } from "./collector.ts";

type Element = DefaultTreeAdapterMap["element"];
type ParentNode = DefaultTreeAdapterMap["parentNode"];
type ChildNode = DefaultTreeAdapterMap["childNode"];

/** Elements whose text no visitor sees. */
export const UNSEEN = new Set(["script", "style", "title", "noscript", "iframe", "noembed", "noframes"]);
/** Small enough that a tag with endless attributes is caught before it costs much. */
const CHUNK_CHARS = 4096;

function isHtml(node: ParentNode, name: string): node is Element {
  return node.nodeName === name && (node as Element).namespaceURI === html.NS.HTML;
}

export class TreeReader {
  readonly #collector: Collector;
  readonly #inTemplate = new WeakSet<ParentNode>();
  readonly #parser: Parser<DefaultTreeAdapterMap>;
  #elements = 0;
  #depth = 0;
  #noscript = "";

  constructor(collector: Collector) {
    this.#collector = collector;
    this.#parser = new Parser({ treeAdapter: this.#adapter(), sourceCodeLocationInfo: true });
  }

  /** Throws `too-large` at one of our limits. */
  write(text: string): void {
    const { tokenizer } = this.#parser;
    for (let at = 0; at <= text.length; at += CHUNK_CHARS) {
      tokenizer.write(text.slice(at, at + CHUNK_CHARS), at + CHUNK_CHARS > text.length);
      // The tokenizer compares each attribute with all before it, and has no hook or limit of its own.
      const token: { attrs?: unknown[] } | null = Reflect.get(tokenizer, "currentToken");
      within(token?.attrs?.length ?? 0, PAGE_LIMITS.attributes, "attributes on one tag");
    }
  }

  #isInTemplate(parent: ParentNode): boolean {
    return parent.nodeName === "#document-fragment" || this.#inTemplate.has(parent);
  }

  #attach(parent: ParentNode, node: ChildNode): void {
    const isMoved = node.parentNode !== null;
    node.parentNode = parent;
    if (isMoved || !defaultTreeAdapter.isElementNode(node)) return;
    const inTemplate = this.#isInTemplate(parent);
    if (inTemplate) this.#inTemplate.add(node);
    const { tagName: name } = node;
    const line = node.sourceCodeLocation?.startLine ?? null;
    if (parent.nodeName === "body") this.#collector.startBody(`<${name}>`, line);
    if (!COLLECTED.has(name) || node.namespaceURI !== html.NS.HTML) return;
    const place = inTemplate ? "template" : parent.nodeName === "head" ? "head" : "body";
    const attributes = new Map(node.attrs.map((attribute) => [attribute.name, attribute.value]));
    this.#collector.element({ name, attributes, line, place });
  }

  #text(parent: ParentNode, text: string): void {
    if (this.#isInTemplate(parent)) return;
    const name = parent.nodeName;
    if (isHtml(parent, "title")) this.#collector.titleText(text);
    else if (isHtml(parent, "noscript")) this.#noscript += text;
    else if (!UNSEEN.has(name)) {
      if (name === "body" && text.trim()) this.#collector.startBody("stray text", null);
      this.#collector.text(text);
    }
  }

  #close(element: ParentNode): void {
    this.#depth--;
    if (isHtml(element, "h1")) this.#collector.endHeading();
    else if (isHtml(element, "noscript")) {
      this.#collector.noscript(this.#noscript, element.sourceCodeLocation?.startLine ?? null);
      this.#noscript = "";
    }
  }

  #adapter(): TreeAdapter<DefaultTreeAdapterMap> {
    return {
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
      // The parser also asks for the locations of text nodes, which this adapter never creates.
      getNodeSourceCodeLocation: () => null,
      setNodeSourceCodeLocation: (node, location) =>
        node && defaultTreeAdapter.setNodeSourceCodeLocation(node, location),
      onItemPush: () => within(++this.#depth, PAGE_LIMITS.depth, "levels of nesting"),
      onItemPop: (element) => this.#close(element),
    };
  }
}
