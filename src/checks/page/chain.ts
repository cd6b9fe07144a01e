// Rules about the redirect chain that leads to the page, and the robots.txt at each step.

import { uniqueBy } from "../../core/collections.ts";
import { wasNotRequested } from "../../core/fetcher.ts";
import { clip } from "../../core/text.ts";
import { addressOf, hrefOf, NO_ORIGIN } from "../../core/url.ts";
import { directivesOf } from "../../page/directives.ts";
import { isPermanent } from "../../page/redirect.ts";
import { canonicalOf } from "../../page/relations.ts";
import type { SiteRules } from "../../site/rules.ts";
import { LET_TESTER_IN } from "../../site/source.ts";
import {
  type ExampleResponse,
  notAskedProblem,
  ROBOTS_FORBIDDEN,
  ROBOTS_UNREADABLE,
  rulesAbout,
  UNDOCUMENTED,
  unreadableProblem,
} from "../rule.ts";
import { GATE_RULES } from "./gates.ts";
import type { Step, Visit } from "./visit.ts";

const rule = rulesAbout<Visit>();

/** The longest redirect chain that Google advises. */
export const ADVISED_REDIRECTS = 3;

function to(location: string, status = 301): ExampleResponse {
  return { status, headers: { location } };
}

function filesOf({ steps }: Visit): SiteRules[] {
  return uniqueBy(
    steps.flatMap(({ robots }) => robots?.rules ?? []),
    ({ source }) => source.name,
  );
}

function redirectsOf({ steps }: Visit): (Step & { kind: "redirect"; from: string })[] {
  return steps.flatMap((step) => (step.kind === "redirect" ? { ...step, from: clip(hrefOf(step.url)) } : []));
}

export const CHAIN_RULES = [
  rule({
    id: "challenged",
    severity: "warning",
    uncertain: true,
    explanation:
      "A firewall answered this tester with a puzzle for browsers, so the page was not seen. The challenge's status and noindex are not the site's, and crawlers that the firewall knows may well get through.",
    fix: LET_TESTER_IN,
    bad: { "/": { status: 403, headers: { "cf-mitigated": "challenge" } } },
    good: { "/": {} },
    check: ({ last }) =>
      last.kind === "failed" &&
      last.failure.code === "challenged" && { message: `${clip(last.at)} was not seen: ${last.failure.cause}.` },
  }),
  rule({
    id: "not-checked",
    severity: "warning",
    explanation:
      "We did not ask for the page, because robots.txt keeps canicrawl itself out, or a server's limit for visitors was reached. That says nothing of what crawlers get.",
    bad: { "/": {}, "/robots.txt": "User-agent: canicrawl\nDisallow: /\n" },
    good: { "/": {}, "/robots.txt": "User-agent: canicrawl\nAllow: /\n" },
    check: ({ last }) =>
      last.kind === "failed" && wasNotRequested(last.failure) && notAskedProblem(last.at, last.failure),
  }),
  rule({
    ...ROBOTS_FORBIDDEN,
    bad: { "/": {}, "/robots.txt": { status: 403 } },
    good: { "/": {}, "/robots.txt": { status: 404 } },
    check: (visit) =>
      filesOf(visit).flatMap(({ source, isWithheld }) =>
        isWithheld ? { cause: source.name, message: `${source.name}: ${source.meaning}` } : [],
      ),
  }),
  rule({
    ...ROBOTS_UNREADABLE,
    bad: { "/": {}, "/robots.txt": to("/") },
    good: { "/": {}, "/robots.txt": "User-agent: *\nDisallow:\n" },
    check: (visit) => filesOf(visit).flatMap((rules) => unreadableProblem(rules) ?? []),
  }),
  rule({
    id: "https-downgrade",
    severity: "warning",
    explanation: "A redirect leads from https to http.",
    fix: "Redirect to the https URL.",
    bad: { "/": to("http://example.com/new"), "http://example.com/new": {} },
    good: { "/": to("/new"), "/new": {} },
    check: (visit) =>
      redirectsOf(visit)
        .filter(({ url }) => url.origin !== NO_ORIGIN)
        .filter(({ url, redirect }) => url.protocol === "https:" && redirect.target.protocol === "http:")
        .map(({ from }) => ({ message: `${from} redirects from https down to http.` })),
  }),
  rule({
    id: "temporary-redirect",
    severity: "note",
    explanation: "After a 302, 303, 307 or a delayed refresh, Google may go on showing the old URL.",
    fix: "For a lasting move, use a 301 or 308. Never for a redirect to a login, or by country.",
    bad: { "/": to("/new", 302), "/new": {} },
    good: { "/": to("/new", 308), "/new": {} },
    check: (visit) =>
      redirectsOf(visit)
        .filter(({ redirect }) => !isPermanent(redirect))
        .map(({ from }) => ({
          message: `The redirect from ${from} is temporary, so Google may go on showing that URL.`,
        })),
  }),
  ...GATE_RULES,
  rule({
    id: "noindex-on-redirect",
    severity: "warning",
    uncertain: true,
    explanation:
      "A URL both redirects and says noindex. Google does not document which wins. The alias pages of Hugo and Astro, which also name their target as canonical, do not count.",
    fix: "Keep one of the two.",
    bad: { "/": { status: 301, headers: { location: "/new", "x-robots-tag": "noindex" } }, "/new": {} },
    good: { "/": to("/new"), "/new": {} },
    check: (visit) =>
      redirectsOf(visit).flatMap(({ page, from, redirect }) => {
        const isAlias = page.document !== null && canonicalOf(page)?.url === addressOf(redirect.target);
        const { noindexes } = directivesOf(page, visit.crawler, visit.now);
        return noindexes
          .filter(({ line }) => !isAlias || line === null)
          .map(({ source, line }) => ({
            ...((line === null && page.byHost?.headerRules?.["x-robots-tag"]) || { line }),
            message: `${from} redirects, but also has ${source}. ${UNDOCUMENTED}`,
          }));
      }),
  }),
  rule({
    id: "long-chain",
    severity: "warning",
    explanation: `There are more than ${ADVISED_REDIRECTS} redirects in a row, the most that Google advises.`,
    fix: "Redirect straight to the final URL.",
    bad: { "/": to("/a"), "/a": to("/b"), "/b": to("/c"), "/c": to("/d"), "/d": {} },
    good: { "/": to("/a"), "/a": to("/b"), "/b": to("/c"), "/c": {} },
    check: (visit) =>
      visit.end !== "loop" &&
      redirectsOf(visit).length > ADVISED_REDIRECTS && {
        message: `There are more than ${ADVISED_REDIRECTS} redirects in a row, the most that Google advises.`,
      },
  }),
  rule({
    id: "refresh-not-followed",
    severity: "warning",
    uncertain: true,
    explanation: "A file redirects by a meta refresh. With no network, the page that it leads to is not checked.",
    fix: "Check that URL too.",
    given: { as: "file" },
    bad: { "/": { head: '<meta http-equiv="refresh" content="0; url=/new">' } },
    good: { "/": { head: '<meta http-equiv="refresh" content="300">' } },
    check: ({ last, end }) =>
      end === "not-followed" &&
      last.kind === "redirect" &&
      last.redirect.kind === "refresh" && {
        message: `The page redirects to ${clip(hrefOf(last.redirect.target))} by a meta refresh, which was not followed. Google would index that URL instead.`,
      },
  }),
  rule({
    id: "url-unknown",
    severity: "note",
    uncertain: true,
    explanation: "A file was checked without its URL, which its canonical and the robots.txt would need.",
    fix: "Give the URL that it will have.",
    given: { as: "file with no URL" },
    bad: { "/": { head: '<link rel="canonical" href="https://example.com/">' } },
    good: { "/": {} },
    check: ({ hasAddress, last, resources }) =>
      !hasAddress &&
      (resources.some(({ rules }) => rules) || ("page" in last && canonicalOf(last.page) !== null)) && {
        message: "The page's URL was not given, so robots.txt and the canonical were not held against it.",
      },
  }),
] as const;
