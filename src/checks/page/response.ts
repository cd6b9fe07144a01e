// The response itself: its status, its type and its size.

import { PAGE_LIMITS } from "../../core/limits.ts";
import { byteSize, quote } from "../../core/text.ts";
import { isAttachment, isIndexedType, mediaTypeOf } from "../../page/media-type.ts";
import { rulesAbout, UNDOCUMENTED } from "../rule.ts";
import type { PageVisit } from "./visit.ts";

const rule = rulesAbout<PageVisit>();

const XML_TYPE = /\/(?:(?:rss|atom|rdf)\+)?xml$/;
/** A URL with a file's ending other than a page's, or with a usual name of a feed or of other XML. */
const NAMES_XML =
  /\.(?!html?$|php$|aspx?$|jsp$)\w+(?:\?|$)|feed|rss|atom|rdf|xml|podcast|sitemap|opensearch|\bapi\b|export/i;

export const RESPONSE_RULES = [
  rule({
    id: "wrong-content-type",
    severity: "error",
    explanation:
      "The page answers with a type that Google does not index, or is HTML under another type. Google goes by the Content-Type header, so it then reads no title, link or robots tag. Under the type of XHTML it must be well-formed XML, or it is a warning. So is a feed or other XML at a URL that names none.",
    fix: "Send pages as text/html.",
    bad: { "/": { headers: { "content-type": "application/octet-stream" } } },
    good: { "/": { headers: { "content-type": "application/pdf" }, text: "%PDF-1.7" } },
    check({ page, directives }) {
      const type = mediaTypeOf(page);
      if (page.looksLikeHtml)
        return {
          cause: type,
          uncertain: true,
          message: `The page is HTML, but is sent as ${quote(type)}, so it is not read as a page.`,
        };
      if (XML_TYPE.test(type) && !NAMES_XML.test(page.url.pathname + page.url.search))
        return {
          cause: type,
          severity: "warning",
          uncertain: true,
          message: `It is sent as ${quote(type)}, though its URL looks like a page's. A feed may have taken the page's place.`,
        };
      const line = page.document?.malformedAt;
      if (line && !directives.noindex)
        return {
          cause: type,
          line,
          severity: "warning",
          uncertain: true,
          message: `The page is sent as XHTML, but is not well-formed XML, so a browser stops at the first error.`,
        };
      return (
        !isIndexedType(type) && {
          cause: type,
          message: `It is sent as ${quote(type)}, a type that Google does not index.`,
        }
      );
    },
  }),
  rule({
    id: "unusual-status",
    severity: "warning",
    uncertain: true,
    explanation: "The page answers with a success other than 200. Google's requirements name only 200.",
    fix: "Answer 200.",
    bad: { "/": { status: 203 } },
    good: { "/": {} },
    check: ({ page: { status } }) =>
      status !== 200 && { cause: String(status), message: `The server answered ${status}, not 200. ${UNDOCUMENTED}` },
  }),
  rule({
    id: "control-only-crawler",
    severity: "warning",
    explanation: "The crawler that was asked about is only a token that controls how content is used.",
    fix: "Ask about a search crawler, such as Googlebot.",
    given: { crawler: "Google-Extended" },
    bad: { "/": {} },
    good: { "/": { status: 404 } },
    check: ({ crawler }) =>
      crawler.controlOnly && {
        message: `${crawler.name} fetches and indexes nothing: it only controls how content is used.`,
      },
  }),
  rule({
    id: "too-large",
    severity: "warning",
    explanation: `Googlebot reads the first ${byteSize(PAGE_LIMITS.bytes)} of a page, and so does this check.`,
    fix: "Move inline data and scripts into files.",
    get bad() {
      return { "/": { body: `<!--${"-".repeat(PAGE_LIMITS.bytes)}-->` } };
    },
    good: { "/": {} },
    check: ({ page }) =>
      page.document?.truncated && {
        message: `The page is over ${byteSize(PAGE_LIMITS.bytes)}. Googlebot reads no further, and neither did this check.`,
      },
  }),
  rule({
    id: "html-too-complex",
    severity: "error",
    explanation: "The HTML is past one of this checker's limits of nesting or size, so the rest of it was not read.",
    fix: "Look for tags that are never closed.",
    bad: { "/": { body: "<div>".repeat(PAGE_LIMITS.depth) } },
    good: { "/": { body: "<div></div>".repeat(PAGE_LIMITS.depth) } },
    check: ({ page: { document } }) =>
      Boolean(document?.stoppedAt) && {
        message: `The HTML is past this checker's limit of ${document?.stoppedAt}, so the rest of it was not read.`,
      },
  }),
] as const;

export const DOWNLOAD_RULES = [
  rule({
    id: "sent-as-download",
    severity: "warning",
    uncertain: true,
    explanation: "A web page is sent as an attachment, so a browser saves it and does not show it.",
    fix: "Send Content-Disposition only with files that are meant to be saved.",
    bad: { "/": { headers: { "content-disposition": "attachment" } } },
    good: { "/": { headers: { "content-disposition": "inline" } } },
    check: ({ page }) =>
      page.document &&
      isAttachment(page) && {
        message: `The page is sent as a download, which visitors cannot read in their browser. ${UNDOCUMENTED}`,
      },
  }),
] as const;
