// Turns a document's elements and text, in source order, into its facts.

import { CanicrawlError } from "../core/errors.ts";
import { PAGE_LIMITS } from "../core/limits.ts";
import { figure } from "../core/text.ts";
import { hasActionMark } from "./actions.ts";
import { lacksSubject, TEMPLATE_TEXT } from "./bare.ts";
import { type Anchor, type DocumentFacts, LINK_ATTRIBUTES, type MetaFact, type TextFact } from "./facts.ts";
import { Passages } from "./passage.ts";
import { srcsetUrls } from "./srcset.ts";
import { TextHash } from "./text-hash.ts";

export interface Element {
  name: string;
  attributes: ReadonlyMap<string, string>;
  line: number | null;
  /** Template content is outside the document. */
  place: "head" | "body" | "template";
}

/** Elements that count as content in a main element that has no text. */
const CONTENT = new Set(["img", "h1", "input", "iframe", "video", "audio"]);

/** Elements that end a passage of text. */
const BREAKS = new Set(["a", "img", "h1", "main", "footer"]);

/** The elements that `Collector.element` handles. */
export const COLLECTED = new Set([
  "html",
  "body",
  "base",
  "meta",
  "link",
  "title",
  "script",
  "a",
  "main",
  "footer",
  ...CONTENT,
]);

/** Other meta tags are dropped, since some hold a visitor's token. */
const WANTED_META = /^(?:description|viewport|generator|(?:og|twitter):image(?::.*)?)$|robots|bot\b|spider|yandex/;
const DIRECTIVE = /\b(?:no(?:index|follow|snippet)|none|max-\w+|unavailable_after)\b/i;
const RUNS = /^(?:|module|.*(?:java|ecma)script.*)$/;
const OTHER_SCHEME = /^(?!https?:)[a-z][a-z\d+.-]*:/i;
const NOT_FOLLOWED = /(?:^|\s)(?:nofollow|ugc|sponsored)(?:\s|$)/;
/** The URL that a link's script goes to. */
const OPENED = /(?:location(?:\.href)?\s*=|(?:window\.open|location\.assign)\()\s*["']([^"'\s]+)["']\s*(?:[;,)]|$)/;
/** Routers and scripts read the others. */
const TARGET_NAMES = ["href", "data-href", "data-url", "to", "routerlink"];
const ROUTE_IN_FRAGMENT = /^\/?#!?\/\w/;
/** A logo, a menu and a footer may each link to the home page. More such links have lost their paths. */
const HOME_LINKS = 3;
const LONGEST_TEXT = 500;
/** A main element with less text than this counts as empty; it may only say "Loading…". */
const NOTICE_TEXT = 20;

export function within(value: number, limit: number, what: string): void {
  if (value > limit) throw new CanicrawlError("too-large", `${figure(limit)} ${what}`);
}

function keyword({ attributes }: Element, name: string): string {
  return attributes.get(name)?.trim().toLowerCase() ?? "";
}

function tidied({ text, line }: TextFact): TextFact {
  return { text: text.replace(/\s+/g, " ").trim().slice(0, LONGEST_TEXT), line };
}

export class Collector {
  readonly #facts: Omit<DocumentFacts, "anchors" | "textLength" | "textHash" | "truncated" | "stoppedAt"> = {
    base: null,
    lang: null,
    titles: [],
    headings: [],
    metas: [],
    refreshes: [],
    links: [],
    scripts: [],
    scriptCount: 0,
    images: [],
    bodyStart: null,
  };
  readonly #anchors = new Map<string, Anchor>();
  readonly #actions = new Set<string>();
  readonly #modules: string[] = [];
  readonly #text = new TextHash();
  readonly #passage = new Passages();
  #kept = 0;
  #emptyLinks = 0;
  #homeLinks = 0;
  /** The whole text, while it is short. */
  #shortText = "";
  #hasMedia = false;
  /** The text offsets from the start of the main element to the footer, or to the end of the document. */
  #main: { start: number; end?: number; hasContent: boolean } | undefined;
  /** The h1 that is open. */
  #heading: TextFact | undefined;

  element(element: Element): void {
    if (element.name !== "a") within(++this.#kept, PAGE_LIMITS.keptElements, "links, scripts and images");
    if (element.name === "meta") this.#meta(element);
    else if (element.place !== "template") this.#inDocument(element);
  }

  #inDocument(element: Element): void {
    const { name, attributes, line } = element;
    const facts = this.#facts;
    if (BREAKS.has(name)) this.#passage.end(this.#text.length);
    if (name === "footer") this.#passage.startFooter();
    this.#hasMedia ||= name === "iframe" || name === "video" || name === "audio";
    if (name === "main") this.#main ??= { start: this.#text.length, hasContent: false };
    else if (this.#main && this.#main.end === undefined) {
      if (name === "footer") this.#main.end = this.#text.length;
      this.#main.hasContent ||= CONTENT.has(name);
    }
    if (name === "a") this.#anchor(element);
    else if (name === "html") facts.lang = keyword(element, "lang") || null;
    else if (name === "body") facts.scriptCount += Number(attributes.has("onload") || attributes.has("onpageshow"));
    else if (name === "base") facts.base ??= attributes.get("href") ?? null;
    else if (name === "title") facts.titles.push({ text: "", line });
    else if (name === "h1") {
      this.#heading = { text: "", line };
      facts.headings.push(this.#heading);
    } else if (name === "link") this.#link(element);
    else if (name === "script" && RUNS.test(keyword(element, "type"))) {
      const src = attributes.get("src")?.trim();
      facts.scriptCount++;
      if (src && !/^data:/i.test(src)) {
        facts.scripts.push([src, line]);
        if (keyword(element, "type") === "module") this.#modules.push(src);
      }
    } else if (name === "img") {
      for (const href of [attributes.get("src")?.trim(), ...srcsetUrls(attributes.get("srcset"))])
        if (href) facts.images.push([/^data:/i.test(href) ? "data:" : href, line]);
    }
  }

  #anchor(element: Element): void {
    const plain = element.attributes.get("href")?.trim() ?? "";
    const isScripted = plain === "" || plain === "#" || plain.startsWith("javascript:");
    const written = isScripted ? (OPENED.exec(plain + (element.attributes.get("onclick") ?? ""))?.[1] ?? "") : plain;
    const isEmpty =
      plain === "" && TARGET_NAMES.some((name) => element.attributes.has(name)) && !element.attributes.has("onclick");
    if (isEmpty || ROUTE_IN_FRAGMENT.test(plain) || (plain === "/" && ++this.#homeLinks > HOME_LINKS))
      this.#emptyLinks++;
    const fragment = written.indexOf("#");
    const href = fragment < 0 ? written : written.slice(0, fragment);
    if (href === "" || (href.includes(":") && OTHER_SCHEME.test(href))) return;
    const isFollowed = !isScripted && !(element.attributes.has("rel") && NOT_FOLLOWED.test(keyword(element, "rel")));
    const known = this.#anchors.get(href);
    if (!hasActionMark(element.attributes)) this.#actions.delete(href);
    else if (!known) this.#actions.add(href);
    if (!known || (known[2] && isFollowed))
      this.#anchors.set(href, isFollowed ? [href, element.line] : [href, element.line, true]);
  }

  #meta(element: Element): void {
    const { line, place } = element;
    const content = element.attributes.get("content") ?? "";
    if (keyword(element, "http-equiv") === "refresh" && place !== "template") this.#facts.refreshes.push(content);
    for (const name of new Set([keyword(element, "name"), keyword(element, "property")])) {
      if (!name || !(WANTED_META.test(name) || DIRECTIVE.test(content))) continue;
      const meta: MetaFact = { name, content, line };
      this.#facts.metas.push(place === "template" ? { ...meta, inside: "template" } : meta);
    }
  }

  #link(element: Element): void {
    const { attributes, line, place } = element;
    const href = attributes.get("href")?.trim() ?? (attributes.has("imagesrcset") ? "" : undefined);
    if (href === undefined || /^data:/i.test(href)) return;
    this.#facts.links.push({
      rels: keyword(element, "rel").split(/\s+/),
      href,
      inHead: place === "head",
      line,
      attributes: Object.fromEntries(
        LINK_ATTRIBUTES.filter((name) => attributes.has(name)).map((name) => [name, attributes.get(name)]),
      ),
    });
  }

  /** Text that a visitor would see. */
  text(text: string): void {
    this.#text.add(text);
    this.#passage.add(text);
    if (this.#text.length < TEMPLATE_TEXT) this.#shortText += text;
    if (this.#heading) this.#heading.text += text;
  }

  titleText(text: string): void {
    const title = this.#facts.titles.at(-1);
    if (title) title.text += text;
  }

  /** With scripting on, the content of a noscript is parsed as plain text. */
  noscript(text: string, line: number | null): void {
    if (/<meta\s[^<>]{0,200}noindex/i.test(text))
      this.#facts.metas.push({ name: "robots", content: "noindex", line, inside: "noscript" });
  }

  endHeading(): void {
    if (this.#heading) this.#passage.end(this.#text.length, true);
    this.#heading = undefined;
  }

  startBody(name: string, line: number | null): void {
    this.#facts.bodyStart ??= { name, line };
  }

  finish(end: Pick<DocumentFacts, "truncated" | "stoppedAt">): DocumentFacts {
    const { titles, headings } = this.#facts;
    const main = this.#main;
    this.#passage.end(this.#text.length);
    const [passage, { garbled }] = [this.#passage.longest(), this.#passage];
    const mainLength = main ? (main.end ?? this.#text.length) - main.start : 0;
    const hasEmptyMain = main && !main.hasContent && mainLength < NOTICE_TEXT;
    const isSlight = this.#text.length < TEMPLATE_TEXT && !this.#passage.hasParagraph && !this.#hasMedia;
    const isOnlyTemplate = isSlight && lacksSubject(this.#facts, this.#shortText);
    return {
      ...this.#facts,
      titles: titles.map(tidied),
      headings: headings.map(tidied),
      anchors: [...this.#anchors.values()],
      ...(this.#actions.size > 0 && { actions: [...this.#actions] }),
      ...(this.#modules.length > 0 && { modules: this.#modules }),
      ...(this.#emptyLinks > 0 && { emptyLinks: this.#emptyLinks }),
      ...(passage && { passage }),
      ...(garbled && { garbled }),
      stretches: this.#hasMedia ? null : this.#passage.stretches.hashes,
      proseLength: this.#passage.proseLength,
      sketch: this.#passage.sketch.hashes,
      ...(main && { mainLength }),
      ...(hasEmptyMain && { hasEmptyMain }),
      ...(isOnlyTemplate && { isOnlyTemplate }),
      textLength: this.#text.length,
      textHash: this.#text.digest(),
      ...end,
    };
  }
}
