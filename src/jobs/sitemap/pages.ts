import type { Fetcher, Progress } from "../../core/fetcher.ts";
import { clip } from "../../core/text.ts";
import { checkPages } from "../page/check.ts";
import type { PageContext } from "../page/context.ts";
import type { PageResult } from "../page/result.ts";
import type { FileCheck } from "./file-check.ts";

function report(check: FileCheck, line: number, { url, finalUrl, reason, redirected, summary }: PageResult): void {
  if (redirected && finalUrl) check.log.add("page-redirects", line, `${clip(url)} redirects to ${clip(finalUrl)}`);
  if (reason === "ok") return;
  if (reason === "unreachable") check.complete = false;
  check.log.add(
    reason === "canonicalised" ? "page-canonicalised" : "page-not-indexable",
    line,
    `${clip(finalUrl ?? url)}: ${summary}`,
    reason,
  );
}

/** Runs the page check on `most` of the listed URLs, taking from each file in turn. */
export async function checkListedPages(
  checks: readonly FileCheck[],
  most: number,
  context: PageContext,
  fetcher: Fetcher,
  progress?: Progress,
): Promise<PageResult[]> {
  const picks = checks
    .flatMap((check) => check.sample.map((entry, turn) => ({ check, entry, turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, most);
  const results = await checkPages(
    context,
    fetcher,
    picks.map(({ entry }) => new URL(entry.loc)),
    progress,
  );
  for (const [at, { check, entry }] of picks.entries()) report(check, entry.line, results[at] as PageResult);
  return results;
}
