// What an entry holds beyond its URL and date, written out again so that a new sitemap can keep it.

import { decodeXML } from "entities/decode";
import { escapeMarkup } from "../core/text.ts";
import type { Extras } from "./facts.ts";
import { EXTENSION_PREFIXES, isValidHint } from "./protocol.ts";
import type { XmlTag } from "./xml.ts";

const XMLNS = "http://www.w3.org/2000/xmlns/";

/** XML 1.1 can hold control characters that 1.0 cannot. */
function escaped(text: string): string {
  return escapeMarkup(text).replace(/(?![\t\n\r])\p{Cc}/gu, " ");
}

/** Google's extensions get their usual prefix, which the writer declares. Any other element declares its own. */
function nameOf({ uri, local }: XmlTag): string {
  const prefix = EXTENSION_PREFIXES.get(uri);
  return prefix ? `${prefix}:${local}` : local;
}

function startTag(tag: XmlTag): string {
  const attributes = new Map<string, string>(EXTENSION_PREFIXES.has(tag.uri) ? [] : [["xmlns", tag.uri]]);
  for (const { name, prefix, uri, value } of Object.values(tag.attributes)) {
    if (uri === XMLNS) continue;
    if (prefix && prefix !== "xml") attributes.set(`xmlns:${prefix}`, uri);
    attributes.set(name, value);
  }
  return `<${nameOf(tag)}${[...attributes].map(([name, value]) => ` ${name}="${escaped(value)}"`).join("")}>`;
}

/** Receives the elements inside each entry, and serialises those that a new sitemap should keep. */
export class ExtrasCopier {
  readonly #rootUri: string;
  #hints = { changefreq: "", priority: "" };
  #extensions = "";
  #dropped: string[] = [];
  #inExtension = false;

  constructor(root: XmlTag) {
    this.#rootUri = root.uri;
  }

  open(tag: XmlTag, isChild: boolean): void {
    if (isChild) this.#inExtension = tag.uri !== this.#rootUri;
    if (this.#inExtension) this.#extensions += startTag(tag);
  }

  close(tag: XmlTag, text: string): void {
    const { local } = tag;
    if (this.#inExtension) this.#extensions += `${escaped(text)}</${nameOf(tag)}>`;
    else if ((local === "changefreq" || local === "priority") && isValidHint(local, text))
      this.#hints[local] ||= `<${local}>${text.toLowerCase()}</${local}>`;
    else if (local !== "loc" && local !== "lastmod") this.#dropped.push(local);
  }

  /** Returns the finished entry's extras, in the schema's order, and resets for the next entry. */
  take(): Extras | undefined {
    const extras = { xml: this.#hints.changefreq + this.#hints.priority + this.#extensions, dropped: this.#dropped };
    this.#hints = { changefreq: "", priority: "" };
    this.#extensions = "";
    this.#dropped = [];
    return extras.xml || extras.dropped.length > 0 ? extras : undefined;
  }
}

/** Gives each hreflang link the URL that `urlFor` returns, or drops it for null. The default version may well redirect, and is left. */
export function withAlternates(extras: Extras, urlFor: (href: string) => string | null): Extras {
  const xml = extras.xml.replace(
    /(<xhtml:link(?: [^<>]*)? href=")([^"]*)("[^<>]*><\/xhtml:link>)/g,
    (link, start, href, end) => {
      if (/ hreflang="x-default"/i.test(link)) return link;
      const url = urlFor(decodeXML(href));
      return url === null ? "" : start + escaped(url) + end;
    },
  );
  return { ...extras, xml };
}

/** Those of an entry's extensions that it may have several of. */
export function repeatableIn({ xml }: Extras): string[] {
  return xml.match(/<(image:image|video:video)[ >].*?<\/\1>|<xhtml:link [^>]*>(?:<\/xhtml:link>)?/gs) ?? [];
}
