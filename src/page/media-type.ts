import { headerOf, type Reply } from "../core/fetcher.ts";

/** Without its parameters, in lower case; "" where none is sent. */
export function mediaTypeOf(reply: Pick<Reply, "headers">): string {
  return (headerOf(reply, "content-type") ?? "").split(/[;,]/, 1)[0]?.trim().toLowerCase() ?? "";
}

export function isAttachment(reply: Pick<Reply, "headers">): boolean {
  return headerOf(reply, "content-disposition") === "attachment";
}

/** A missing Content-Type counts as HTML, as it does for crawlers. */
export function isHtmlType(type: string): boolean {
  return type === "" || type === "text/html" || type === "application/xhtml+xml";
}

export function isMediaOrPdf(type: string): boolean {
  return /^(?:image|video)\/|^application\/pdf$/.test(type);
}

/** Text and XML, and the formats of office suites, e-books and maps. */
const DOCUMENT =
  /^text\/(?!css$|(?:java|ecma)script$|x-component$)|[/+]xml$|^application\/(?:postscript|rtf|msword|epub\+zip|x-(?:hwp|tex|latex)|vnd\.(?:ms-(?:excel|powerpoint|word)|openxmlformats-officedocument\.|oasis\.opendocument\.|hancom\.))/;

/** Whether it is among the file types that Google says it indexes. */
export function isIndexedType(type: string): boolean {
  return isHtmlType(type) || isMediaOrPdf(type) || DOCUMENT.test(type);
}
