// The browser interface that jobs use. The browser has no network access: every request goes through its `Loader`.

import type { Header, Reply } from "../core/fetcher.ts";
import { clip } from "../core/text.ts";
import { hrefOf } from "../core/url.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import type { Placeholder, RefusedRequest, RenderedFacts, ScriptError } from "../page/facts.ts";

export interface GivenResponse extends Omit<Reply, "body"> {
  body: Uint8Array;
}

/** The origin of a sandboxed frame, or of one that came from no server, such as a srcdoc frame. */
export const OPAQUE_ORIGIN = "null";

/** The form of a URL in render facts, and the key that matches the loader's refusals with the browser's. */
export function recordedUrl(url: URL): string {
  return clip(hrefOf(url), 500);
}

export interface BrowserRequest {
  url: URL;
  method: string;
  /** Such as script, fetch or document. */
  type: string;
  headers: Header[];
  /**
   * Null for the page itself and its workers. For a frame, the origins of all documents that it or an ancestor frame
   * has loaded, excluding the top page.
   */
  frameOrigins: string[] | null;
}

export interface Loader {
  /** Null for a request that is refused. A redirect comes back as a new request. */
  load(request: BrowserRequest): Promise<GivenResponse | null>;
  /** Whether requests are delayed by our own rate limiting. That time does not count against the page. */
  isPacing(): boolean;
}

export interface RenderOptions {
  crawler: Crawler;
  /** The user asked for rendering explicitly. */
  isAskedFor: boolean;
  hasScreenshot: boolean;
}

export interface RenderResult {
  /** The DOM as HTML, with shadow roots flattened. Null if the page kept the browser unresponsive. */
  html: string | null;
  /** The URL in the address bar. */
  location: string;
  /** The URL that the page tried to navigate to. */
  movedTo: string | undefined;
  /** Requests that the browser itself blocked. */
  rejected: RefusedRequest[];
  errors: ScriptError[];
  placeholder: Placeholder | undefined;
  mainLength: number | undefined;
  askedFor?: RenderedFacts["askedFor"];
  timedOut: boolean;
  screenshot?: string;
}

export interface Browser {
  /** Returns a string with the reason if no browser is available. Rejects if the browser fails on this page. */
  draw(url: URL, loader: Loader, options: RenderOptions): Promise<RenderResult | string>;
}
