// What every crawler meets first: robots.txt, the home page and the sitemap.

import { isGone } from "../../core/fetcher.ts";
import { list, quote } from "../../core/text.ts";
import type { Crawler } from "../../crawlers/crawler.ts";
import type { SourceInfo } from "../../site/source.ts";
import type { PageResult } from "../page/judge.ts";
import { DEPLOY_THE_SITE } from "../page/stand-ins.ts";
import { isEligible } from "../page/state.ts";
import { type CheckRule, type Example, rulesAbout } from "../rule.ts";
import { SOUND as SITEMAP } from "../sitemap/examples.ts";
import { hasHoldingTitle } from "./placeholders.ts";

export interface EntryPoints {
  robots: SourceInfo;
  /** Crawlers that the whole site is closed to, and the lines that close it. */
  closed: (Crawler & { lines: number[] })[];
  home: PageResult;
  /** Advice on the home page's noindex, where its cause is recognised, such as a WordPress setting. */
  homeCause: string | undefined;
  /** Every page gives an error, a soft one included. */
  isAllMissing: boolean;
  /** The crawl is of a path that is not meant to have a page. */
  isOnlyPrefix: boolean;
  /** The home page names its own index.html as canonical, and that can be indexed. */
  livesAtIndexFile: boolean;
  hasSitemap: boolean;
}

const rule = rulesAbout<EntryPoints>();

const SOUND: Example = { "/": {}, "/robots.txt": "User-agent: *\nDisallow:\n", ...SITEMAP };
const SERVE_IT = "Make /robots.txt answer 200 with your rules, to every client.";

/** Googlebot and Bingbot are left to a lint rule. Blocking AI training is a valid choice, so it has no rule. */
function closedTo<Purpose extends "search" | "ai-search">(
  purpose: Purpose,
  example: string,
): CheckRule<`${Purpose}-closed`, EntryPoints> {
  const effect = purpose === "search" ? "found" : "cited";
  return {
    id: `${purpose}-closed`,
    severity: purpose === "search" ? "warning" : "note",
    explanation: `The whole site is closed to a main ${purpose} crawler, so it cannot be ${effect} there.`,
    fix: `If that is not meant, allow ${purpose} crawlers with the generator.`,
    bad: { ...SOUND, "/robots.txt": `User-agent: ${example}\nDisallow: /\n` },
    good: SOUND,
    check({ closed }) {
      const group = closed.filter(
        (crawler) => crawler.main && crawler.purpose === purpose && crawler.name !== "Bingbot",
      );
      if (group.length === 0 || closed.some(({ name }) => name === "Googlebot")) return null;
      return {
        line: group[0]?.lines[0],
        message: `The whole site is closed to ${list(group.map(({ name }) => name))}, so it cannot be ${effect} there.`,
      };
    },
  };
}

export const ENTRY_POINT_RULES = [
  rule({
    id: "robots-fails",
    severity: "error",
    explanation: "robots.txt answers with a server error, which stops Google from crawling the site.",
    fix: SERVE_IT,
    bad: { ...SOUND, "/robots.txt": { status: 500 } },
    good: SOUND,
    check: ({ robots: { state, meaning } }) => state === "unreachable" && { message: meaning ?? "" },
  }),
  rule({
    id: "robots-unknown",
    severity: "warning",
    explanation: "robots.txt is refused, or redirects to something else, such as a login page.",
    fix: SERVE_IT,
    bad: { ...SOUND, "/robots.txt": { status: 403 } },
    good: SOUND,
    check: ({ robots }) =>
      robots.meaning !== null &&
      robots.state !== "unreachable" &&
      !isGone(robots.status) && { message: robots.meaning },
  }),
  rule({
    id: "no-robots-txt",
    severity: "note",
    explanation: "The site has no robots.txt, so everything is allowed.",
    fix: "Nothing, unless you want to block something or name a sitemap.",
    bad: { ...SOUND, "/robots.txt": { status: 404 } },
    good: SOUND,
    check: ({ robots }) => isGone(robots.status) && { message: robots.meaning ?? "" },
  }),
  closedTo("search", "Applebot"),
  closedTo("ai-search", "OAI-SearchBot"),
  rule({
    id: "home-not-indexable",
    severity: "error",
    explanation:
      "The home page cannot be indexed. For a canonical to another page, or a soft 404 while some other page works, it is a warning. For a path that only has pages under it, it is a note.",
    bad: { ...SOUND, "/": { headers: { "x-robots-tag": "noindex" } } },
    good: SOUND,
    check({ home, homeCause, isAllMissing, isOnlyPrefix, livesAtIndexFile }) {
      const { url, reason, status, finalState, indexable, summary, nextStep, rule: hostRule } = home;
      if (isEligible(finalState) || livesAtIndexFile || (finalState === "unknown" && reason !== "leaves-site"))
        return null;
      if (isOnlyPrefix)
        return {
          url,
          severity: "note",
          message: `This path itself answers ${status}, and is neither listed nor linked from here. The pages under it were taken from the sitemaps.`,
          fix: "If it should have a page, restore that.",
        };
      const isSure =
        indexable === false || finalState === "blocked" || (isAllMissing && (finalState === "soft-404" || hostRule));
      return {
        url,
        ...hostRule,
        severity: isSure ? "error" : "warning",
        message: `The home page may not be indexed. ${summary}`,
        fix: homeCause ?? nextStep ?? undefined,
      };
    },
  }),
  rule({
    id: "holding-page",
    severity: "warning",
    explanation: "By its title, the home page is a holding page, such as one that says that the site is coming soon.",
    fix: DEPLOY_THE_SITE,
    bad: { ...SOUND, "/": "<!doctype html><title>Coming soon</title><h1>Coming soon</h1>" },
    good: SOUND,
    check: ({ home: { url, title, finalState, findings } }) =>
      !findings.some(({ id }) => id === "holding-page") &&
      isEligible(finalState) &&
      hasHoldingTitle({ title }) && {
        url,
        message: `The home page is titled ${quote(title ?? "")}, so it is probably not the site's own.`,
      },
  }),
  rule({
    id: "no-sitemap",
    severity: "note",
    explanation: "robots.txt names no sitemap, and there is none at /sitemap.xml.",
    fix: "For a large or new site, make one and name it in a Sitemap line.",
    bad: { ...SOUND, "/sitemap.xml": { status: 404 } },
    good: SOUND,
    check: ({ hasSitemap }) =>
      !hasSitemap && { message: "robots.txt names no sitemap, and there is none at /sitemap.xml." },
  }),
] as const;
