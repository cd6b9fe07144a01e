// What is wrong with the redirect and header rules of a folder's host.

import { uniqueBy } from "../../core/collections.ts";
import type { HostName } from "../../core/hosts.ts";
import { clip, count } from "../../core/text.ts";
import { pathOf } from "../../core/url.ts";
import { causeText } from "../page/cause.ts";
import { ADVISED_REDIRECTS } from "../page/chain.ts";
import { lacksContent } from "../page/failure.ts";
import { isPermanentHop, type PageResult } from "../page/judge.ts";
import { type Problem, rulesAbout } from "../rule.ts";
import { isMeantForSearch, isOrdinaryPage, SEVERAL } from "./excluded.ts";
import type { GraphPage, SiteGraph } from "./graph.ts";

/** The URLs that the hosts which a folder could be on would answer differently. */
export function doubtsIn(pages: readonly Pick<SiteGraph["pages"][number], "hops">[]): Problem[] {
  const hops = uniqueBy(
    pages.flatMap((page) => page.hops.filter(({ doubt }) => doubt)),
    ({ url }) => url,
  );
  return hops.map(({ url, doubt, rule }) => ({
    url,
    ...rule,
    cause: "hosts differ",
    message: `Hosts differ on ${clip(url)}: ${doubt}. Name the host with --hosted-on.`,
    fix: "Say which host it is, or write the rule in a form that all of them take alike.",
  }));
}

/** Rules with these faults have each their own reason or target, so they are not folded into one finding. */
const TOLD_APART = ["dropped", "not-deployed", "missing-target", "hidden-file"];

/** Scripts draw its home page, so its routes need the fallback. */
function isApp({ pages: [home], contentAt }: SiteGraph): boolean {
  const { servedLength = 0, textLength = 0 } = (home && contentAt(home)) ?? {};
  return home !== undefined && (lacksContent(home) || servedLength < textLength / 2);
}

const WITHOUT_CLEAN_URLS: Partial<Record<HostName, { outcome: string; fix: string }>> = {
  vercel: {
    outcome: "answers 404, since Vercel serves that page only with its .html unless cleanUrls is set",
    fix: 'Add "cleanUrls": true to vercel.json.',
  },
  "single-page": {
    outcome: "gets the home page, since the usual try_files finds that page only with its .html",
    fix: "Put $uri.html in try_files, before the fallback. If it is there, check a preview in place of the folder.",
  },
};

/** The other hosts add .html to a URL by themselves. */
function withoutCleanUrls({ host, pages, pageAt, madeUp }: SiteGraph): Problem[] {
  const told = host?.name && WITHOUT_CLEAN_URLS[host.name];
  const likeMadeUp = new Set(madeUp?.matches);
  const isMissing = (page: GraphPage | undefined): boolean => page?.status !== 200 || likeMadeUp.has(page);
  const missed =
    told &&
    pages.find(
      (page) =>
        !page.redirected && (page.status === 404 || likeMadeUp.has(page)) && !isMissing(pageAt(`${page.url}.html`)),
    );
  if (!missed) return [];
  return [{ url: missed.url, cause: "clean-urls", message: `${clip(missed.url)} ${told.outcome}.`, fix: told.fix }];
}

/** Why an old URL's place in search does not pass to a page, though the rule that moves it for good works. */
function lostMove(old: PageResult, { home, pageAt }: SiteGraph): Omit<Problem, "url"> | false {
  const { url, finalUrl, reason, hops } = old;
  const [named, robots] = [clip(pathOf(url)), hops[0]?.robots];
  const isForSearch =
    finalUrl?.startsWith(home) &&
    isOrdinaryPage({ url, depth: 0 }, home) &&
    isMeantForSearch({ url: finalUrl, depth: 0 }, home);
  if (!isForSearch || !hops.every(isPermanentHop)) return false;
  if (robots?.allowed === false)
    return (
      reason === "ok" && {
        cause: "old URL blocked",
        message: `${named} is blocked by line ${robots.line} of robots.txt, so Google does not see its redirect.`,
        fix: "If the old URL was ever in search, let it be crawled.",
      }
    );
  if (reason === "noindex" || reason === "blocked-by-robots")
    return {
      cause: "target closed",
      message: `${named} ${causeText([old])}.`,
      fix: "If the old URL was ever in search, point the rule at a page that can be indexed.",
    };
  // A crawled URL's chain is reported with its page.
  return (
    hops.length - 1 > ADVISED_REDIRECTS &&
    !pageAt(url) && {
      cause: "long chain",
      message: `${named} takes ${hops.length - 1} redirects to arrive, and Google advises ${ADVISED_REDIRECTS} at most.`,
      fix: "Point the rule straight at the final URL.",
    }
  );
}

function sentHome(oldUrls: readonly PageResult[], { home }: SiteGraph): Problem[] {
  const sent = oldUrls.filter(
    ({ url, finalUrl, hops }) =>
      finalUrl === home &&
      hops.every(isPermanentHop) &&
      isMeantForSearch({ url, depth: 0 }, home) &&
      !/\/(?:index\.\w+|home\/?)$/.test(url),
  );
  return (sent.length < SEVERAL ? [] : sent).map(({ url, hops }) => ({
    url: hops[0]?.rule?.file,
    ...hops[0]?.rule,
    cause: "to the home page",
    heading: `${count(sent.length, "rule sends", "rules send")} old pages to the home page, which Google takes for soft 404s.`,
    message: `${clip(pathOf(url))} is sent to the home page.`,
    fix: "Point each at its successor, where it has one.",
  }));
}

/** `oldUrls` are those that the folder's rules redirect, each followed to its end. */
export interface HostedSite {
  site: SiteGraph;
  oldUrls: readonly PageResult[];
}

export const HOST_RULES = [
  rulesAbout<HostedSite>()({
    id: "host-rule",
    severity: "warning",
    explanation:
      "In a folder, a rule is dropped by the host, is shadowed by a file or an earlier rule, loops, leads to a 404 or to a page that is kept out of search, takes too many steps, is hidden by robots.txt, or is temporary by default. Also: the configuration publishes another folder, CNAME names another domain, Cloudflare Pages has no 404.html for a site that is no app, or the host is not known and that matters. A loop between the bare domain and www is an error.",
    given: { as: "folder" },
    bad: { "/index.html": {}, "/_redirects": "/old /gone 301" },
    good: { "/index.html": {}, "/_redirects": "/old / 301" },
    check: ({ site, oldUrls }) =>
      site.host && [
        ...site.host.problems
          .filter(({ cause }) => cause !== "no-404-page" || !isApp(site))
          .map(({ cause, rule, about, message, fix }) => ({
            url: rule?.file ?? site.home,
            ...rule,
            ...(cause === "domain-loop" && { severity: "error" as const }),
            cause: TOLD_APART.includes(cause) ? message : cause,
            about,
            message,
            fix,
          })),
        ...oldUrls.flatMap((old) => {
          const rule = old.hops.find((hop) => hop.rule)?.rule;
          const problem = rule && old.redirected && lostMove(old, site);
          return problem ? { url: rule.file, ...rule, ...problem } : [];
        }),
        ...sentHome(oldUrls, site),
        ...withoutCleanUrls(site),
        ...doubtsIn(site.pages),
      ],
  }),
] as const;
