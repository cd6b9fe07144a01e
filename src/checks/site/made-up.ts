// Detects a site that serves a page for every URL, so that Google cannot tell which pages are gone.

import { clip, count } from "../../core/text.ts";
import { MADE_UP_PATH } from "../../core/url.ts";
import { rulesAbout } from "../rule.ts";
import { isServed } from "./copies.ts";
import { about, linking, TWO_PAGES } from "./examples.ts";
import { type SiteGraph, underText } from "./graph.ts";

export const MADE_UP_RULES = [
  rulesAbout<SiteGraph>()({
    id: "soft-404",
    severity: "warning",
    explanation:
      "A made-up URL answers 200 or 500, or redirects to a page, so missing pages are not told from real ones. Pages that get the same answer are marked.",
    fix: "Answer 404 for a URL that has no page. An application that cannot may add noindex instead.",
    bad: { "/": linking("/a"), "/*": about("Anything") },
    good: TWO_PAGES,
    *check(site) {
      if (!site.madeUp) return;
      const { page: answer, matches } = site.madeUp;
      const { url, reason, redirected, finalUrl, rule, status } = answer;
      // A gateway's error or a 503 may pass, and says nothing of missing pages.
      if (!redirected && (status === 500 || status === 301 || status === 302) && site.pages[0]?.status === 200)
        yield {
          url,
          ...rule,
          cause: "fails",
          message: `A made-up URL answers ${status}${status === 500 ? "" : " with no target"}, where it should answer 404.`,
        };
      const isSentHome =
        redirected && finalUrl !== null && finalUrl === site.pages[0]?.finalUrl && reason !== "http-error";
      // A redirect that keeps the path, as to a language or a login, says nothing yet.
      const isSentOn =
        redirected &&
        (reason === "ok" || reason === "canonicalised" || reason === "blank") &&
        !finalUrl?.includes(MADE_UP_PATH);
      const named = clip(finalUrl ?? "");
      const target = !isSentHome
        ? named
        : site.pages[0]?.redirected
          ? `${named}, as the home page does`
          : "the home page";
      const isAnswered = isSentHome || isSentOn || (!redirected && isServed(answer));
      const message = `A made-up URL ${redirected ? `redirects to ${target}` : "answers 200"}, where it should answer 404.`;
      const alike = `${count(matches.length, "page")}${underText(matches)} got the same answer as a made-up URL, and probably ${matches.length > 1 ? "do" : "does"} not exist.`;
      const folding = {
        cause: "made up",
        ...(rule &&
          isSentOn &&
          finalUrl?.endsWith("/index.html") && {
            fix: "If this rule is an app's fallback, give it the status 200. If not, remove it.",
          }),
        heading: [isAnswered && message, matches.length > 0 && alike].filter(Boolean).join(" "),
      };
      for (const page of matches)
        yield { url: page.url, ...page.rule, ...folding, message: `${clip(page.url)} is what a made-up URL gets.` };
      if (isAnswered) yield { url, ...rule, ...folding, message };
    },
  }),
] as const;
