// From the bytes of an HTML response to its facts. Input and output are plain data, so it can run in another thread.

import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import sniffEncoding from "html-encoding-sniffer";
import { readDocument } from "./document.ts";
import type { Damage, DocumentFacts } from "./facts.ts";
import { endsEarly, failureIn } from "./failure.ts";
import { inlineEffectIn } from "./script-effect.ts";
import { openFallbackIn, unclosedIn } from "./unclosed.ts";
import { xmlErrorLine } from "./xhtml.ts";

export interface HtmlBody {
  bytes: Uint8Array;
  /** From the Content-Type header. */
  charset: string | undefined;
  isXhtml: boolean;
  truncated: boolean;
}

export type HtmlReader = (body: HtmlBody) => DocumentFacts | Promise<DocumentFacts>;

const START_BYTES = 100;

function swallowerIn(html: string, document: DocumentFacts): Pick<DocumentFacts, "unclosed"> | undefined {
  const { mended, ...unclosed } = unclosedIn(html) ?? { text: "", line: null };
  const keyOf = ({ textHash, links, metas }: DocumentFacts): string => [textHash, links.length, metas.length].join();
  const found = mended && keyOf(readDocument(mended)) !== keyOf(document) ? unclosed : openFallbackIn(html);
  return found && { unclosed: found };
}

export function readHtml({ bytes, charset, isXhtml, truncated }: HtmlBody): DocumentFacts {
  const encoding = sniffEncoding(bytes, { transportLayerEncodingLabel: charset, defaultEncoding: "UTF-8" });
  const text = legacyHookDecode(bytes, encoding);
  // In XHTML <script/> is closed. As HTML it would swallow the rest of the page.
  const closed = isXhtml
    ? text.replace(/<(script|style|title|textarea|iframe|noscript|video|audio|canvas)(\s[^<>]*)?\/>/g, "<$1$2></$1>")
    : text;
  const document = readDocument(closed, { truncated });
  const isCutOff = !truncated && endsEarly(text, document);
  const isMisread = !text.includes("<") && /^\s*<[!?a-z]/i.test(String.fromCharCode(...bytes.subarray(0, START_BYTES)));
  const malformedAt = isXhtml && !truncated ? xmlErrorLine(text) : undefined;
  const damage: Damage = {
    ...(malformedAt && { malformedAt }),
    ...failureIn(text, document),
    ...(isMisread && { wrongCharset: encoding }),
    ...(isCutOff && { isCutOff }),
    ...swallowerIn(closed, document),
  };
  const inlineEffect = document.scriptCount > 0 ? inlineEffectIn(text) : undefined;
  return Object.assign(document, damage, inlineEffect && { inlineEffect });
}
