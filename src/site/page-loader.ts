// Answers the requests of one rendered page. Each obeys robots.txt and goes through our own fetcher, and none can
// change anything on a server.

import {
  headerOf,
  isFetchFailure,
  isSuccess,
  isTurnedAway,
  type Network,
  type PageRequest,
  type Responder,
  wasNotRequested,
} from "../core/fetcher.ts";
import { PAGE_LIMITS, RENDER_LIMITS } from "../core/limits.ts";
import { isLocalName } from "../core/site.ts";
import { byteSize, clip, quote } from "../core/text.ts";
import { hrefOf, isOnHostsOf, isSameSite, normalPath } from "../core/url.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { mayBeClosed, shapeOf } from "../generate/closing.ts";
import { isAction } from "../page/actions.ts";
import { isAnalytics } from "../page/analytics.ts";
import type { NotFetchedFacts, RefusedRequest } from "../page/facts.ts";
import { mediaTypeOf } from "../page/media-type.ts";
import { affectsContent } from "../page/rendered.ts";
import { toBytes } from "../robots/bytes.ts";
import {
  type BrowserRequest,
  type GivenResponse,
  type Loader,
  OPAQUE_ORIGIN,
  type RenderOptions,
  recordedUrl,
} from "./browser.ts";
import { NotHere, type RulesOf } from "./gatherer.ts";
import type { Responses } from "./responses.ts";
import { asFailure } from "./robots-facts.ts";

/** Connection-level headers, and those that would reveal details of the user's machine. */
const UNSENT_HEADERS = /^(?:host|connection|content-length|accept-encoding|user-agent|sec-ch-.*)$/;
/** Not passed to the browser: the body is already decompressed, and must never be saved as a download. */
const UNPASSED_HEADERS = /^(?:content-(?:encoding|length|disposition)|transfer-encoding|connection)$/;
const NEVER_LOADED = new Set([
  "media",
  "texttrack",
  "ping",
  "manifest",
  "eventsource",
  "prefetch",
  "cspviolationreport",
]);
const CUT_BY_GOOGLE = new Set(["script", "stylesheet", "document"]);
/** A page may have many of these, so they have a budget of their own. */
const COSMETIC_TYPES = new Set(["image", "font"]);
/** Data files may be larger than Google's limit for a script. */
const DATA_BYTES = RENDER_LIMITS.bytes / 2;
const LOGIN = /\b(?:log|sign)[-_]?[io]n\b/i;
const DATA_FILE = /\.(?:json|md|ya?ml|csv|txt)$/i;
/** Matches a tag at the start. An old script may also start with an HTML comment, but no tag follows it. */
const STARTS_AS_HTML = /^\s*(?:<!--.*?-->\s*)?<(?!!--)/s;
const OWN_FILES: Responder = { origin: null, isPrivate: true };

/** A placeholder for every image, so that a script that waits for one can continue. */
const ANY_IMAGE: GivenResponse = {
  status: 200,
  headers: [
    ["content-type", "image/svg+xml"],
    ["access-control-allow-origin", "*"],
  ],
  body: toBytes('<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200"/>'),
};

type Refusal = Omit<RefusedRequest, "url" | "type">;

function uncertainFailure(detail: string): Refusal {
  return { outcome: "failed", detail, uncertain: true };
}

function pastLimit(limit: string): Refusal {
  return { outcome: "past-limit", detail: `the page is past our limit of ${limit}`, uncertain: true };
}

/** For a preflight, the method that it asks about. */
function methodOf(request: BrowserRequest): string {
  return (request.method === "OPTIONS" && headerOf(request, "access-control-request-method")) || request.method;
}

function isPrefetch({ headers }: BrowserRequest): boolean {
  return headers.some(([name, value]) =>
    /^(?:sec-)?purpose$/.test(name) ? value.startsWith("prefetch") : name.endsWith("-prefetch"),
  );
}

function forBrowser(response: GivenResponse, type: string, { runsScripts }: Crawler): GivenResponse {
  const headers = response.headers.filter(([name]) => !UNPASSED_HEADERS.test(name));
  if (type !== "document") return { ...response, headers };
  // A page with no type would be downloaded.
  if (!headerOf(response, "content-type")) headers.push(["content-type", "text/html"]);
  if (!runsScripts) headers.push(["content-security-policy", "script-src 'none'"]);
  return { ...response, headers };
}

/** Any fault in a response that is still delivered to the page. */
function faultOf(response: GivenResponse, { url, type }: BrowserRequest): Refusal | null {
  const { status, body } = response;
  if (status >= 400)
    return {
      outcome: "failed",
      detail: `it answered ${status}`,
      status,
      ...(isTurnedAway(status) && { uncertain: true }),
    };
  const target = status >= 300 && URL.parse(headerOf(response, "location") ?? "", url);
  if (target && (type === "fetch" || type === "xhr") && LOGIN.test(target.pathname) && !LOGIN.test(url.pathname))
    return { outcome: "failed", detail: "it was redirected to a login", uncertain: true };
  if (CUT_BY_GOOGLE.has(type) && body.length > PAGE_LIMITS.bytes)
    return { outcome: "too-large", detail: "Googlebot reads only the first 2 MB of it", uncertain: true };
  // A single-page app's server answers every unknown path with the app's HTML shell.
  const wanted = type === "script" ? "a script" : type === "fetch" && DATA_FILE.test(url.pathname) && "data";
  const isPage =
    mediaTypeOf(response) === "text/html" && STARTS_AS_HTML.test(String.fromCharCode(...body.subarray(0, 512)));
  return wanted && isSuccess(status) && isPage
    ? { outcome: "failed", detail: `it answered with a page, not ${wanted}` }
    : null;
}

export interface LoaderOptions extends RenderOptions, Omit<Network, "fetcher"> {
  responses: Responses;
  rulesOf: RulesOf;
}

export class PageLoader implements Loader {
  /** The page's own failed or refused requests, by URL. Requests from its frames are not recorded. */
  readonly refused = new Map<string, RefusedRequest>();
  /** The page's own requests for scripts and data that we chose not to send. */
  readonly unasked: NotFetchedFacts[] = [];
  /** The shapes of the paths on its own origin that it asks for, and that a rule for waste could match. */
  readonly closable = new Set<string>();
  /** The stylesheets, scripts and data that it got from its own site, by their URLs without the query, which may hold a key. */
  readonly loaded = new Map<string, string>();
  /** An error that ends the whole job, such as its cancellation. */
  fatal: unknown;
  readonly #url: URL;
  readonly #options: LoaderOptions;
  readonly #spent = {
    page: { requests: 0, bytes: 0 },
    frames: { requests: 0, bytes: 0 },
    cosmetic: { requests: 0, bytes: 0 },
  };
  readonly #asked = new Set<string>();
  /** For each origin that has served a frame, whether it always did so from a private address. */
  readonly #privateFrames = new Map<string, boolean>();
  #from: Responder | undefined;

  constructor(url: URL, options: LoaderOptions) {
    this.#url = url;
    this.#options = options;
  }

  async load(request: BrowserRequest): Promise<GivenResponse | null> {
    const { type } = request;
    if (NEVER_LOADED.has(type) || isPrefetch(request)) return null;
    const path = request.url.pathname + request.url.search;
    const isOwn = type !== "document" && request.url.origin === this.#url.origin;
    if (isOwn && mayBeClosed(path) && this.closable.size < RENDER_LIMITS.requests) this.closable.add(shapeOf(path));
    if (type === "image" && !this.#options.hasScreenshot) return ANY_IMAGE;
    const answer = await this.#answer(request).catch((error): Refusal => {
      if (error instanceof NotHere) return uncertainFailure("it is not among the files that were given");
      if (!isFetchFailure(error)) this.fatal ??= error;
      else if (wasNotRequested(error) && !request.frameOrigins && affectsContent(request)) {
        this.unasked.push({ ...asFailure(error), at: hrefOf(request.url) });
        return { ...uncertainFailure(error.message), outcome: "not-asked" };
      }
      return uncertainFailure(isFetchFailure(error) ? error.message : "the check ended");
    });
    if ("outcome" in answer) {
      this.#note(request, answer);
      return null;
    }
    this.#note(request, faultOf(answer, request));
    if (type !== "document" && isOnHostsOf(this.#url, request.url) && !request.frameOrigins && isSuccess(answer.status))
      this.loaded.set(request.url.origin + request.url.pathname, type);
    const body = CUT_BY_GOOGLE.has(type) ? answer.body.subarray(0, PAGE_LIMITS.bytes) : answer.body;
    return forBrowser({ ...answer, body }, type, this.#options.crawler);
  }

  isPacing(): boolean {
    return this.#options.isPacing?.() ?? false;
  }

  /** Whether the page may navigate to this URL. A refusal is recorded. */
  async mayMoveTo(url: URL): Promise<boolean> {
    const page = this.#from ?? OWN_FILES;
    const usesCredentials =
      page.origin !== null &&
      url.origin !== page.origin &&
      url.origin !== this.#url.origin &&
      this.#options.credentialedOrigins?.includes(url.origin);
    const refusal = usesCredentials
      ? uncertainFailure("another origin's page may not use your credentials")
      : await this.#outOfReach(url, page);
    this.#note({ url, type: "document", frameOrigins: null }, refusal);
    return !refusal;
  }

  #note(
    { url, type, frameOrigins }: Pick<BrowserRequest, "url" | "type" | "frameOrigins">,
    refusal: Refusal | null,
  ): void {
    if (frameOrigins || (refusal?.outcome === "past-limit" && COSMETIC_TYPES.has(type))) return;
    const href = recordedUrl(url);
    if (refusal && this.refused.size <= RENDER_LIMITS.requests) this.refused.set(href, { url: href, type, ...refusal });
    // A retry succeeded.
    else if (!refusal && this.refused.get(href)?.outcome === "failed") this.refused.delete(href);
  }

  /** A cross-origin frame, and any frame inside it, gets none of the page's privileges. */
  #initiatorOf(request: BrowserRequest, page: Responder): Responder {
    const others = request.frameOrigins?.filter((origin) => origin !== this.#url.origin) ?? [];
    if (others.length === 0 && headerOf(request, "origin") !== OPAQUE_ORIGIN) return page;
    const isPrivate = (origin: string): boolean => origin === OPAQUE_ORIGIN || this.#privateFrames.get(origin) === true;
    return { origin: null, isPrivate: page.isPrivate && others.every(isPrivate) };
  }

  /** Refuses a private address early. The fetcher would too, but only after fetching the host's robots.txt. */
  async #outOfReach(url: URL, initiator: Responder): Promise<Refusal | null> {
    if (initiator.isPrivate || url.origin === this.#url.origin || !(await this.#options.reachesPrivate?.(url)))
      return null;
    return uncertainFailure(`${url.hostname} is a private address, which a page on a public one may not reach`);
  }

  /** Checked here and not in the browser, which sees an http preview under its https address. */
  #isMixedContent({ url, type }: BrowserRequest, page: Responder): boolean {
    const isSecure = (page.origin ?? this.#url.origin).startsWith("https:");
    return isSecure && url.protocol === "http:" && type !== "image" && !isLocalName(url.hostname);
  }

  #withheld(request: BrowserRequest): Refusal | null {
    const method = methodOf(request);
    if (method === "GET" || method === "HEAD") return null;
    // Analytics post plain text, with no preflight. A cross-origin API needs one, for its JSON or its key.
    const asksForData = request.url.origin === this.#url.origin || request.method === "OPTIONS";
    return {
      outcome: "withheld",
      detail: `it is a ${clip(method, 10)}, and we send only GET`,
      ...(asksForData && !isAnalytics(request.url) && { uncertain: true }),
    };
  }

  /**
   * Refuses action URLs that would carry credentials, from any frame, since the browser may hold a session cookie.
   * A preview has two origins to check: its real one, and the address that it is shown at.
   */
  #action(url: URL, { origin }: Responder): Refusal | null {
    const hasCredentials = origin !== null && this.#options.credentialedOrigins?.includes(origin);
    return hasCredentials && (url.origin === origin || isSameSite(url, this.#url)) && isAction(url)
      ? { outcome: "withheld", detail: "it looks like an action, and would carry credentials", uncertain: true }
      : null;
  }

  async #blocked(url: URL): Promise<Refusal | null> {
    const rules = await this.#options.rulesOf(url.origin);
    if (rules?.facts.kind === "failed") return uncertainFailure(rules.facts.cause);
    const { allowed = true, line, rule } = rules?.check(this.#options.crawler, normalPath(url)) ?? {};
    if (allowed) return null;
    const detail = line
      ? `line ${line} of its host's robots.txt, ${quote(rule ?? "")}`
      : "its host's robots.txt answers with an error";
    return { outcome: "blocked", detail };
  }

  async #answer(request: BrowserRequest): Promise<GivenResponse | Refusal> {
    const { url, type, frameOrigins } = request;
    if (!this.#from) {
      const page = await this.#options.responses.document(this.#url);
      this.#from = page.from ?? OWN_FILES;
      return page;
    }
    if (this.#isMixedContent(request, this.#from))
      return { outcome: "failed", detail: "it is on http, which browsers refuse for a page on https" };
    const withheld = this.#withheld(request);
    if (withheld) return withheld;
    const spent = this.#spent[frameOrigins ? "frames" : COSMETIC_TYPES.has(type) ? "cosmetic" : "page"];
    if (++spent.requests > RENDER_LIMITS.requests) return pastLimit(`${RENDER_LIMITS.requests} requests`);
    const initiator = this.#initiatorOf(request, this.#from);
    const refusal =
      this.#action(url, this.#from) ?? (await this.#outOfReach(url, initiator)) ?? (await this.#blocked(url));
    if (refusal) return refusal;
    if (spent.bytes > RENDER_LIMITS.bytes) return pastLimit(byteSize(RENDER_LIMITS.bytes));

    const response = await this.#fetch(request, initiator);
    spent.bytes += response.body.length;
    if (response.body.length > DATA_BYTES) return pastLimit(`${byteSize(DATA_BYTES)} for one file`);
    if (spent.bytes > RENDER_LIMITS.bytes) return pastLimit(byteSize(RENDER_LIMITS.bytes));
    if (type === "document")
      this.#privateFrames.set(
        url.origin,
        this.#privateFrames.get(url.origin) !== false && (response.from ?? OWN_FILES).isPrivate,
      );
    return response;
  }

  #fetch({ url, type, method, headers }: BrowserRequest, initiator: Responder): Promise<GivenResponse> {
    const { responses } = this.#options;
    const page = { method, headers: headers.filter(([name]) => !UNSENT_HEADERS.test(name)), initiator } as PageRequest;
    const limit = CUT_BY_GOOGLE.has(type) ? PAGE_LIMITS.bytes : DATA_BYTES;
    const isData = type === "fetch" || type === "document";
    // A page that asks again is polling or retrying, and wants a new answer.
    const key = `${method} ${url.href}`;
    if (isData && this.#asked.has(key)) return responses.fetch(url, page, limit);
    this.#asked.add(key);
    return responses.shared(url, page, limit, isData ? ["referer"] : ["referer", "cookie"]);
  }
}
