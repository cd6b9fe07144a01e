// A sitemap of the pages that a crawl finds indexable and canonical.

import * as z from "zod/mini";
import { isSurelyFlawed } from "../../checks/page/failure.ts";
import { isSentToGate } from "../../checks/page/gates.ts";
import { emptyListsIn, strandedIn, withEmptyLinks } from "../../checks/site/dead-ends.ts";
import type { GraphPage } from "../../checks/site/graph.ts";
import { doubtsIn } from "../../checks/site/host.ts";
import { emptyPagesIn } from "../../checks/site/own-text.ts";
import { placeholdersIn } from "../../checks/site/placeholders.ts";
import { refusalText } from "../../checks/site/refused-files.ts";
import { unrunScriptsIn } from "../../checks/site/resources.ts";
import { sameTextIn } from "../../checks/site/same-text.ts";
import { isFuture, w3cTime } from "../../checks/sitemap/subjects.ts";
import { unique } from "../../core/collections.ts";
import { CanicrawlError, ChoiceNeeded } from "../../core/errors.ts";
import { isRefusal } from "../../core/fetcher.ts";
import { folded, type Omission } from "../../core/outcome.ts";
import { typedTarget } from "../../core/site.ts";
import { capitalise, clip, count, figure, list } from "../../core/text.ts";
import { NO_ORIGIN, pathOf, urlOf } from "../../core/url.ts";
import { notFollowedText } from "../../crawl/action-links.ts";
import { crawl } from "../../crawl/crawl.ts";
import { extentText } from "../../crawl/extent.ts";
import { planCrawl } from "../../crawl/plan.ts";
import { addToTally, NO_RENDERING, scriptsMatter } from "../../crawl/render-plan.ts";
import type { CrawlResult } from "../../crawl/result.ts";
import { isUnder, openSource } from "../../crawl/source.ts";
import { hostCaveats, hostSummary } from "../../hosts/served.ts";
import { type Glob, matches, toGlob } from "../../robots/rule.ts";
import type { Env } from "../../site/env.ts";
import type { Row } from "../../url-list/row.ts";
import { callback, crawlInput, file, flag, siteInput, texts, url } from "../input.ts";
import { defineJob } from "../job.ts";
import type { Save } from "./build.ts";
import { assessBuild, type BuildReport, buildSitemap } from "./build.ts";
import { carriedOver } from "./carried.ts";
import { type FindPart, readEarlier } from "./earlier.ts";
import { type Gap, gapsIn, unseenIn } from "./gaps.ts";
import { UNLISTED_FILE } from "./unindexable.ts";

const NAMED_URLS = 5;
const REFUSED = "No sitemap was written, since it could leave good pages out.";

interface Pattern {
  origin: string | null;
  glob: Glob;
}

/** A path or a full URL, matched whole, in which * stands for anything. */
function toPattern(typed: string): Pattern {
  const { origin, path } = typedTarget(typed);
  return { origin, glob: toGlob(`${path.replace(/\$$/, "")}$`) };
}

/** A pattern goes by its path alone, unless it names one of the other sites that the present sitemap lists. */
function keptBy(without: readonly Pattern[], foreign: readonly string[]): (href: string) => boolean {
  const sites = new Set<string | null>(foreign.map((href) => urlOf(href).origin));
  return (href) =>
    !without.some(
      ({ origin, glob }) => (!sites.has(origin) || href.startsWith(`${origin}/`)) && matches(glob, pathOf(href)),
    );
}

/** Of the valid dates. One in the future is the last choice, since it will not be written. */
function latestOf(dates: readonly (string | undefined)[], now: number): string | undefined {
  const timed = dates.flatMap((date = "") => {
    const time = w3cTime(date);
    return time ? { date, rank: isFuture(time, now) ? 0 : time } : [];
  });
  return timed.sort((a, b) => b.rank - a.rank)[0]?.date;
}

function gapText({ urls, problem, advice }: Gap): string {
  const named = list(
    urls.map((url) => clip(url)),
    NAMED_URLS,
  );
  return `${count(urls.length, "URL")} ${problem}: ${named}.${advice ? ` ${advice}` : ""}`;
}

/** Throws unless the crawl covered the whole site. `gaps` excludes the URLs that the user chose to leave out. */
function assertWhole({ extent, wasInterrupted, pages, madeUp }: CrawlResult, gaps: readonly Gap[]): void {
  const { notAsked, stoppedBy, checked, known } = extent;
  if (wasInterrupted) {
    const failure = pages.findLast(({ reason }) => reason === "unreachable")?.summary ?? "";
    throw new CanicrawlError(
      "unreachable",
      `${REFUSED} ${notAsked ?? `${capitalise(extentText(extent))}. ${failure}`.trim()}`,
    );
  }
  // A catch-all's relative links have no end, so no limit would be high enough.
  if (stoppedBy === "limit" && (madeUp?.matches.length ?? 0) * 2 > checked)
    throw new CanicrawlError(
      "invalid-input",
      `${REFUSED} Most URLs get the same page as a made-up one. Answer 404 for a URL that has no page.`,
    );
  if (stoppedBy === "limit")
    throw new ChoiceNeeded(
      `${REFUSED} The crawl checked ${figure(checked)} of ${count(known, "known URL")}, its limit.`,
      "max-pages",
    );
  if (gaps.length > 0)
    throw new ChoiceNeeded(
      `${REFUSED} ${[...gaps.map(gapText), notAsked ?? []].flat().join(" ")} Mend that, or go on without them by naming their paths, as in /old/*.`,
      "without",
    );
}

/** Warnings that the crawl may have missed pages. They are too uncertain to stop the build. */
function doubtsOf(pages: readonly GraphPage[], crawled: CrawlResult): string[] {
  const [{ notFollowed }, { madeUp }] = [crawled.extent, crawled];
  const some = (isDoubtful: (page: GraphPage) => boolean, problem: string): string[] => {
    const doubtful = pages.filter(isDoubtful);
    return doubtful[0]
      ? [
          `${count(doubtful.length, "page")} ${problem}, such as ${clip(doubtful[0].url)}, so links there may have been missed.`,
        ]
      : [];
  };
  // Those of the sitemap that is replaced were checked.
  const stranded = strandedIn({ ...crawled, unfollowed: crawled.unfollowed.filter(({ url }) => !crawled.pageAt(url)) });
  const uncertain = pages.filter((page) => page.state === "indexable" && page.uncertain && page.basis === "served");
  return [
    ...crawled.filesByName.filter(({ refusal }) => refusal !== null).map(refusalText),
    ...uncertain
      .slice(0, 1)
      .map(
        ({ url }) => `It is uncertain whether ${count(uncertain.length, "page")} can be indexed, such as ${clip(url)}`,
      ),
    ...(stranded ? [`${stranded.text} They were not checked, and are not listed.`] : []),
    ...[withEmptyLinks(crawled)?.text ?? [], unrunScriptsIn(crawled)[0]?.heading ?? []].flat(),
    ...emptyListsIn(crawled).map(({ message }) => message),
    ...(notFollowed.length > 0 ? [notFollowedText(notFollowed)] : []),
    ...some(
      ({ state, basis, uncertain }) => state === "indexable" && basis === "rendered" && uncertain,
      "may not have been drawn in full",
    ),
    ...some((page) => page.state === "indexable" && isSurelyFlawed(page), "came without content"),
    ...some(
      (page) => page.state === "indexable" && !page.title && crawled.contentAt(page)?.links === 0,
      "came with no title and no links",
    ),
    ...some(isSentToGate, "led only to a question on cookies or age"),
    ...some(({ status }) => isRefusal(status), "refused our request"),
    ...[placeholdersIn(crawled)?.text ?? emptyPagesIn(crawled)?.text ?? []].flat(),
    ...sameTextIn(crawled)
      .slice(0, 1)
      .map(({ heading, message }) => heading ?? message),
    ...(madeUp?.page.state === "indexable" && pages.length === 1
      ? ["Every URL answers 200, and only the home page was found."]
      : []),
  ];
}

export const siteSitemapJob = defineJob({
  input: z.object({
    target: siteInput,
    ...crawlInput,
    base: z.optional(url),
    gzip: flag,
    /** Patterns of URLs to leave out of the sitemap. Problems with those URLs do not stop the build. */
    without: z.pipe(
      z._default(texts, []),
      z.transform((typed) => typed.map(toPattern)),
    ),
    /** The files that the result will replace. Their URLs are checked too. */
    earlier: z._default(z.array(file), []),
    findPart: z.optional(callback<FindPart>()),
    save: callback<Save>(),
    /** Called before anything is saved, if tags of those files would be lost with URLs that may come back. */
    onLoss: z.optional(callback<(urls: string[]) => void>()),
  }),

  async run({ base, gzip, save, without, earlier: files, findPart, onLoss, ...input }, env: Env): Promise<BuildReport> {
    const source = await openSource(input.target, input, env);
    if (source.home.origin === NO_ORIGIN)
      throw new ChoiceNeeded("A sitemap needs the address that the folder will have.", "as");
    const { entries, stylesheet, hasComments, ...rest } = await readEarlier(files, source.home, findPart);
    const isWanted = keptBy(without, rest.foreign);
    const earlier = [...entries.keys()];
    // A snapshot cannot be asked for other URLs than it has.
    const within = source.saved ? [] : earlier.filter((href) => isUnder(pathOf(href), source.home.pathname));
    const first = within.length > 0 ? within.map((href) => ({ url: href })) : undefined;
    const crawled = await crawl(
      planCrawl(source, { ...input, first, isThorough: true, asksForResources: true }, env.now),
      env,
    );
    crawled.rules.known();
    const allGaps = gapsIn(crawled, earlier, rest);
    const gaps = allGaps.map((gap) => ({ ...gap, urls: gap.urls.filter(isWanted) }));
    assertWhole(
      crawled,
      gaps.filter(({ urls }) => urls.length > 0),
    );

    const [home, wasListed] = [urlOf(crawled.home), new Set(earlier)];
    const isOnlyStart = ({ depth, state, inSitemap, inlinks }: GraphPage): boolean =>
      depth === 0 && state === "redirect" && !inSitemap && inlinks === 0;
    const pages = crawled.pages
      .filter((page) => isWanted(page.url) && !isOnlyStart(page))
      .sort((a, b) => (a.url < b.url ? -1 : 1));
    const dates = new Map(crawled.listing.chosen.map(({ url: loc, lastmod }) => [loc, lastmod]));
    const { entries: kept, dead, lost } = carriedOver(entries, crawled);
    if (lost.length > 0) onLoss?.(lost);
    async function* rows(): AsyncIterable<Row[]> {
      yield pages.map((page, at) => ({
        row: at + 1,
        text: page.url,
        target: { origin: home.origin, path: pathOf(page.url) },
        lastmod: latestOf([dates.get(page.url), kept.get(page.url)?.lastmod], env.now),
        extras: kept.get(page.url)?.extras,
        // A document or an image can be indexed too, but is listed only if the site's current sitemap lists it.
        state:
          page.state === "indexable" && !crawled.contentAt(page) && !page.inSitemap && !wasListed.has(page.url)
            ? UNLISTED_FILE
            : page.state,
      }));
    }
    const built = await buildSitemap(rows(), { base: base ?? home, gzip, stylesheet, now: env.now }, save);
    const named = unique([...crawled.pages.map((page) => page.url), ...allGaps.flatMap(({ urls }) => urls)]).filter(
      (href) => !isWanted(href),
    );
    const leftOut: Omission = {
      kind: "setAside",
      cause: "without",
      count: named.length,
      unit: "URL",
      reason: "That is as you asked",
      examples: named,
      isSample: true,
    };
    const unseen = unseenIn(crawled, earlier).filter(isWanted);
    const host = hostSummary(crawled.host);
    const scripts = pages.reduce(addToTally, NO_RENDERING);
    const notices = [
      ...hostCaveats(host),
      ...(crawled.rules.isWithheld ? crawled.rules.notices.slice(0, 1) : []),
      ...(crawled.listing.summary?.hasAlternates && entries.size === 0
        ? [
            "The site's sitemap has hreflang links, and this one has none. To keep them, put that file in the output folder first.",
          ]
        : []),
      ...built.notices,
      ...(hasComments ? ["The comments in the present sitemap were not carried over."] : []),
      ...(dead.length > 0
        ? [gapText({ urls: dead, problem: "cannot be indexed, so the hreflang links there were dropped" })]
        : []),
      ...(unseen[0]
        ? [gapText({ urls: unseen, problem: "of the present sitemap had to go, not being in the snapshot" })]
        : []),
      ...doubtsOf(pages, crawled),
      ...doubtsIn(pages)
        .slice(0, 1)
        .map(({ message }) => message),
      ...(scriptsMatter(scripts) ? ["Scripts change some pages, and were not run on all."] : []),
      ...(scripts.why
        ? [
            `The scripts of ${count(scripts.unrendered, "page")} were not run, and may keep pages out of search. ${scripts.why}`,
          ]
        : []),
    ];
    return {
      ...built,
      host,
      askedByName: crawled.askedByName,
      omissions: folded([...built.omissions, leftOut]),
      notices,
    };
  },

  assess: assessBuild,
});
