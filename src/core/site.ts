// Sites and pages as people type them.

import { CanicrawlError } from "./errors.ts";
import { quote } from "./text.ts";
import { httpUrl, toTarget, type UrlParts } from "./url.ts";

const SCHEME = /^[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))/i;
const FILE_ENDING =
  /\.(?:txt|xml|gz|x?html?|csv|tsv|xlsx?|zip|ya?ml|json|log|rss|atom|bak|old|new|orig|tmp|php|pdf|rtf|draft|prod|staging)$/i;

export function isAddress(hostname: string): boolean {
  return hostname.startsWith("[") || /^[\d.]+$/.test(hostname);
}

export function isLocalhost(hostname: string): boolean {
  return /(?:^|\.)localhost\.?$/.test(hostname);
}

/** A host that no crawler can reach, as far as its name tells. */
export function isLocalName(hostname: string): boolean {
  return (
    isLocalhost(hostname) ||
    hostname === "[::1]" ||
    (isAddress(hostname) && /^(?:0|10|127|192\.168|172\.(?:1[6-9]|2\d|3[01]))\./.test(hostname))
  );
}

export function hasScheme(text: string): boolean {
  return SCHEME.test(text);
}

/** Whether text with no scheme starts with a host, as `example.com/a` does and `public/robots.txt` does not. */
export function startsWithHost(text: string): boolean {
  const host = /^[^/?#]*/.exec(text)?.[0] ?? "";
  if (/[\s\\@]/.test(host) || host.startsWith(".") || FILE_ENDING.test(host)) return false;
  return /:\d+$|^\[|^localhost$|^\d+(?:\.\d+){3}$|[.。](?:[a-z\u00c0-\ud7ff]{2,63}|xn--[\w-]{1,59})\.?$/i.test(host);
}

/** Adds the scheme that a bare host implies: http for localhost and IP addresses, else https. */
function withScheme(text: string): string | null {
  if (hasScheme(text)) return text;
  const url = startsWithHost(text) ? httpUrl(`https://${text}`) : null;
  if (!url) return null;
  return `${isAddress(url.hostname) || isLocalhost(url.hostname) ? "http" : "https"}://${text}`;
}

/** A URL, a path, or a host with or without a path. Null for anything else. */
export function toTypedTarget(text: string): UrlParts | null {
  const direct = toTarget(text);
  if (direct) return direct;
  const full = withScheme(text);
  return full ? toTarget(full) : null;
}

function invalid(text: string, wanted: string): CanicrawlError {
  if (text === "") return new CanicrawlError("invalid-url", `Give ${wanted}.`);
  const cause =
    hasScheme(text) && !/^https?:/i.test(text) ? "cannot be tested: only http and https URLs can" : `is not ${wanted}`;
  return new CanicrawlError("invalid-url", `${quote(text)} ${cause}.`);
}

export function typedTarget(text: string): UrlParts {
  const target = toTypedTarget(text.trim());
  if (!target) throw invalid(text.trim(), "a URL such as https://example.com/page, or a path such as /page");
  return target;
}

/** The Authorization header for each origin that was typed with a user name or password. */
export function credentialsIn(typed: readonly string[]): Map<string, string> {
  const urls = typed.flatMap((text) => httpUrl(text.trim()) ?? []).filter((url) => url.username || url.password);
  // Both are percent-encoded bytes, and a lone % stands for itself.
  const bytesOf = (text: string): string =>
    text.replace(/%([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  return new Map(urls.map((url) => [url.origin, `Basic ${btoa(bytesOf(`${url.username}:${url.password}`))}`]));
}

/** These headers only select a version of a page. Any other header may carry credentials. */
const PLAIN_HEADER = /^(?:accept(?:-\w+)?|user-agent|referer|cache-control|pragma|dnt|from)$/i;

/** The origins that receive a password, or a header that may hold a credential. */
export function credentialedOrigins(sent: {
  typed?: readonly string[];
  headers?: { origin: string; values: Record<string, string> };
}): string[] {
  const { typed = [], headers } = sent;
  const hasSecret = headers && Object.keys(headers.values).some((name) => !PLAIN_HEADER.test(name));
  return [...credentialsIn(typed).keys(), ...(hasSecret ? [headers.origin] : [])];
}

export function typedUrl(text: string): URL {
  const url = httpUrl(withScheme(text.trim()) ?? "");
  if (!url) throw invalid(text.trim(), "a site or URL such as example.com");
  url.username = "";
  url.password = "";
  url.hash = "";
  return url;
}
