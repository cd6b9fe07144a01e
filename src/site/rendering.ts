// Renders a page as Google documents, and turns what the browser drew into facts.

import { messageOf } from "../core/errors.ts";
import { isFetchFailure, type Network } from "../core/fetcher.ts";
import { RENDER_LIMITS } from "../core/limits.ts";
import { clip } from "../core/text.ts";
import { addressOf, hrefOf, httpUrl, NO_ORIGIN, urlOf } from "../core/url.ts";
import { runsNoScripts } from "../crawlers/crawler.ts";
import { readDocument } from "../page/document.ts";
import type { RefusedRequest, RenderedFacts, RenderFacts } from "../page/facts.ts";
import { fillsPage } from "../page/placeholder.ts";
import { isNearlyEmpty, withFullUrls, withoutLines } from "../page/rendered.ts";
import type { Browser, GivenResponse, RenderOptions } from "./browser.ts";
import type { RulesOf } from "./gatherer.ts";
import { PageLoader } from "./page-loader.ts";
import { Responses } from "./responses.ts";
import { asFailure } from "./robots-facts.ts";

function notDrawn(url: URL, error: unknown): RenderFacts {
  if (isFetchFailure(error)) return { ...asFailure(error), at: hrefOf(url) };
  return { kind: "unrendered", why: `The browser failed: ${clip(messageOf(error), 200)}.`, failed: true };
}

function sampleOf(loaded: ReadonlyMap<string, string>): RenderedFacts["loaded"] {
  const first = (most: number, ...types: string[]): string[] =>
    [...loaded]
      .flatMap(([url, type]) => (types.includes(type) ? url : []))
      .sort()
      .slice(0, most);
  const { stylesheets, data, scripts } = RENDER_LIMITS.byName;
  return {
    styles: first(stylesheets, "stylesheet"),
    content: [...first(data, "fetch", "xhr"), ...first(scripts, "script")],
  };
}

export class Renderer {
  readonly #network: Network;
  readonly #browser: Browser;
  readonly #responses: Responses;

  constructor(network: Network, browser: Browser) {
    this.#network = network;
    this.#browser = browser;
    this.#responses = new Responses(network.fetcher);
  }

  /** A page that was just fetched need not be fetched again. */
  keep(url: URL, response: GivenResponse): void {
    this.#responses.keepDocument(url, response);
  }

  async render(url: URL, rulesOf: RulesOf, options: RenderOptions): Promise<RenderFacts> {
    const loader = new PageLoader(url, { ...this.#network, ...options, rulesOf, responses: this.#responses });
    const drawn = await this.#browser.draw(url, loader, options).catch((error) => notDrawn(url, error));
    if (loader.fatal) throw loader.fatal;
    if (typeof drawn === "string") return { kind: "unrendered", why: drawn };
    if ("kind" in drawn) return drawn;
    if (!options.crawler.runsScripts)
      return { kind: "unrendered", why: runsNoScripts(options.crawler), screenshot: drawn.screenshot };
    const { html, location, movedTo, rejected, ...rest } = drawn;
    const target = movedTo ? httpUrl(movedTo) : null;
    const isMoved = target && (await loader.mayMoveTo(target));
    const shown = httpUrl(location) ?? url;
    const isRouted = addressOf(shown) !== addressOf(url);
    const document = html === null ? null : withoutLines(readDocument(html));
    // An unsent request to another site, such as a tracker, matters only if the page is empty without it.
    const isEmpty = (document && isNearlyEmpty(document)) || fillsPage(rest, true);
    const unasked = loader.unasked.find(({ at }) => isEmpty || urlOf(at).origin === url.origin);
    if (unasked) return unasked;
    // With the folder's address unknown, no API's CORS can allow it, so these rejections are uncertain.
    const byBrowser = rejected
      .filter((each) => !loader.refused.has(each.url))
      .map((each): RefusedRequest => (url.origin === NO_ORIGIN ? { ...each, uncertain: true } : each));
    return {
      kind: "rendered",
      document: document && isRouted ? withFullUrls(document, shown) : document,
      movedTo: isMoved ? hrefOf(target) : null,
      routedTo: isRouted ? hrefOf(shown) : undefined,
      refused: [...loader.refused.values(), ...byBrowser].sort((a, b) => (a.url < b.url ? -1 : 1)),
      ...(loader.closable.size > 0 && { closable: [...loader.closable].sort() }),
      ...(loader.loaded.size > 0 && { loaded: sampleOf(loader.loaded) }),
      ...rest,
    };
  }
}
