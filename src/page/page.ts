import { type HeaderLines, headerOf, isSuccess, type Reply } from "../core/fetcher.ts";
import type { Finding, Severity } from "../core/finding.ts";
import { PAGE_LIMITS } from "../core/limits.ts";
import { readUpTo } from "../core/streams.ts";
import { httpUrl } from "../core/url.ts";
import { type HtmlDocument, readDocument, tagsNamed } from "./document.ts";

/** One response, read as far as a crawler would. */
export interface Page {
  url: URL;
  status: number;
  headers: HeaderLines;
  /** Null for an error, a redirect, or a file that is not HTML: those bodies are not downloaded. */
  document: HtmlDocument | null;
  /** The body goes on past Google's size limit. */
  truncated: boolean;
}

export interface PageFinding extends Finding {
  /** Google documents nothing on this, so the verdict may be otherwise. */
  uncertain?: true;
}

export function finding(
  id: string,
  severity: Severity,
  line: number | null,
  message: string,
  fix?: string,
): PageFinding {
  return { id, severity, line, message, ...(fix && { fix }) };
}

export function uncertainty(id: string, line: number | null, seen: string, fix: string): PageFinding {
  return { ...finding(id, "warning", line, `${seen} The outcome at Google is uncertain.`, fix), uncertain: true };
}

export async function readPage(url: URL, reply: Pick<Reply, "status" | "headers" | "body">): Promise<Page> {
  const { status, headers } = reply;
  const type = headerOf(reply, "content-type")?.toLowerCase() ?? "";
  const isHtml = /^\s*(?:text\/html|application\/xhtml\+xml|$)/.test(type);
  if (!isSuccess(status) || !isHtml) return { url, status, headers, document: null, truncated: false };
  const { bytes, more } = await readUpTo(reply.body, PAGE_LIMITS.bytes);
  const charset = /;\s*charset="?([^";\s]+)/.exec(type)?.[1];
  return {
    url,
    status,
    headers,
    document: readDocument(bytes.subarray(0, PAGE_LIMITS.bytes), { charset, isXhtml: type.includes("xhtml") }),
    truncated: more,
  };
}

/** What the HTML's relative URLs resolve against: the first `base` with an href, else the page. */
export function baseOf({ document, url }: Page): URL {
  const href = tagsNamed(document, "base")
    .find(({ attributes }) => attributes.has("href"))
    ?.attributes.get("href");
  return httpUrl(href ?? "", url) ?? url;
}
