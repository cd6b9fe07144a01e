import { expect, test } from "vitest";
import { coverageIn } from "../../src/compare/coverage.ts";
import { numbered } from "../support/site.js";

const OTHER = [{ url: "/other", isUsable: true }];

/** The first `some` pages are listed and have `alternates`. */
function siteOf({ pages = 10, some = 1, alternates = OTHER, hasAlternates = false, more = [] }) {
  const own = numbered(pages, (n) => ({
    url: `/${n}`,
    state: "indexable",
    inSitemap: n < some,
    alternates: n < some ? alternates : [],
  }));
  return {
    pages: [...own, ...more],
    contentAt: (page) => page.alternates && page,
    listing: { summary: { hasAlternates } },
  };
}

const FULL = { hreflang: 0.9, sitemap: 0.8 };
const [HREFLANG, SITEMAP] = [
  "10% of the watched pages have hreflang links, down from 90%.",
  "10% of the watched pages are in a sitemap, down from 80%.",
];

test.each([
  [{}, FULL, [], [HREFLANG, SITEMAP]],
  [{}, FULL, ["sitemap-lost"], [HREFLANG]],
  [{ hasAlternates: true }, FULL, [], [SITEMAP]],
  [{}, { sitemap: 0.5 }, [], []],
  [{ some: 4 }, { sitemap: 0.8 }, [], []],
  [{ pages: 4, some: 0 }, FULL, [], []],
])("a site of %j, after peaks of %j and the findings %j", (site, peaks, told, warnings) => {
  expect(coverageIn(siteOf(site), peaks, told).warnings).toEqual(warnings);
});

test("only pages that can be indexed count, and only usable links to other versions", () => {
  const more = [{ state: "noindex", alternates: [] }, { state: "indexable" }];
  const peaksOf = (alternates) => coverageIn(siteOf({ pages: 5, alternates, more }), {}, []).peaks;
  expect(peaksOf(OTHER)).toEqual({ hreflang: 0.2, sitemap: 0.2 });
  expect(
    peaksOf([
      { url: "/0", isUsable: true },
      { url: "/other", isUsable: false },
    ]).hreflang,
  ).toBe(0);
});
