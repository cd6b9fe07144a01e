// One post may be meant to have no body, so that is a note until several pages have it.

import type { Finding } from "../../core/finding.ts";
import type { PageResult } from "../page/judge.ts";
import { SEVERAL } from "./excluded.ts";

function isLostBody({ id, cause }: Finding): boolean {
  return id === "empty-page" && (cause === "empty" || cause === "apology");
}

/** Gives a finding the severity that it has among these pages. */
export function weighingLostBodies(pages: readonly PageResult[]): <F extends Finding>(finding: F) => F {
  const areMany = pages.filter((page) => !page.redirected && page.findings.some(isLostBody)).length >= SEVERAL;
  return (finding) => (areMany && isLostBody(finding) ? { ...finding, severity: "warning" } : finding);
}
