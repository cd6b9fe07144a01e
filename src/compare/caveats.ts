// Reasons to doubt a comparison that fail nothing. Any of them withholds the tick.

import { isEligible } from "../checks/page/state.ts";
import { areMostAlike } from "../checks/site/placeholders.ts";
import { groupBy, unique } from "../core/collections.ts";
import { clip, figure } from "../core/text.ts";
import { isSameSite, pathOf, urlOf } from "../core/url.ts";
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

/** A folder with no known host is served with /a as a.html. The earlier server may show that it does not do that. */
function ofEndings(pairs: readonly Pair[]): string | undefined {
  const served = new Set(pairs.flatMap(({ path, was }) => (was?.page.status === 200 ? path : [])));
  const guessed = pairs.find(
    ({ path, outcome, was, is }) =>
      outcome === "gained" && is?.shows === "files" && !was?.isFolder && served.has(`${path}.html`),
  );
  return (
    guessed &&
    `The server does not answer ${clip(guessed.path)} with ${clip(guessed.path)}.html, and the folder was served as if it did.`
  );
}

/** A new page that alone has a moved page's title is likely to be where its redirect should lead. */
function ofTargets(pairs: readonly Pair[]): string | undefined {
  const indexable = pairs.filter(({ is }) => is?.page.state === "indexable");
  const byTitle = groupBy(indexable, ({ is }) => is?.page.title);
  for (const { path, outcome, was, is } of pairs) {
    const title = outcome === "moved" && was?.page.title;
    const [same, other] = (title && title !== is?.page.title && byTitle.get(title)) || [];
    if (same?.outcome === "gained" && !other)
      return `${clip(path)} redirects to ${clip(pathOf(is?.page.finalUrl ?? "/"))}, though the page with its title is now ${clip(same.path)}`;
  }
  return undefined;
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
    [
      ...ofSnapshots(before, after),
      ...ofPages(pairs),
      ofEndings(pairs),
      ofTargets(pairs),
      ...ofHosts(before, after),
    ].flatMap((caveat) => caveat || []),
  );
}
