import { ensure } from "../../core/collections.ts";
import { type Fetcher, isFetchFailure, isSuccess } from "../../core/fetcher.ts";
import { clip } from "../../core/text.ts";
import { addressOf, pathOf } from "../../core/url.ts";
import { type Canonical, readCanonical } from "../../page/canonical.ts";
import { readDirectives } from "../../page/directives.ts";
import { finding, type PageFinding } from "../../page/page.ts";
import { redirectOf } from "../../page/redirect.ts";
import { fetchPage, type PageContext, type TargetProblem } from "./context.ts";

async function problemOnFetch({ crawler, now }: PageContext, fetcher: Fetcher, url: URL): Promise<TargetProblem> {
  try {
    const { page } = await fetchPage(fetcher, url);
    const target = redirectOf(page)?.target;
    if (target) return ["redirects", `redirects to ${clip(target.href)}`];
    if (!isSuccess(page.status)) return ["fails", `answers ${page.status}`];
    if (readDirectives(page, crawler, now).directives.noindex) return ["noindex", "is noindex"];
    const onward = readCanonical(page).canonical?.url;
    return onward && onward !== addressOf(url)
      ? ["canonicalised", `names yet another canonical, ${clip(onward)}`]
      : null;
  } catch (error) {
    if (!isFetchFailure(error)) throw error;
    return ["fails", `gave no answer, as seen from this machine: ${error.message}`];
  }
}

async function problemWith(context: PageContext, url: URL): Promise<TargetProblem> {
  const rules = await context.rules.get(url.origin);
  if (rules?.source.failure)
    return ["fails", `gave no answer, as seen from this machine: ${rules.source.failure.message}`];
  const verdict = rules?.check(context.crawler, pathOf(url.href));
  if (verdict?.allowed === false)
    return ["blocked", `is blocked by robots.txt${verdict.line ? `, line ${verdict.line}` : ""}`];
  return context.fetcher && problemOnFetch(context, context.fetcher, url);
}

/** Whether the URL that a page names as its canonical can itself be indexed. */
export async function canonicalTargetFindings(context: PageContext, { url, line }: Canonical): Promise<PageFinding[]> {
  const problem = await ensure(context.canonicalProblems, url, () => problemWith(context, new URL(url)));
  if (!problem) return [];
  const [kind, detail] = problem;
  const fix = "Point the canonical at a URL that answers 200 and may be indexed.";
  return [finding(`canonical-target-${kind}`, "warning", line, `The canonical, ${clip(url)}, ${detail}.`, fix)];
}
