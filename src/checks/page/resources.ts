// Each resource is judged by its own host's robots.txt.

import { groupBy } from "../../core/collections.ts";
import { clip, list, quote } from "../../core/text.ts";
import { addressOf, isOnHostsOf, NO_ORIGIN, normalPath, urlOf } from "../../core/url.ts";
import type { Crawler } from "../../crawlers/crawler.ts";
import { findCrawler } from "../../crawlers/find.ts";
import { GOOGLEBOT } from "../../crawlers/select.ts";
import type { Page } from "../../page/page.ts";
import type { Resource } from "../../page/resources.ts";
import type { Decider } from "../../robots/robots.ts";
import { LOCAL_ADDRESS_FIX, localAddressProblem } from "../local-address.ts";
import { type Problem, rulesAbout } from "../rule.ts";
import type { AskedResource, Visit } from "./visit.ts";

export interface BlockedResource extends Decider {
  url: string;
  kind: Resource["kind"];
  crawler: string;
}

const rule = rulesAbout<Visit & { blockedResources: BlockedResource[] }>();

const IMAGE_CRAWLER = findCrawler("Googlebot-Image");
const PREVIEWERS = {
  "og:image": ["facebookexternalhit", "LinkedInBot"].map(findCrawler),
  "twitter:image": [findCrawler("Twitterbot")],
};

function fetchersOf({ kind }: Resource, crawler: Crawler, hasTwitterImage: boolean): Crawler[] {
  // X (Twitter) falls back to og:image only where the page has no twitter:image.
  if (kind === "og:image") return [...PREVIEWERS[kind], ...(hasTwitterImage ? [] : PREVIEWERS["twitter:image"])];
  if (kind === "twitter:image") return PREVIEWERS[kind];
  return kind === "image" && crawler === GOOGLEBOT ? [crawler, IMAGE_CRAWLER] : [crawler];
}

export function blockedResourcesOf({ resources: byOrigin, crawler }: Visit): BlockedResource[] {
  const hasTwitterImage = byOrigin.some(({ resources }) => resources.some(({ kind }) => kind === "twitter:image"));
  return byOrigin.flatMap(({ rules, resources }) =>
    resources.flatMap((resource) =>
      fetchersOf(resource, crawler, hasTwitterImage).flatMap((fetcher) => {
        const verdict = rules?.check(fetcher, normalPath(resource.url));
        if (!verdict || verdict.allowed) return [];
        return {
          url: addressOf(resource.url),
          kind: resource.kind,
          crawler: fetcher.name,
          line: verdict.line,
          rule: verdict.rule,
        };
      }),
    ),
  );
}

function issuesFor(blocked: BlockedResource[], effectOf: (kind: Resource["kind"]) => string): Problem[] {
  return [...groupBy(blocked, ({ url, kind, line }) => `${url} ${kind} ${line}`).values()].map((same) => {
    const [{ url, kind, line, rule: text }] = same;
    const why =
      line === null
        ? "its host's robots.txt answers with an error"
        : `line ${line} of its host's robots.txt, ${quote(text ?? "")}`;
    return {
      url,
      cause: `${kind} ${URL.parse(url)?.origin ?? ""} ${line}`,
      severity: kind === "image" || kind === "font" ? "note" : "warning",
      message: `The ${kind} ${clip(url)} is blocked for ${list(same.map(({ crawler }) => crawler))}: ${why}. ${effectOf(kind)}`,
    };
  });
}

export function failureOf({ answer }: AskedResource): string | undefined {
  if (!answer?.unseen) return answer?.failure;
  return answer.failsAlone ? `${answer.failure} while the page is served` : undefined;
}

/** The page's base, another port of its host, or a subdomain. A third party's silence is not the site's fault. */
function isOwnOrigin(origin: string, { url, base }: Page): boolean {
  return origin === base.origin || isOnHostsOf(url, urlOf(origin));
}

/** The first stylesheet on each of the site's own hosts that gave no answer. Only a render shows whether a script is needed. */
function onSilentHosts({ resources: byOrigin, last }: Visit): Resource[] {
  return byOrigin
    .filter(({ origin, isDown }) => isDown && last.kind === "page" && isOwnOrigin(origin, last.page))
    .flatMap(({ resources }) => resources.find(({ kind }) => kind === "stylesheet") ?? []);
}

const STYLED = { "/": { head: '<link rel="stylesheet" href="/site.css">' } };
export const STYLESHEET_EXAMPLES = {
  bad: STYLED,
  good: { ...STYLED, "/site.css": { headers: { "content-type": "text/css" }, text: "p { margin: 0 }" } },
};
const BLOCKS_ASSETS = { "/robots.txt": "User-agent: *\nDisallow: /assets/\n" };

export const RESOURCE_RULES = [
  rule({
    id: "blocked-resource",
    severity: "warning",
    explanation:
      "robots.txt blocks a stylesheet, a script or anything that the page preloads, so the page is rendered without it. For an image or a font it is a note.",
    fix: "If the page needs it, allow it.",
    bad: { "/": { head: '<link rel="modulepreload" href="/assets/app.js">' }, ...BLOCKS_ASSETS },
    good: { "/": { head: '<link rel="modulepreload" href="/app.js">' }, ...BLOCKS_ASSETS },
    check: ({ blockedResources }) =>
      issuesFor(
        blockedResources.filter(({ kind }) => !(kind in PREVIEWERS)),
        (kind) => (kind === "image" ? "It stays out of image search." : "The page is rendered without it."),
      ),
  }),
  rule({
    id: "blocked-preview-image",
    severity: "warning",
    explanation: "robots.txt keeps the crawlers that make link previews from og:image or twitter:image.",
    fix: "Allow the image for those crawlers.",
    bad: { "/": { head: '<meta property="og:image" content="/assets/card.png">' }, ...BLOCKS_ASSETS },
    good: { "/": { head: '<meta property="og:image" content="/card.png">' }, ...BLOCKS_ASSETS },
    check: ({ blockedResources }) =>
      issuesFor(
        blockedResources.filter(({ kind }) => kind in PREVIEWERS),
        () => "Shared links show no picture.",
      ),
  }),
  rule({
    id: "local-resource",
    severity: "warning",
    explanation: "A public page loads a stylesheet or a script from a local address, which no crawler can reach.",
    fix: LOCAL_ADDRESS_FIX,
    given: { as: "file" },
    bad: { "/": { head: '<script src="http://localhost:5173/app.js"></script>' } },
    good: { "/": { head: '<script src="/app.js"></script>' } },
    check: ({ resources: byOrigin, last }) =>
      byOrigin
        .flatMap(({ resources }) => resources.filter(({ kind }) => kind === "stylesheet" || kind === "script"))
        .flatMap(({ url, kind, line }) => {
          const problem = localAddressProblem(kind, url.href, last.url.origin);
          return problem?.severity === "error" ? { ...problem, severity: "warning" as const, line } : [];
        }),
  }),
  rule({
    id: "broken-resource",
    severity: "warning",
    explanation:
      "One of the page's own first stylesheets answers with an error, with endless redirects, with a web page or under a type that a browser refuses, or leads to a blocked URL, so Google renders the page without it.",
    fix: "Deploy the file, or correct its URL or its type.",
    ...STYLESHEET_EXAMPLES,
    check: ({ styles = [] }) =>
      styles.flatMap((style) => {
        const [{ url }, failure] = [style, failureOf(style)];
        return failure ? { url, cause: url, message: `The stylesheet ${clip(url)} ${failure}.` } : [];
      }),
  }),
  rule({
    id: "resource-host-down",
    severity: "warning",
    explanation:
      "A stylesheet is on a subdomain, another port or the host of the page's base, and that gives no answer for its robots.txt. Google then loads nothing from it.",
    fix: "Bring that host back, or correct the URL.",
    bad: { "/": { head: '<link rel="stylesheet" href="https://static.example.com/site.css">' } },
    good: { "/": { head: '<link rel="stylesheet" href="https://fonts.example.net/site.css">' } },
    check: (visit) =>
      onSilentHosts(visit).map(({ url, line }) => ({
        line,
        cause: url.origin,
        message: `The stylesheet ${clip(url.href)} is on a host that gives no answer, so the page may be rendered without it.`,
      })),
  }),
  rule({
    id: "resources-not-checked",
    severity: "note",
    explanation: "Some resources are on a host whose robots.txt was not given or not reached.",
    fix: "Check that those hosts let crawlers in.",
    given: { as: "file" },
    bad: { "/": { head: '<script src="https://cdn.example.net/app.js"></script>' } },
    good: { "/": { head: '<script src="/app.js"></script>' }, ...BLOCKS_ASSETS },
    check(visit) {
      const told = new Set(onSilentHosts(visit).map(({ url }) => url.origin));
      const origins = visit.resources
        .filter(({ origin, rules, resources }) => !rules && resources.length > 0 && !told.has(origin))
        .map(({ origin }) => (origin === NO_ORIGIN ? "this site" : origin));
      return (
        origins.length > 0 && {
          message: `Resources on ${list(origins, 3)} were not checked, as their robots.txt was not read.`,
        }
      );
    },
  }),
] as const;
