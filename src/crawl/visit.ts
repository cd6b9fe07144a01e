// Asks a site for one URL as a crawler would: robots.txt first, at every hop.

import { contentOf } from "../checks/page/judge.ts";
import type { Step, Visit } from "../checks/page/visit.ts";
import { groupBy, unique } from "../core/collections.ts";
import { PAGE_LIMITS, RENDER_LIMITS } from "../core/limits.ts";
import { addressOf, httpUrl, normalPath, urlOf } from "../core/url.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { isAction } from "../page/actions.ts";
import { isAttachment, isIndexedType, mediaTypeOf } from "../page/media-type.ts";
import type { Page } from "../page/page.ts";
import { canonicalOf } from "../page/relations.ts";
import { resourcesOf } from "../page/resources.ts";
import { followRedirects } from "../site/redirects.ts";
import type { Site } from "../site/site.ts";
import type { Web } from "../site/web.ts";
import { probesOf } from "./probes.ts";
import { resourceAnswer, withRefusalsChecked } from "./resource-answer.ts";
import { AS_RESOURCE, type StepOptions, takeStep } from "./step.ts";

export interface VisitOptions
  extends Pick<Visit, "crawler" | "now" | "isOneOfMany">,
    Omit<StepOptions, "userAgent" | "again"> {
  /** The input is a single file, so a meta refresh cannot be followed. */
  isFile?: boolean;
  /** The page is requested again with each of these crawlers' User-Agents. */
  askAs?: readonly Crawler[];
  /** Its stylesheets are left out of that, since a crawl asks for each once, at its end. */
  isInCrawl?: boolean;
  /** Whether to skip the target of a redirect or a canonical. */
  leaves?(url: URL): boolean;
}

/** For `leaves`: matches action URLs that would carry credentials. With a `preview`, all requests go there. */
export function actionsOn(web: Web, preview?: URL): (url: URL) => boolean {
  return (url) => web.hasCredentials(preview ?? url) && isAction(url);
}

type Chain = Pick<Visit, "steps" | "last" | "end">;

/** Whether a browser would save it, and go on showing the page that asked for it. */
function isDownload(step: Step): boolean {
  if (step.kind !== "page" || step.page.status !== 200 || step.page.document || step.page.looksLikeHtml) return false;
  const type = mediaTypeOf(step.page);
  const isShown = isIndexedType(type) || /json|script|css/.test(type);
  return isAttachment(step.page) || !isShown;
}

/** Whether the page is shown before it sends the browser on. */
function isLeftLater(step: Step): boolean {
  return (
    step.kind === "redirect" &&
    (step.redirect.kind === "script" || (step.redirect.kind === "refresh" && step.redirect.delay > 0))
  );
}

/** The chain up to the page that a download leaves on the screen, if it ends in one. */
function beforeDownload({ steps, last, end }: Chain): Chain | undefined {
  const shown = end === "arrived" && isDownload(last) ? steps.findLast(isLeftLater) : undefined;
  if (shown?.kind !== "redirect") return undefined;
  const { url, robots, page, scripts } = shown;
  const facts = { kind: "unrendered", why: "One of them starts a download, which ends the render." } as const;
  const stays: Step = { url, robots, kind: "page", page, scripts: scripts && { served: page, facts } };
  return { steps: steps.toSpliced(steps.indexOf(shown), Infinity, stays) as Chain["steps"], last: stays, end };
}

async function follow(site: Site, start: URL, options: VisitOptions): Promise<Chain> {
  const { crawler, render, leaves, isFile } = options;
  const chain = await followRedirects(start, {
    limit: PAGE_LIMITS.redirects,
    ask: async (url, isFirst): Promise<Step> =>
      !isFirst && leaves?.(url)
        ? { url, robots: null, kind: "unknown", isAction: true }
        : takeStep(site, url, crawler, isFirst ? options : { render }),
    targetOf: (step) => (step.kind === "redirect" ? step.redirect.target : null),
  });
  const [first] = chain.steps;
  return isFile && chain.last !== first && chain.last.kind === "unknown"
    ? { steps: [first], last: first, end: "not-followed" }
    : (beforeDownload(chain) ?? chain);
}

async function resourcesByOrigin(site: Site, page: Page): Promise<Visit["resources"]> {
  const byOrigin = groupBy(resourcesOf(page), ({ url }) => url.origin);
  const withRules = unique([page.url.origin, ...byOrigin.keys()]).map(async (origin, at) => {
    const rules = at < PAGE_LIMITS.resourceOrigins ? await site.rules(origin) : null;
    const failure = rules?.source.failure;
    return {
      origin,
      rules: failure ? null : rules,
      isDown: failure?.code === "unreachable",
      resources: byOrigin.get(origin) ?? [],
    };
  });
  return Promise.all(withRules);
}

function ownStyles(page: Page | null, { askAs = [], isInCrawl, leaves }: VisitOptions): string[] {
  return (page?.status === 200 && askAs.length > 0 && !isInCrawl ? resourcesOf(page) : [])
    .filter(({ kind, url }) => kind === "stylesheet" && url.origin === page?.url.origin && !leaves?.(url))
    .slice(0, RENDER_LIMITS.byName.stylesheets)
    .map(({ url }) => addressOf(url));
}

/** Those that robots.txt blocks are left out, since another rule tells of them. */
async function askForStyles(site: Site, page: Page, urls: string[], options: VisitOptions): Promise<Visit["styles"]> {
  const rules = await site.rules(page.url.origin);
  const asker = {
    factsAt: (url: URL) => site.page(url),
    isOwn: (url: URL) => url.origin === page.url.origin && !options.leaves?.(url),
    verdictOn: (url: URL) => rules?.check(options.crawler, normalPath(url)),
  };
  const asked = urls
    .filter((url) => asker.verdictOn(urlOf(url))?.allowed !== false)
    .map(async (url) => ({ url, answer: await resourceAnswer({ url, kind: "stylesheet", isModule: false }, asker) }));
  return withRefusalsChecked(site, await Promise.all(asked), () => page.url);
}

export async function visit(site: Site, url: URL, options: VisitOptions): Promise<Visit> {
  const { crawler, now, isOneOfMany, hasAddress = true } = options;
  const chain = await follow(site, url, options);
  const page = contentOf(chain);
  const canonical = page && hasAddress && chain.last.kind !== "blocked" ? canonicalOf(page)?.url : undefined;
  const image = hasAddress && chain.last.kind === "page" && page?.status === 200 && page.document?.onlyImage;
  const imageUrl = image && httpUrl(image, page.base);
  const styleUrls = ownStyles(page, options);
  const [resources, canonicalTarget, onlyImage, styles, probes] = await Promise.all([
    page && chain.last.kind !== "blocked" ? resourcesByOrigin(site, page) : [],
    page && canonical && canonical !== addressOf(page.url) && !options.leaves?.(urlOf(canonical))
      ? takeStep(site, urlOf(canonical), crawler)
      : null,
    imageUrl && imageUrl.origin === page.url.origin && !options.leaves?.(imageUrl)
      ? takeStep(site, imageUrl, crawler, { again: AS_RESOURCE })
      : undefined,
    page && styleUrls.length > 0 ? askForStyles(site, page, styleUrls, options) : [],
    options.askAs ? probesOf(site, { ...chain, now, hasAddress, isOneOfMany }, options.askAs, styleUrls) : [],
  ]);
  return { crawler, now, isOneOfMany, hasAddress, ...chain, resources, canonicalTarget, onlyImage, styles, probes };
}
