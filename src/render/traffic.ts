// Intercepts all requests of a page, its frames and its workers, passes them to the loader, and detects network idle.

import { STATUS_CODES } from "node:http";
import type { Protocol } from "devtools-protocol";
import { ensure } from "../core/collections.ts";
import type { Header } from "../core/fetcher.ts";
import { RENDER_LIMITS } from "../core/limits.ts";
import { addressOf, httpUrl } from "../core/url.ts";
import type { RefusedRequest } from "../page/facts.ts";
import { type GivenResponse, type Loader, OPAQUE_ORIGIN, recordedUrl } from "../site/browser.ts";
import type { Session } from "./devtools.ts";

type Paused = Protocol.Fetch.RequestPausedEvent;

/** The browser's Accept-Language. It is removed from requests, since Googlebot sends none. */
export const LANGUAGE = "en-US";

/** The page counts as idle after this long without a request. */
const QUIET_MS = 50;
/** How long to wait for requests whose end the browser never reports: unread bodies and worker scripts. */
const UNFINISHED_MS = 1000;
/** A page may set a cookie and reload. */
const RELOADS = 2;
/** A navigation that gets no content leaves the page as it is. */
const NO_CONTENT: GivenResponse = { status: 204, headers: [], body: new Uint8Array() };
/** The stand-in origin for a frame that the browser has not reported. */
const UNKNOWN_ORIGIN = "unknown";
const FORBIDDEN_BY_POLICY = "the page's Content-Security-Policy forbids it";

const BLOCKED_BY: Partial<Record<Protocol.Network.BlockedReason, string>> = {
  csp: FORBIDDEN_BY_POLICY,
  "content-type": "its Content-Type is wrong",
  "corp-not-same-origin": "its Cross-Origin-Resource-Policy forbids it",
  "corp-not-same-site": "its Cross-Origin-Resource-Policy forbids it",
};

function typeOf(resourceType: string, headers: Protocol.Network.Headers = {}): string {
  if (resourceType === "XHR" || resourceType === "Preflight") return "fetch";
  // That is how the browser asks for a favicon.
  return resourceType === "Other" && headers.Accept?.startsWith("image/") ? "image" : resourceType.toLowerCase();
}

function headersOf({ request }: Paused): Header[] {
  return Object.entries(request.headers)
    .map(([name, value]): Header => [name.toLowerCase(), value])
    .filter(([name, value]) => name !== "accept-language" || value !== LANGUAGE);
}

interface Frame {
  parent?: string;
  origins: Set<string>;
}

export class Traffic {
  /** Where a script tried to send the page. */
  movedTo: string | undefined;
  readonly rejected = new Map<string, RefusedRequest>();
  /** Some script or data of the page's did not arrive. */
  hasFailures = false;
  readonly #url: URL;
  readonly #mainFrame: string;
  readonly #loader: Loader;
  readonly #frames = new Map<string, Frame>();
  /** Requests that the page has started and not finished reading, by the browser's id. */
  readonly #unfinished = new Map<string, Protocol.Network.RequestWillBeSentEvent>();
  readonly #loading = { page: 0, frames: 0 };
  #documents = 0;
  #activeAt = performance.now();
  #framesSince: number | undefined;
  #requests = 0;

  constructor(url: URL, mainFrame: string, loader: Loader) {
    this.#url = url;
    this.#mainFrame = mainFrame;
    this.#loader = loader;
  }

  /** The number of requests that the page has started. */
  get requests(): number {
    return this.#requests;
  }

  get isLoading(): boolean {
    return this.#loading.page > 0 || (this.#loading.frames > 0 && this.#waitsForFrames);
  }

  /** Whether the page is waiting for a request that our own rate limit delays. */
  get isHeldBack(): boolean {
    return this.#loading.page > 0 && this.#loader.isPacing();
  }

  get isQuiet(): boolean {
    const sinceActive = performance.now() - this.#activeAt;
    return !this.isLoading && sinceActive >= (this.#unfinished.size > 0 ? UNFINISHED_MS : QUIET_MS);
  }

  get #waitsForFrames(): boolean {
    this.#framesSince ??= performance.now();
    return performance.now() - this.#framesSince < RENDER_LIMITS.frameMs;
  }

  /** Intercepts a session's requests. Called for the page, and for each frame with its own process. */
  watchFrame(session: Session): Promise<unknown> {
    session.on("Page.frameAttached", ({ frameId, parentFrameId }) => {
      this.#frame(frameId).parent = parentFrameId;
    });
    session.on("Network.requestWillBeSent", (request) => {
      if (!/^(?:https?|blob):/.test(request.request.url) || !this.#touch(request.frameId)) return;
      this.#unfinished.set(request.requestId, request);
      this.#requests++;
    });
    session.on("Network.loadingFinished", ({ requestId }) => this.#finish(requestId));
    session.on("Network.loadingFailed", (failure) => this.#fail(failure));
    session.on("Fetch.requestPaused", (paused) =>
      this.#answer(session, paused, this.#originsOf(paused.frameId, paused.resourceType === "Document")),
    );
    // We supply the response bodies, so the browser need not buffer them.
    const buffers = { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 0 };
    return Promise.all([session.send("Network.enable", buffers), session.send("Fetch.enable", {})]);
  }

  /** Reports fetches blocked by Content-Security-Policy, which never start and so raise no failure event. */
  watchPolicy(session: Session): Promise<unknown> {
    session.on("Audits.issueAdded", ({ issue }) => {
      const {
        blockedURL = "",
        violatedDirective,
        isReportOnly,
      } = issue.details.contentSecurityPolicyIssueDetails ?? {};
      if (violatedDirective === "connect-src" && !isReportOnly) this.#reject(blockedURL, "fetch", FORBIDDEN_BY_POLICY);
    });
    return session.send("Audits.enable");
  }

  /** A shared worker has the rights of a frame of its origin. */
  watchWorker(session: Session, url: string): Promise<unknown> {
    const origins = [URL.parse(url)?.origin ?? UNKNOWN_ORIGIN];
    session.on("Fetch.requestPaused", (paused) => this.#answer(session, paused, origins));
    return session.send("Fetch.enable", {});
  }

  #frame(id: string): Frame {
    return ensure(this.#frames, id, () => ({ origins: new Set() }));
  }

  /** The origins of a frame and its ancestors, or null for the main frame. A new frame uses its parent's. */
  #originsOf(id: string | undefined, isOpening = false): string[] | null {
    if (id === this.#mainFrame) return null;
    const frame = id === undefined ? undefined : this.#frames.get(id);
    if (!frame) return [UNKNOWN_ORIGIN];
    return [
      ...(frame.origins.size > 0 || isOpening ? frame.origins : [OPAQUE_ORIGIN]),
      ...(this.#originsOf(frame.parent) ?? []),
    ];
  }

  /** Records activity in a frame, and returns whether we still wait for that frame. */
  #touch(frameId: string | undefined): boolean {
    const counts = frameId === this.#mainFrame || this.#waitsForFrames;
    if (counts) this.#activeAt = performance.now();
    return counts;
  }

  #finish(requestId: string): void {
    const request = this.#unfinished.get(requestId);
    if (request) this.#touch(request.frameId);
    this.#unfinished.delete(requestId);
  }

  #fail({ requestId, type, corsErrorStatus, blockedReason, errorText }: Protocol.Network.LoadingFailedEvent): void {
    const request = this.#unfinished.get(requestId);
    this.#finish(requestId);
    const detail = corsErrorStatus
      ? `its CORS headers do not let this page read it (${corsErrorStatus.corsError})`
      : errorText === "net::ERR_TOO_MANY_REDIRECTS"
        ? "its redirects lead nowhere"
        : blockedReason && BLOCKED_BY[blockedReason];
    if (detail && request?.frameId === this.#mainFrame) this.#reject(request.request.url, typeOf(type), detail);
  }

  #reject(href: string, type: string, detail: string): void {
    const parsed = httpUrl(href);
    if (!parsed || this.rejected.size >= RENDER_LIMITS.requests) return;
    const url = recordedUrl(parsed);
    this.rejected.set(url, { url, type, outcome: "failed", detail });
    this.hasFailures = true;
  }

  /** Whether the main frame may navigate here. Only the first load and a few reloads are followed. */
  #mayNavigate(url: URL, method: string): boolean {
    if (this.#documents === 0 || (method === "GET" && addressOf(url) === addressOf(this.#url))) {
      if (this.#documents > RELOADS) this.#reject(url.href, "document", "the page reloads itself without end");
      return this.#documents++ <= RELOADS;
    }
    if (method === "GET") this.movedTo ??= url.href;
    // The loader refuses a form's POST, and reports it.
    return method !== "GET";
  }

  async #load(paused: Paused, frameOrigins: string[] | null): Promise<GivenResponse | null> {
    const { request, resourceType, frameId } = paused;
    const [url, type] = [httpUrl(request.url), typeOf(resourceType, request.headers)];
    if (!url) return null;
    const isNavigation = type === "document" && !frameOrigins;
    if (isNavigation && !this.#mayNavigate(url, request.method)) return NO_CONTENT;
    if (type === "document" && frameOrigins) this.#frame(frameId).origins.add(url.origin);
    const response = await this.#loader.load({
      url,
      method: request.method,
      type,
      headers: headersOf(paused),
      frameOrigins,
    });
    this.hasFailures ||= !frameOrigins && (type === "script" || type === "fetch") && (response?.status ?? 400) >= 400;
    return response ?? (isNavigation ? NO_CONTENT : null);
  }

  async #answer(session: Session, paused: Paused, frameOrigins: string[] | null): Promise<void> {
    const { requestId, frameId } = paused;
    const part = frameOrigins ? "frames" : "page";
    const refuse = () => session.send("Fetch.failRequest", { requestId, errorReason: "Failed" });
    this.#loading[part]++;
    try {
      const response = await this.#load(paused, frameOrigins);
      if (!response) return await refuse();
      const { status, headers, body } = response;
      await session
        .send("Fetch.fulfillRequest", {
          requestId,
          responseCode: status,
          responsePhrase: STATUS_CODES[status] ?? "Unknown",
          responseHeaders: headers.map(([name, value]) => ({ name, value })),
          body: Buffer.from(body.buffer, body.byteOffset, body.length).toString("base64"),
        })
        .catch(refuse);
    } finally {
      this.#loading[part]--;
      this.#touch(frameId);
    }
  }
}
