import { isEligible } from "../../checks/page/state.ts";
import { about } from "../../checks/site/examples.ts";
import type { PageContent } from "../../checks/site/graph.ts";
import { count, figure } from "../../core/text.ts";
import { addressOf, pathOf, urlOf } from "../../core/url.ts";
import type { PageVersion } from "../version.ts";
import { comparable, problemsOn, readableIn, rule } from "./release.ts";

const VERSIONS =
  '<link rel="alternate" hreflang="en" href="https://example.com/"><link rel="alternate" hreflang="de" href="https://example.com/de/">';

/** The versions that a page names, other than itself. */
function othersOn({ page, finalContent }: PageVersion): PageContent["alternates"] {
  const own = addressOf(urlOf(page.finalUrl ?? page.url));
  return finalContent?.alternates.filter(({ url, isUsable }) => isUsable && url !== own) ?? [];
}

export const hreflangLost = rule({
  id: "hreflang-lost",
  severity: "error",
  explanation:
    "Most pages that named versions in other languages now name none, in their HTML, their headers or a sitemap.",
  fix: "Restore the hreflang links. If a language is gone for good, diff --accept lets its paths pass.",
  good: { "/": about("English", VERSIONS), "/de/": about("Deutsch", VERSIONS) },
  bad: { "/": about("English"), "/de/": about("Deutsch") },
  check({ kept, before, after, accepts }) {
    if (after.listing.summary?.hasAlternates) return null;
    const isRetired = (url: string): boolean =>
      Boolean(accepts?.(pathOf(url))) && !isEligible(after.pageAt(url)?.state ?? "unknown");
    // A folder with no known host has no headers, and the versions that were removed on purpose are not missed.
    const had = comparable(kept).filter(({ was, is }) =>
      othersOn(was).some(({ url, line }) => !isRetired(url) && (line !== null || is.shows !== "files")),
    );
    const lost = had.filter(({ is }) => othersOn(is).length === 0);
    const heading = `${figure(lost.length)} of the ${count(had.length, "page")} that named versions in other languages no longer ${lost.length > 1 ? "do" : "does"}.`;
    if (lost.length * 2 > had.length) return problemsOn(lost, "pages", heading, () => "It names no other version.");
    const [sitemap] = readableIn(after);
    const isExplained =
      kept.some(({ is }) => othersOn(is).length > 0) || before.pages.some(({ url }) => isRetired(url));
    const message = "The sitemaps had hreflang links, and now neither they nor the pages have any.";
    return (
      before.listing.summary?.hasAlternates &&
      after.hasWholeSitemap &&
      !isExplained &&
      sitemap && { url: sitemap.url, message }
    );
  },
});
