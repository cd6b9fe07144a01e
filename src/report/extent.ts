// How much of a site a crawl saw.

import { count, figure } from "../core/text.ts";
import type { Extent } from "../crawl/crawl.ts";
import type { RenderTally } from "../crawl/render-plan.ts";

const WHY: Record<NonNullable<Extent["stoppedBy"]>, string> = {
  limit: "a sample, spread over the sitemaps and sections",
  endless: "the rest belong to a calendar or to filters",
  user: "the crawl was stopped",
  down: "the site stopped answering",
  "no-answer": "some gave no answer",
  disallowed: "robots.txt keeps canicrawl from some that the crawl needs",
  "server-limit": "this server's limit for one job was reached",
};

export function extentText({ checked, known, stoppedBy }: Extent): string {
  return stoppedBy
    ? `${figure(checked)} of ${figure(known)} known URLs were checked: ${WHY[stoppedBy]}`
    : `${known > 1 ? "all " : ""}${count(known, "URL was", "URLs were")} checked`;
}

/** The end of a headline: how many pages' scripts were run, where any page has some. */
export function scriptsClause({ rendered, changed, unrendered, why }: RenderTally): string {
  if (unrendered === 0) return rendered > 0 ? ` ${count(rendered, "page was", "pages were")} rendered.` : "";
  if (rendered === 0) return ` The scripts of ${count(unrendered, "page")} were not run.${why ? ` ${why}` : ""}`;
  const sample = ` Scripts were run on ${figure(rendered)} of the ${figure(rendered + unrendered)} pages that have them`;
  return changed > 0
    ? `${sample}, and changed ${figure(changed)}: render them all to be sure.`
    : `${sample}, and changed nothing that is indexed.`;
}

/** Whether pages that were not rendered may well be otherwise than they seem. */
export function scriptsMatter({ changed, unrendered }: RenderTally): boolean {
  return changed > 0 && unrendered > 0;
}
