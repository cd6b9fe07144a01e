import { count, figure } from "../core/text.ts";
import type { RenderTally } from "../crawl/render-plan.ts";

/** How many pages' scripts were run, where any page has some. */
export function scriptsText({ rendered, changed, unrendered, why }: RenderTally): string | false {
  if (unrendered === 0) return rendered > 0 && `${count(rendered, "page was", "pages were")} rendered.`;
  if (rendered === 0) return `The scripts of ${count(unrendered, "page")} were not run.${why ? ` ${why}` : ""}`;
  const sample = `Scripts were run on ${figure(rendered)} of the ${figure(rendered + unrendered)} pages that have them`;
  return changed > 0
    ? `${sample}, and changed ${figure(changed)}: render them all to be sure.`
    : `${sample}, and changed nothing that is indexed.`;
}
