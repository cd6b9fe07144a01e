import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import sniffEncoding from "html-encoding-sniffer";
import { decodeBytes } from "../core/decode.ts";
import { type Header, headerOf, isSuccess, type Reply } from "../core/fetcher.ts";
import { hostBehind } from "../core/hosts.ts";
import { PAGE_LIMITS } from "../core/limits.ts";
import { peek, readUpTo } from "../core/streams.ts";
import { redacted } from "../core/text.ts";
import { readDocument } from "./document.ts";
import type { AnsweredFacts, DocumentFacts } from "./facts.ts";
import { failureIn } from "./failure.ts";
import { isHtmlType, isMediaOrPdf, mediaTypeOf } from "./media-type.ts";

const KEPT_HEADERS = new Set(["content-type", "location", "link", "refresh", "x-robots-tag"]);
const SNIFFED_BYTES = 512;
const SHORT_BYTES = 200;

function keptHeaders({ headers }: Reply): Header[] {
  const kept = headers.filter(([name]) => KEPT_HEADERS.has(name));
  const cookie: Header[] = headers.some(([name]) => name === "set-cookie") ? [["set-cookie", ""]] : [];
  // A download's name may be private, and makes no difference.
  const isDownload = /^\s*attachment/i.test(headerOf({ headers }, "content-disposition") ?? "");
  if (isDownload) kept.push(["content-disposition", "attachment"]);
  return [...kept.map(([name, value]): Header => [name, redacted(value).replaceAll("//***@", "//")]), ...cookie];
}

async function readHtml(reply: Reply, onHtml?: (bytes: Uint8Array) => void): Promise<DocumentFacts> {
  const { bytes: all, more } = await readUpTo(reply.body, PAGE_LIMITS.bytes);
  const bytes = all.subarray(0, PAGE_LIMITS.bytes);
  onHtml?.(bytes);
  const charset = /;\s*charset="?([^";\s]+)/i.exec(headerOf(reply, "content-type") ?? "")?.[1];
  const encoding = sniffEncoding(bytes, { transportLayerEncodingLabel: charset, defaultEncoding: "UTF-8" });
  const text = legacyHookDecode(bytes, encoding);
  // In XHTML <script/> is closed. As HTML it would swallow the rest of the page.
  const closed = mediaTypeOf(reply).includes("xhtml")
    ? text.replace(/<(script|style|title|textarea|iframe|noscript)(\s[^<>]*)?\/>/g, "<$1$2></$1>")
    : text;
  return { ...readDocument(closed, { truncated: more }), ...failureIn(text) };
}

async function readOther({ body }: Reply): Promise<Pick<AnsweredFacts, "looksLikeHtml" | "shortText">> {
  const { head } = await peek(body, SHORT_BYTES + 1);
  const start = decodeBytes(head.subarray(0, SNIFFED_BYTES));
  if (/^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html|head)\b/i.test(start)) return { looksLikeHtml: true };
  return head.length > SHORT_BYTES ? {} : { shortText: redacted(start.trim()) };
}

/** Reads a response as far as a crawler would. Of a body that is not HTML, only the start is downloaded. */
export async function readPage(reply: Reply, onHtml?: (bytes: Uint8Array) => void): Promise<AnsweredFacts> {
  const facts: AnsweredFacts = {
    kind: "answered",
    status: reply.status,
    headers: keptHeaders(reply),
    served: null,
    hostedOn: hostBehind(reply),
  };
  const type = mediaTypeOf(reply);
  if (!isSuccess(reply.status) || isMediaOrPdf(type)) return facts;
  if (isHtmlType(type)) return { ...facts, served: await readHtml(reply, onHtml) };
  return { ...facts, ...(await readOther(reply)) };
}
