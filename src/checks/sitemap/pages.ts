// Rules about the page check's results for URLs that a sitemap lists.

import { clip } from "../../core/text.ts";
import { causeOf } from "../page/cause.ts";
import { contentFlawOf } from "../page/failure.ts";
import type { PageResult } from "../page/judge.ts";
import { isEligible } from "../page/state.ts";
import { type RuleDescription, rulesAbout } from "../rule.ts";
import { SOUND } from "./examples.ts";

const rule = rulesAbout<PageResult>();

const good = { ...SOUND, "/": {} };
const KETTLES = "<!doctype html><title>Kettles</title><p>Our kettles boil water faster with the lid on.</p>";

export const NOT_INDEXABLE: RuleDescription<"page-not-indexable"> = {
  id: "page-not-indexable",
  severity: "error",
  explanation:
    "A URL that is listed, or has clicks, leads to no page that can be indexed. The mistake is often the page's, and not the sitemap's. For a soft 404 it is a warning.",
  bad: { ...SOUND, "/": { headers: { "x-robots-tag": "noindex" } } },
  good,
};

export const PAGE_REDIRECTS: RuleDescription<"page-redirects"> = {
  id: "page-redirects",
  severity: "warning",
  explanation: "A listed URL redirects.",
  fix: "If the redirect is meant, and the final URL works, list that instead.",
  bad: { ...SOUND, "/": { status: 301, headers: { location: "/new" } }, "/new": {} },
  good,
};

export const PAGE_CANONICALISED: RuleDescription<"page-canonicalised"> = {
  id: "page-canonicalised",
  severity: "warning",
  explanation: "A listed URL names another as its canonical, or a crawled page names one on another site.",
  fix: "If it is a page in its own right, point its canonical at itself. If it is a copy, list the canonical URL instead.",
  bad: { ...SOUND, "/": { head: '<link rel="canonical" href="https://example.com/main">' }, "/main": {} },
  good,
};

export const LACKS_CONTENT: RuleDescription<"page-lacks-content"> = {
  id: "page-lacks-content",
  severity: "warning",
  explanation:
    "A listed page can be indexed, but is empty, is not sent as HTML, is a server's own page, is one of three or more that are alike, or ends in an error. The wrong type is an error.",
  fix: "Restore their content. If they are meant to be one page, list only that one.",
  bad: { ...SOUND, "/": "<!doctype html><title>Kettles</title>" },
  good,
};

export const DUPLICATE_PAGE: RuleDescription<"duplicate-page"> = {
  id: "duplicate-page",
  severity: "warning",
  explanation:
    "Several URLs have the same title and text, and none names another as its canonical, so Google chooses one itself.",
  fix: "If they are meant to be one page, redirect the others or name that one as their canonical. If not, mend what makes them the same, such as an error page.",
  bad: {
    ...SOUND,
    "/sitemap.xml": "https://example.com/\nhttps://example.com/index.html\n",
    "/": KETTLES,
    "/index.html": KETTLES,
  },
  good,
};

export const LISTED_PAGE_RULES = [
  rule({
    ...NOT_INDEXABLE,
    check(page) {
      const { finalState, finalUrl, url, summary, nextStep } = page;
      if (isEligible(finalState) || finalState === "canonicalised" || finalState === "unknown") return null;
      const fix = `${nextStep} Only if the page is meant to stay out of search, stop listing it.`;
      const severity = page.reason === "ok" ? "warning" : undefined;
      return { cause: causeOf(page), severity, fix, message: `${clip(finalUrl ?? url)}: ${summary}` };
    },
  }),
  rule({
    ...LACKS_CONTENT,
    check(page) {
      const flaw = isEligible(page.finalState) && contentFlawOf(page);
      return (
        flaw && {
          cause: flaw.id,
          severity: flaw.severity,
          fix: flaw.fix,
          message: `${clip(page.finalUrl ?? page.url)}: ${flaw.message}`,
        }
      );
    },
  }),
  rule({
    ...DUPLICATE_PAGE,
    check: ({ state, url, summary }) => state === "duplicate" && { message: `${clip(url)}: ${summary}` },
  }),
  rule({
    ...PAGE_REDIRECTS,
    check: ({ state, url, finalUrl }) =>
      state === "redirect" && { message: `${clip(url)} redirects to ${clip(finalUrl ?? "")}` },
  }),
  rule({
    ...PAGE_CANONICALISED,
    check: ({ finalState, finalUrl, url, summary }) =>
      finalState === "canonicalised" && { message: `${clip(finalUrl ?? url)}: ${summary}` },
  }),
] as const;
