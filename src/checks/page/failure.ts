// For a page that has been judged: did its scripts do their work?

import type { Finding } from "../../core/finding.ts";
import type { PageFindingId, PageResult } from "./judge.ts";

/** By id, the findings that say that scripts did not do their work, always or for one cause. */
const FAILURES: Partial<Record<PageFindingId, string | true>> = {
  "script-error": true,
  "app-shell": true,
  "resource-too-large": true,
  "render-incomplete": "failed",
  "changed-by-script": "text lost",
};

/** The first finding that says so of a rendered page. */
export function scriptFailureOf({ findings, basis }: PageResult): Finding<PageFindingId> | undefined {
  if (basis !== "rendered") return undefined;
  return findings.find(
    ({ id, uncertain, cause }) => uncertain && (FAILURES[id] === true || (cause && FAILURES[id] === cause)),
  );
}

/** Whether scripts should draw the page and did not, so that its text and links were not seen. */
export function lacksContent({ findings }: Pick<PageResult, "findings">): boolean {
  return findings.some(({ id, uncertain }) => id === "app-shell" || (id === "script-error" && uncertain));
}

export function isUnrenderedShell(page: PageResult): boolean {
  return page.rendering?.ran === false && lacksContent(page);
}
