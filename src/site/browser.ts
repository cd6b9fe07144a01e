// What a browser is to a job. It has no network: it asks its `Loader` for everything.

import type { Header, Reply } from "../core/fetcher.ts";
import { clip } from "../core/text.ts";
import { hrefOf } from "../core/url.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import type { Placeholder, RefusedRequest, ScriptError } from "../page/facts.ts";

export interface GivenResponse extends Omit<Reply, "body"> {
  body: Uint8Array;
}

/** Stands for the origin of a frame that no server gave, such as one with srcdoc, or that is sandboxed. */
export const OPAQUE_ORIGIN = "null";

/** How a render's facts name a URL. The loader's refusals and the browser's own are matched by it. */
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
   * Null for the page itself and its workers. For a frame, the origin of every document that it or a frame around it
   * has held, the page's aside.
   */
  frameOrigins: string[] | null;
}

export interface Loader {
  /** Null for a request that is refused. A redirect comes back as a new request. */
  load(request: BrowserRequest): Promise<GivenResponse | null>;
  /** Whether requests are waiting for our own pace. That time is not the page's. */
  isPacing(): boolean;
}

export interface RenderOptions {
  crawler: Crawler;
  /** The user asked for rendering, and did not only leave it to the default. */
  isAskedFor: boolean;
  hasScreenshot: boolean;
}

export interface RenderResult {
  /** The DOM as HTML, with shadow roots flattened. Null where the page never let the browser go. */
  html: string | null;
  /** What its address bar shows. */
  location: string;
  /** The other URL that it tried to load. */
  movedTo: string | undefined;
  /** What the browser's own rules kept from the page. */
  rejected: RefusedRequest[];
  errors: ScriptError[];
  placeholder: Placeholder | undefined;
  mainLength: number | undefined;
  timedOut: boolean;
  screenshot?: string;
}

export interface Browser {
  /** Text in place of a page tells why there is no browser to use. It rejects where the browser fails on this page. */
  draw(url: URL, loader: Loader, options: RenderOptions): Promise<RenderResult | string>;
}
