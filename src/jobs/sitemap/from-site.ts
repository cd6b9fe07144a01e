// A sitemap of the pages that a crawl finds indexable and canonical.

import * as z from "zod/mini";
import { isIndexable, lacksContent, type PageFindingId } from "../../checks/page/judge.ts";
import type { SitePage } from "../../checks/site/graph.ts";
import { isSoft404, madeUpMatches } from "../../checks/site/made-up.ts";
import { duplicatesOf, sharersOf } from "../../checks/site/pages.ts";
import { w3cTime } from "../../checks/sitemap/subjects.ts";
import { CanicrawlError, ChoiceNeeded } from "../../core/errors.ts";
import { clip, count, figure } from "../../core/text.ts";
import { NO_ORIGIN, pathOf } from "../../core/url.ts";
import { notFollowedText } from "../../crawl/action-links.ts";
import { crawlInput, type Extent, Survey } from "../../crawl/crawl.ts";
import { openTarget, targetSource } from "../../crawl/source.ts";
import type { Row } from "../../url-list/row.ts";
import { callback, flag, url } from "../input.ts";
import { defineJob, foundIf } from "../job.ts";
import { type BuildReport, buildSitemap, type Save } from "./build.ts";

const PARTLY_DRAWN: PageFindingId[] = ["app-shell", "render-incomplete", "resource-too-large", "post-withheld"];

function refusal({ checked, known, stoppedBy, notAsked }: Extent): CanicrawlError {
  if (notAsked)
    return new CanicrawlError("unreachable", `No sitemap was written, since it could leave pages out. ${notAsked}`);
  const start = `No sitemap was written, since it would leave pages out: the crawl checked ${figure(checked)} of ${count(known, "known URL")}`;
  if (stoppedBy === "limit") return new ChoiceNeeded(`${start}, its limit.`, "max-pages");
  const why = {
    endless: "The rest are a calendar's or a filter's; block those in robots.txt",
    user: "It was stopped",
  }[stoppedBy as string];
  return new CanicrawlError("unreachable", `${start}. ${why ?? "Some gave no answer, or a server error"}.`);
}

/** Why the crawl may have missed pages, though not so surely that nothing should be written. */
function doubtsOf(pages: readonly SitePage[], { notFollowed }: Extent): string[] {
  const undrawn = pages.filter(
    ({ rendering, uncertain, findings }) =>
      rendering?.ran && uncertain && findings.some(({ id }) => PARTLY_DRAWN.includes(id)),
  );
  return [
    ...(notFollowed.length > 0 ? [notFollowedText(notFollowed)] : []),
    ...(undrawn[0]
      ? [
          `${count(undrawn.length, "page")} may not have been drawn in full, such as ${clip(undrawn[0].url)}, so links there may have been missed.`,
        ]
      : []),
  ];
}

export const siteSitemapJob = defineJob({
  input: z.object({ target: targetSource, ...crawlInput, base: z.optional(url), gzip: flag, save: callback<Save>() }),

  async run({ base, gzip, save, ...input }, env): Promise<BuildReport> {
    const target = await openTarget(input.target, input.as, env);
    if (target.home.origin === NO_ORIGIN)
      throw new ChoiceNeeded("A sitemap needs the address that the folder will have.", "as");
    const survey = new Survey(target, { ...input, isThorough: true }, env);
    const site = await survey.finish();
    survey.rules.known();
    if (!site.complete || site.pages.some(({ status }) => (status ?? 0) >= 500)) throw refusal(survey.extent);
    const [canonical, sharers] = sharersOf(site)[0] ?? [];
    if (sharers)
      throw new CanicrawlError(
        "invalid-input",
        `No sitemap was written: ${figure(sharers.length)} different pages name ${canonical} as their canonical, and would be left out. Mend that first.`,
      );

    const shell = site.pages.find((page) => page.rendering?.ran === false && lacksContent(page));
    if (shell?.rendering?.ran === false)
      throw new CanicrawlError(
        "invalid-input",
        `No sitemap was written: scripts draw ${shell.url}, and its links were not seen. ${shell.rendering.why ?? "Ask for rendering."}`,
      );
    const broken = site.pages.find((page) => page.reason === "blank" || lacksContent(page));
    if (broken)
      throw new CanicrawlError(
        "invalid-input",
        `No sitemap was written: the scripts of ${broken.url} fail to draw it, so its links were not seen. Check that page to see why.`,
      );

    const missing = new Set(madeUpMatches(site));
    const copies = new Set(duplicatesOf(site).flatMap((same) => same.slice(1)));
    const dates = new Map(
      survey.listed.map(({ url: loc, lastmod = "" }) => [loc, w3cTime(lastmod) ? lastmod : undefined]),
    );
    const whyNot = (page: SitePage): string | undefined => {
      if (!isIndexable(page)) return page.redirected ? "redirect" : page.reason;
      if (missing.has(page) || isSoft404(page)) return "a soft 404";
      if (copies.has(page)) return "a copy, with no canonical";
      return site.contentAt(page) || page.inSitemap ? undefined : "not a page";
    };
    async function* rows(): AsyncIterable<Row[]> {
      yield site.pages
        .toSorted((a, b) => (a.url < b.url ? -1 : 1))
        .map((page, at) => ({
          row: at + 1,
          text: page.url,
          target: { origin: survey.home.origin, path: pathOf(page.url) },
          lastmod: dates.get(page.url),
          unindexable: whyNot(page),
        }));
    }
    const built = await buildSitemap(rows(), { base: base ?? survey.home, gzip }, save);
    return { ...built, notices: [...built.notices, ...doubtsOf(site.pages, survey.extent)] };
  },

  outcome: () => foundIf(false),
});
