// Reads a judged page's findings to tell whether it has its content.

import type { Finding } from "../../core/finding.ts";
import type { PageFindingId, PageResult } from "./judge.ts";

/** The findings that mean a script failure, by id: `true` for any cause, or else the one cause that counts. */
const FAILURES: Partial<Record<PageFindingId, string | true>> = {
  "script-error": true,
  "app-shell": true,
  "resource-too-large": true,
  "render-incomplete": "failed",
  "changed-by-script": "text lost",
};

/** The first finding of a script failure. Undefined for a page that was not rendered. */
export function scriptFailureOf({ findings, basis }: PageResult): Finding<PageFindingId> | undefined {
  if (basis !== "rendered") return undefined;
  return findings.find(
    ({ id, uncertain, cause }) => uncertain && (FAILURES[id] === true || (cause && FAILURES[id] === cause)),
  );
}

/** Whether the page's text and links were not seen, because the scripts that draw them failed or were not run. */
export function lacksContent({ findings }: Pick<PageResult, "findings">): boolean {
  return findings.some(({ id, uncertain }) => id === "app-shell" || (id === "script-error" && uncertain));
}

export function isUnrenderedShell(page: PageResult): boolean {
  return page.rendering?.ran === false && lacksContent(page);
}

const CONTENT_FLAWS = [
  "empty-page",
  "wrong-content-type",
  "error-page",
  "default-page",
  "holding-page",
  "garbled-text",
  "unfilled-template",
  "error-title",
  "gated-page",
] as const satisfies PageFindingId[];

export type ContentFlaw = (typeof CONTENT_FLAWS)[number];

/** The finding which shows that a page answers 200 without its content. A note means only that it may. */
export function contentFlawOf({ findings }: Pick<PageResult, "findings">): Finding<ContentFlaw> | undefined {
  return findings.find((finding): finding is Finding<ContentFlaw> => CONTENT_FLAWS.some((id) => id === finding.id));
}

export function isSurelyFlawed(page: Pick<PageResult, "findings">): boolean {
  return (contentFlawOf(page)?.severity ?? "note") !== "note";
}
