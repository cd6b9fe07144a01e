import type { Fetcher, Network, Reply } from "../core/fetcher.ts";
import { ROBOTS_LIMITS } from "../core/limits.ts";
import { MADE_UP_PATH } from "../core/url.ts";
import type { UnknownFacts } from "../page/facts.ts";
import type { HtmlReader } from "../page/html.ts";
import type { Downloaded } from "../page/read.ts";
import { ROBOTS_PATH } from "../robots/robots.ts";
import type { Browser } from "./browser.ts";
import { either, type Gatherer, NotHere, type RulesOf } from "./gatherer.ts";
import type { ObedientFetcher } from "./own-rules.ts";
import type { Renderer } from "./rendering.ts";
import { asFailure } from "./robots-facts.ts";

function asUnknown(error: unknown): UnknownFacts {
  if (!(error instanceof NotHere)) throw error;
  return { kind: "unknown" };
}

/** Access to other sites when a folder or a preview is checked. Only rendered pages use it. */
export interface Elsewhere {
  fetcher: Fetcher;
  rulesOf: RulesOf;
}

export interface FetchingOptions extends Omit<Network, "fetcher"> {
  browser?: Browser;
  /** Reads HTML in another thread. */
  readHtml?: HtmlReader;
  elsewhere?: Elsewhere;
}

type Requests = Pick<ObedientFetcher, "fetcher" | "robots">;

/** The parsers are loaded by their first use, so that a job on robots.txt alone starts fast. */
export function fetching(
  { fetcher, robots }: Requests,
  { browser, elsewhere, readHtml, ...network }: FetchingOptions,
): Gatherer {
  const forPages = { ...network, fetcher: elsewhere ? either(fetcher, elsewhere.fetcher) : fetcher };
  let renderer: Promise<Renderer> | undefined;
  const rendererOf = (): Promise<Renderer> | undefined => {
    renderer ??= browser && import("./rendering.ts").then(({ Renderer }) => new Renderer(forPages, browser));
    return renderer;
  };
  return {
    robots: (origin) => robots(origin).catch(asUnknown),
    async page(url, userAgent, again, isResource) {
      const [{ downloadPage, factsOf }, read, keeper] = [
        await import("../page/read.ts"),
        readHtml ?? (await import("../page/html.ts")).readHtml,
        userAgent ? undefined : await rendererOf(),
      ];
      const download = async (whole: Reply): Promise<Downloaded> => {
        const [reply, listed] = userAgent || again ? await (await import("./listed.ts")).listedIn(whole) : [whole];
        const downloaded = await downloadPage(reply, {
          shortBytes: userAgent && url.pathname === ROBOTS_PATH ? ROBOTS_LIMITS.bytes : undefined,
          readsErrorPage: url.pathname.endsWith(MADE_UP_PATH),
          isResource,
        });
        if (downloaded.html) keeper?.keep(url, { ...reply, body: downloaded.html.bytes });
        return listed ? { ...downloaded, facts: { ...downloaded.facts, listed } } : downloaded;
      };
      // The HTML is read once the connection is free, so the next page is fetched meanwhile.
      return fetcher(url, download, { userAgent, isResource })
        .then((downloaded) => factsOf(downloaded, read))
        .catch(asFailure)
        .catch(asUnknown);
    },
    async render(url, ownRules, options) {
      const rulesOf: RulesOf = async (origin) => (await ownRules(origin)) ?? elsewhere?.rulesOf(origin) ?? null;
      return (await rendererOf())?.render(url, rulesOf, options) ?? { kind: "unknown" };
    },
    async sitemap(url, onEntries) {
      const { readSitemapReply } = await import("../sitemap/read.ts");
      return fetcher(url, (reply) => readSitemapReply(reply, onEntries))
        .catch(asFailure)
        .catch(asUnknown);
    },
  };
}
