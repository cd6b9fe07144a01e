// Detects pages that name a page about something else as their canonical, as a cloned post does.

import { clip, count } from "../../core/text.ts";
import { LISTING } from "../../page/bare.ts";
import { lostShare } from "../../page/sketch.ts";
import { placeOf } from "../page/cause.ts";
import { type ExampleResponse, rulesAbout } from "../rule.ts";
import { linking } from "./examples.ts";
import { isOrdinaryPage } from "./excluded.ts";
import type { GraphPage, SiteGraph } from "./graph.ts";
import { isWanted, sharedCanonicalsOf, stemOf } from "./pages.ts";

/** Fewer may have been merged on purpose. */
const MANY = 3;

function isUnlikeCanonical(page: GraphPage, { home, pageAt, contentAt }: SiteGraph): boolean {
  const target = page.state === "canonicalised" && pageAt(page.canonical?.url ?? "");
  if (!target || target.title === page.title || !isOrdinaryPage(page, home)) return false;
  if (LISTING.test(page.url)) return target.url === home && stemOf(page.url) !== stemOf(home);
  const [own, other] = [contentAt(page), contentAt(target)];
  if (!own?.sketch || !other?.sketch || !(own.proseLength || own.passage)) return false;
  return lostShare(own.sketch, other.sketch) > 0.5;
}

function article(topic: string, canonical = ""): ExampleResponse {
  const head = canonical && `<link rel="canonical" href="https://example.com${canonical}">`;
  return {
    text: `<!doctype html><title>${topic}</title>${head}<h1>${topic}</h1><p>${`Of ${topic}, more. `.repeat(20)}`,
    headers: { "content-type": "text/html" },
  };
}

const SITE = { "/": linking("/a", "/b"), "/a": article("kettles") };

export const UNLIKE_CANONICAL_RULES = [
  rulesAbout<SiteGraph>()({
    id: "canonical-unlike",
    severity: "note",
    explanation: `A linked page that no sitemap lists names as its canonical a page with another title and mostly other text, or is a category that names the home page. From ${MANY} it is a warning.`,
    fix: "If a page should be found for its own text, let it name itself. If the other replaced it, redirect there.",
    bad: { ...SITE, "/b": article("saucers", "/a") },
    good: { ...SITE, "/b": article("kettles", "/a") },
    check(site) {
      const reported = new Set(sharedCanonicalsOf(site).flatMap(([, pages]) => pages));
      const pages = site.pages.filter(
        (page) => isUnlikeCanonical(page, site) && !isWanted(page) && !reported.has(page),
      );
      const heading = `${count(pages.length, "page names", "pages name")} a page with other text as canonical, and so may be dropped for it.`;
      return pages.map((page) => ({
        url: page.url,
        ...placeOf(page),
        heading,
        severity: pages.length < MANY ? "note" : "warning",
        message: `It names ${clip(page.canonical?.url ?? "")}, which has another title and text.`,
      }));
    },
  }),
] as const;
