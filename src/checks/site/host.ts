// What is wrong with the redirect and header rules of a folder's host.

import { uniqueBy } from "../../core/collections.ts";
import { clip } from "../../core/text.ts";
import { lacksContent } from "../page/failure.ts";
import { type Problem, rulesAbout } from "../rule.ts";
import type { SiteGraph } from "./graph.ts";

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

/** Vercel alone does not add .html to a URL by itself. */
function withoutCleanUrls({ host, pages, pageAt }: SiteGraph): Problem[] {
  const missed = (host?.name === "vercel" ? pages : []).find(
    ({ url, status, redirected }) => status === 404 && !redirected && pageAt(`${url}.html`)?.status === 200,
  );
  if (!missed) return [];
  const message = `${clip(missed.url)} answers 404, since Vercel serves that page only with its .html unless cleanUrls is set.`;
  return [{ url: missed.url, cause: "clean-urls", message, fix: 'Add "cleanUrls": true to vercel.json.' }];
}

export const HOST_RULES = [
  rulesAbout<SiteGraph>()({
    id: "host-rule",
    severity: "warning",
    explanation:
      "In a folder, a rule is dropped by the host, is shadowed by a file or an earlier rule, loops, leads to a 404, or is temporary by default. Also: the configuration publishes another folder, CNAME names another domain, Cloudflare Pages has no 404.html for a site that is no app, or the host is not known and that matters. A loop between the bare domain and www is an error.",
    given: { as: "folder" },
    bad: { "/index.html": {}, "/_redirects": "/old /gone 301" },
    good: { "/index.html": {}, "/_redirects": "/old / 301" },
    check: (site) =>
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
        ...withoutCleanUrls(site),
        ...doubtsIn(site.pages),
      ],
  }),
] as const;
