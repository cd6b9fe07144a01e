// Chooses which pages to render, and tallies the results.

import { lacksContent } from "../checks/page/failure.ts";
import type { PageResult } from "../checks/page/judge.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import type { DocumentFacts } from "../page/facts.ts";
import { isShell } from "../page/rendered.ts";
import type { RenderOptions } from "../site/browser.ts";

export interface RenderPlan extends Omit<RenderOptions, "crawler"> {
  pages: "all" | "scripted" | "shells";
}

const FIRST_SAMPLED = 4;

/** Samples the first few positions, then the powers of two: 11 of 500. */
export function isSampled(position: number): boolean {
  return position < FIRST_SAMPLED || (position & (position - 1)) === 0;
}

export function renderPlan(render: boolean | undefined, usual: RenderPlan["pages"] | null): RenderPlan | undefined {
  const pages = render ? "all" : render === undefined && usual;
  return pages ? { pages, isAskedFor: render === true, hasScreenshot: false } : undefined;
}

export function isToRender(document: DocumentFacts, { pages, hasScreenshot }: RenderPlan, crawler: Crawler): boolean {
  if (!crawler.runsScripts) return hasScreenshot;
  if (pages === "all") return true;
  if (pages === "scripted" || document.missingBody === "loading") return document.scriptCount > 0;
  return isShell(document) || document.inlineEffect !== undefined;
}

/** The causes of `changed-by-script` that can change a crawl's results. */
const DECISIVE = ["redirect", "noindex", "canonical", "canonical added", "links", "text lost"];

/** Whether a rendered page suggests that other pages would be misjudged without rendering. */
export function showsScriptsMatter(page: PageResult): boolean {
  const isChanged = page.findings.some(({ id, cause = "" }) => id === "changed-by-script" && DECISIVE.includes(cause));
  return isChanged || (page.basis === "rendered" && lacksContent(page));
}

export interface RenderTally {
  rendered: number;
  /** Of those, where scripts changed what is indexed, the text or the links. */
  changed: number;
  /** Pages whose scripts were not run. `why` is the reason for the first one that should have been rendered. */
  unrendered: number;
  why: string | null;
  /** Of those, application shells. */
  shells: number;
}

export const NO_RENDERING: RenderTally = { rendered: 0, changed: 0, unrendered: 0, why: null, shells: 0 };

export function addToTally(tally: RenderTally, page: PageResult): RenderTally {
  const { basis, rendering, findings } = page;
  if (rendering?.ran === false)
    return {
      ...tally,
      unrendered: tally.unrendered + 1,
      why: tally.why ?? rendering.why,
      shells: tally.shells + Number(lacksContent(page)),
    };
  if (basis === "served") return tally;
  const matters = findings.some(
    ({ id, cause }) => id === "changed-by-script" && cause !== "title" && cause !== "outside links",
  );
  return { ...tally, rendered: tally.rendered + 1, changed: tally.changed + Number(matters) };
}

/** Whether the results for unrendered pages are likely to be wrong. */
export function scriptsMatter({ changed, unrendered }: RenderTally): boolean {
  return changed > 0 && unrendered > 0;
}
