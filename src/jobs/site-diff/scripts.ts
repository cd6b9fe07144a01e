// What a release did to a page's scripts.

import { lacksContent, type PageFindingId, type PageResult } from "../../checks/page/judge.ts";
import type { Finding } from "../../core/finding.ts";
import { urlOf } from "../../core/url.ts";

const FAILURES: PageFindingId[] = ["script-error", "app-shell", "resource-too-large"];

/** The finding that says that a rendered page's scripts did not do their work. */
export function scriptFailureOf({ findings, rendering }: PageResult): Finding<PageFindingId> | undefined {
  if (!rendering?.ran) return undefined;
  return findings.find(
    ({ id, uncertain, cause }) =>
      uncertain && (FAILURES.includes(id) || (id === "render-incomplete" && cause === "failed")),
  );
}

/** What the page went without that the crawler may well get. A tracker's URLs differ each time, so its origin stands for them. */
function missedByUs({ url: page, rendering }: PageResult): string[] {
  const missed = rendering?.ran ? rendering.refused.filter(({ uncertain }) => uncertain) : [];
  return missed
    .map(({ url }) => urlOf(url))
    .map(({ origin, pathname }) => (origin === urlOf(page).origin ? pathname : origin));
}

/**
 * For a page that can be indexed on both sides. It is lost if it now lacks its content, unless that may be our doing.
 * An early snapshot has no record of errors, so nothing is new against it.
 */
export function scriptChange(before: PageResult, after: PageResult): "lost" | "changed" | "same" {
  const isComparable = [before, after].every(({ rendering }) => rendering?.ran && rendering.errors);
  if (!isComparable || !scriptFailureOf(after)) return "same";
  const known = missedByUs(before);
  const isOurDoing = missedByUs(after).some((missed) => !known.includes(missed));
  if (lacksContent(after) && !lacksContent(before) && !isOurDoing) return "lost";
  return scriptFailureOf(before) ? "same" : "changed";
}
