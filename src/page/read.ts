import { decodeBytes } from "../core/decode.ts";
import { type Header, headerOf, isGone, isSuccess, type Reply } from "../core/fetcher.ts";
import { hostBehind } from "../core/hosts.ts";
import { PAGE_LIMITS } from "../core/limits.ts";
import { peek, readUpTo } from "../core/streams.ts";
import { detached, redacted } from "../core/text.ts";
import type { AnsweredFacts } from "./facts.ts";
import type { HtmlBody, HtmlReader } from "./html.ts";
import { IMPORTS_BYTES, scriptImportsIn, stylesheetImportsIn } from "./imports.ts";
import { isHtmlType, isMediaOrPdf, mediaTypeOf } from "./media-type.ts";
import { effectOfFile } from "./script-effect.ts";

const KEPT_HEADERS = new Set(["content-type", "location", "link", "refresh", "x-robots-tag", "x-content-type-options"]);
const PDF = "application/pdf";
const ERROR_PAGE_BYTES = 131_072;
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

async function htmlBodyOf(reply: Reply): Promise<HtmlBody> {
  const { bytes, more } = await readUpTo(reply.body, PAGE_LIMITS.bytes);
  return {
    bytes: bytes.subarray(0, PAGE_LIMITS.bytes),
    charset: /;\s*charset="?([^";\s]+)/i.exec(headerOf(reply, "content-type") ?? "")?.[1],
    isXhtml: mediaTypeOf(reply).includes("xhtml"),
    truncated: more,
  };
}

function looksLikeHtml(start: string): boolean {
  return /^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html|head)\b/i.test(start);
}

async function readScript({ body }: Reply): Promise<Pick<AnsweredFacts, "looksLikeHtml" | "effect" | "imports">> {
  const code = decodeBytes((await readUpTo(body, PAGE_LIMITS.bytes)).bytes);
  if (looksLikeHtml(code.slice(0, SNIFFED_BYTES))) return { looksLikeHtml: true };
  const imports = scriptImportsIn(code).map((href) => detached(redacted(href)));
  return { effect: effectOfFile(code), ...(imports.length > 0 && { imports }) };
}

async function readStylesheet({ body }: Reply): Promise<Pick<AnsweredFacts, "looksLikeHtml" | "imports">> {
  const start = decodeBytes((await readUpTo(body, IMPORTS_BYTES)).bytes);
  return looksLikeHtml(start.slice(0, SNIFFED_BYTES))
    ? { looksLikeHtml: true }
    : { imports: stylesheetImportsIn(start).map(redacted) };
}

async function readOther(
  { body }: Reply,
  shortBytes: number,
): Promise<Pick<AnsweredFacts, "looksLikeHtml" | "shortText">> {
  const { head } = await peek(body, shortBytes + 1);
  if (looksLikeHtml(decodeBytes(head.subarray(0, SNIFFED_BYTES)))) return { looksLikeHtml: true };
  return head.length > shortBytes ? {} : { shortText: redacted(decodeBytes(head).trim()) };
}

/** A body that is larger than an error page, or one that comes in chunks, is not waited for. */
function mayBeSmall(reply: Reply): boolean {
  return !headerOf(reply, "transfer-encoding") && Number(headerOf(reply, "content-length") ?? 0) <= ERROR_PAGE_BYTES;
}

/** A response whose HTML, if it has any, is yet to be read into `facts.served`. */
export interface Downloaded {
  facts: AnsweredFacts;
  html?: HtmlBody;
}

interface DownloadOptions {
  shortBytes?: number;
  readsErrorPage?: boolean;
  /** A script is then read whole, and a stylesheet's imports. */
  isResource?: boolean;
}

/** Downloads as much as a crawler would. Of a body that is not HTML, that is only the start, which is kept if the body has no more than `shortBytes`. */
export async function downloadPage(
  reply: Reply,
  { shortBytes = SHORT_BYTES, readsErrorPage, isResource }: DownloadOptions = {},
): Promise<Downloaded> {
  const facts: AnsweredFacts = {
    kind: "answered",
    status: reply.status,
    headers: keptHeaders(reply),
    served: null,
    hostedOn: hostBehind(reply),
  };
  const type = mediaTypeOf(reply);
  if (readsErrorPage && isGone(reply.status) && isHtmlType(type)) return { facts, html: await htmlBodyOf(reply) };
  if (isSuccess(reply.status) && type === PDF && mayBeSmall(reply)) {
    const start = await readOther(reply, shortBytes);
    return { facts: start.shortText?.startsWith("%PDF") ? facts : { ...facts, ...start } };
  }
  if (!isSuccess(reply.status) || isMediaOrPdf(type)) return { facts };
  if (isHtmlType(type)) return { facts, html: await htmlBodyOf(reply) };
  const readResource = type === "text/css" ? readStylesheet : type.endsWith("script") && readScript;
  const rest = await (isResource && readResource ? readResource(reply) : readOther(reply, shortBytes));
  return { facts: { ...facts, ...rest } };
}

export async function factsOf({ facts, html }: Downloaded, read: HtmlReader): Promise<AnsweredFacts> {
  return html ? { ...facts, served: await read(html) } : facts;
}
