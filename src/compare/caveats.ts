// Reasons to doubt a comparison that fail nothing. Any of them withholds the tick.

import { isEligible } from "../checks/page/state.ts";
import { areMostAlike } from "../checks/site/placeholders.ts";
import { unique } from "../core/collections.ts";
import { figure } from "../core/text.ts";
import { isSameSite, urlOf } from "../core/url.ts";
import type { CrawlResult } from "../crawl/result.ts";
import { ofHosts } from "./host-caveats.ts";
import type { Pair } from "./pairs.ts";

function ofPages(pairs: readonly Pair[]): (string | false)[] {
  const linked = pairs.filter(({ was }) => was?.page.state === "indexable" && was.isReached);
  const unlinked = linked.filter(({ is }) => is?.isOnlyFile && is.page.state === "indexable").length;
  return [
    !pairs.some(({ was, is }) => [was, is].some((each) => each && isEligible(each.page.finalState))) &&
      "No page can be indexed on either side.",
    areMostAlike(unlinked, linked.length) &&
      `${figure(unlinked)} pages that were linked are now only files, as after a build for another base path.`,
  ];
}

function ofSnapshots(before: CrawlResult, after: CrawlResult): (string | false)[] {
  if (!before.source.saved || !after.source.saved) return [];
  return [
    before.date > after.date && "The first snapshot was made after the second, so the two may be in the wrong order.",
    !isSameSite(urlOf(before.home), urlOf(after.home)) &&
      `The snapshots are of different sites, ${before.home} and ${after.home}`,
  ];
}

export function caveatsOn(before: CrawlResult, after: CrawlResult, pairs: readonly Pair[]): string[] {
  return unique(
    [...ofSnapshots(before, after), ...ofPages(pairs), ...ofHosts(before, after)].flatMap((caveat) => caveat || []),
  );
}
