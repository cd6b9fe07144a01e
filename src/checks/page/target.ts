import { isSuccess, wasNotRequested } from "../../core/fetcher.ts";
import { clip } from "../../core/text.ts";
import { addressOf, hrefOf } from "../../core/url.ts";
import { directivesOf } from "../../page/directives.ts";
import { canonicalOf } from "../../page/relations.ts";
import type { Step, Visit } from "./visit.ts";

export interface TargetProblem {
  kind: "blocked" | "redirects" | "fails" | "noindex" | "canonicalised";
  /** The rest of a sentence that starts with the URL, such as "is noindex". */
  detail: string;
}

/** Why a URL that `from` points to cannot itself be indexed; null if it can, or if that is not known. */
export function problemWith(
  step: Step,
  from: URL,
  { crawler, now }: Pick<Visit, "crawler" | "now">,
): TargetProblem | null {
  switch (step.kind) {
    case "unknown":
      return null;
    case "failed":
      if (wasNotRequested(step.failure)) return null;
      return { kind: "fails", detail: `could not be checked from this machine: ${step.failure.cause}` };
    case "blocked":
      return {
        kind: "blocked",
        detail: `is blocked by robots.txt${step.robots?.verdict.line ? `, line ${step.robots.verdict.line}` : ""}`,
      };
    case "redirect": {
      const { target } = step.redirect;
      return {
        kind: "redirects",
        detail:
          addressOf(target) === addressOf(from)
            ? "redirects back to this page"
            : `redirects to ${clip(hrefOf(target))}`,
      };
    }
    case "page": {
      const { page } = step;
      if (!isSuccess(page.status)) return { kind: "fails", detail: `answers ${page.status}` };
      if (directivesOf(page, crawler, now).noindex) return { kind: "noindex", detail: "is noindex" };
      const onward = canonicalOf(page)?.url;
      return onward && onward !== addressOf(page.url)
        ? { kind: "canonicalised", detail: `names another canonical, ${clip(onward)}` }
        : null;
    }
  }
}
