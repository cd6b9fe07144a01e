// What a rule is matched against: the path and query of a URL, as WHATWG parses it.

import { CanicrawlError } from "./errors.ts";
import { quote } from "./text.ts";

export interface UrlParts {
  /** Null for a bare path. */
  origin: string | null;
  /** Path and query, with escapes in upper case. */
  path: string;
}

/** A lower-case scheme and host name, with nothing to convert or refuse. */
const PLAIN_ORIGIN = String.raw`https?://(?:(?!xn--)[a-z0-9-]+\.)*(?!xn--)[a-z][a-z0-9-]*`;
/** Characters that URL parsing leaves unchanged, except / and %. */
const PLAIN_RUN = String.raw`[!$&(-.0-;=?-[\]^_a-z|~]*`;
/** Matches a URL with no dot segment and only upper-case escapes. The pattern is unambiguous, so it fails fast. */
const NORMAL_URL = new RegExp(String.raw`^(?:${PLAIN_ORIGIN})?(?=/)(?:(?:/(?!\.)|%(?!2E)[0-9A-F]{2})${PLAIN_RUN})+$`);
const LONGEST_QUICK_URL = 8192;

/** Where the path starts in a URL or path that parsing would leave as it is; else -1. */
export function normalPathStart(url: string): number {
  if (url.length > LONGEST_QUICK_URL || !NORMAL_URL.test(url)) return -1;
  return url.charCodeAt(0) === 0x2f ? 0 : url.indexOf("/", "https://".length);
}

/** An http or https URL, or null. */
export function httpUrl(text: string, base?: string | URL): URL | null {
  const url = URL.parse(text, base);
  return url?.protocol === "https:" || url?.protocol === "http:" ? url : null;
}

/** Requires `//` and a host. URL parsers accept `https:/x` and `https:x`; sitemaps and robots.txt do not. */
export function isAbsoluteUrl(text: string): boolean {
  return /^https?:\/\/[^/]/i.test(text) && httpUrl(text) !== null;
}

export function upperCaseEscapes(text: string): string {
  return text.includes("%") ? text.replace(/%[0-9a-f]{2}/gi, (escaped) => escaped.toUpperCase()) : text;
}

/** Read from `href`, because `search` drops a bare trailing "?". */
export function pathAndQuery({ href, protocol }: URL): string {
  const fragment = href.indexOf("#");
  return href.slice(href.indexOf("/", protocol.length + 2), fragment < 0 ? undefined : fragment);
}

/** Runtimes differ on escaping ^ and | in a path, so these are hidden from the parser to make browser and CLI agree. */
const SHIELDED = "~^|";

function shieldedPath(text: string): string {
  const shielded = text.replace(/[~^|]/g, (character) => `~${SHIELDED.indexOf(character)}`);
  return pathAndQuery(new URL(shielded)).replace(/~(\d)/g, (_, index: string) => SHIELDED.charAt(Number(index)));
}

/** Reads a full URL or a path. Null for anything else. */
export function toTarget(text: string): UrlParts | null {
  const start = normalPathStart(text);
  if (start >= 0) return { origin: start > 0 ? text.slice(0, start) : null, path: text.slice(start) };
  const isPath = text.startsWith("/");
  const full = isPath ? `http://host${text}` : text;
  const url = httpUrl(full);
  if (!url) return null;
  const path = /[|^]/.test(full) ? shieldedPath(full) : pathAndQuery(url);
  return { origin: isPath ? null : url.origin, path: upperCaseEscapes(path) };
}

export function pathOf(url: string): string {
  const target = typeof url === "string" ? toTarget(url) : null;
  if (target) return target.path;
  throw new CanicrawlError("invalid-url", `${quote(String(url))} is not an http(s) URL or a path that starts with /`);
}

/** Like `pathOf`, for a URL that is already parsed. */
export function normalPath(url: URL): string {
  return pathOf(pathAndQuery(url));
}

/** The URL as it is tested: no credentials, no fragment. */
export function spell({ origin, path }: UrlParts): string {
  return (origin ?? "") + path;
}

/** A placeholder origin for a page whose real address is unknown. URLs on it are written as bare paths. */
export const NO_ORIGIN = "https://this-site.invalid";

export function originOf({ origin }: URL): string {
  return origin === NO_ORIGIN ? "" : origin;
}

/** A URL as it is requested. */
export function hrefOf(url: URL): string {
  return originOf(url) + pathAndQuery(url);
}

/** A form in which two spellings of one URL compare equal. */
export function addressOf(url: URL): string {
  return originOf(url) + normalPath(url);
}

/** Its answer shows what a site gives for a missing page. */
export const MADE_UP_PATH = "canicrawl-asks-for-a-page-that-is-not-there";

/** The reverse of `hrefOf`. */
export function urlOf(href: string): URL {
  return new URL(href.startsWith("/") ? NO_ORIGIN + href : href);
}

/** The first folder of a URL's path, or "/" for a page at the top. */
export function sectionOf(href: string): string {
  return /^(?:https?:\/\/[^/]*)?(\/[^/?]+\/)[^?]/.exec(href)?.[1] ?? "/";
}

/** Whether a path ends like the name of a download or an asset, and not of a page. */
export function isFilePath(path: string): boolean {
  return /\.(?!x?html?$|php$|aspx?$|jsp$)[a-z\d]{2,5}$/i.test(path);
}

/** Escapes that are not UTF-8 are left as they are. */
export function unescaped(text: string): string {
  return text.replace(/(?:%[0-9a-f]{2})+/gi, (run) => {
    try {
      return decodeURIComponent(run);
    } catch {
      return run;
    }
  });
}

/** Matches a filter against the decoded URL too, so that café finds caf%C3%A9. */
export function matchesText(url: string, text: string): boolean {
  return text === "" || [url, unescaped(url)].some((form) => form.toLowerCase().includes(text.toLowerCase()));
}

/** Whether the hosts are equal, ignoring www and the scheme. */
export function isSameSite(a: URL, b: URL): boolean {
  return a.host.replace(/^www\./, "") === b.host.replace(/^www\./, "");
}

/** Whether it is on the page's host, on any port, or on a subdomain of that host without its www. */
export function isOnHostsOf(page: URL, { hostname }: URL): boolean {
  return `.${hostname}`.endsWith(`.${page.hostname.replace(/^www\./, "")}`);
}

/** The host with www if it has none, and without if it has. */
export function withOtherWww(host: string): string {
  return host.startsWith("www.") ? host.slice("www.".length) : `www.${host}`;
}
