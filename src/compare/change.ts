// Classifies how one page changed between two crawls.

import { causeOf, causeText } from "../checks/page/cause.ts";
import { lacksContent, scriptFailureOf } from "../checks/page/failure.ts";
import { isPermanentHop, type PageFindingId, type PageResult } from "../checks/page/judge.ts";
import { isEligible, statesOf } from "../checks/page/state.ts";
import { urlOf } from "../core/url.ts";
import { isUnder } from "../crawl/source.ts";
import { isForbidden } from "../site/source.ts";
import { scriptChange, scriptEvidenceOf } from "./scripts.ts";

export interface PageSide extends Pick<PageResult, "state" | "finalState" | "reason" | "status" | "finalUrl"> {
  canonical: string | null;
  /** Where `reason` is "ok", the finding that shows the page to be broken anyway. */
  flaw?: PageFindingId;
}

export type ChangeKind = "lost" | "moved" | "gained" | "changed";

/** A page as one of the two crawls saw it. `home` is that crawl's base URL. */
export interface PageVersion {
  page: PageResult;
  home: string;
  isFolder: boolean;
  /** For a preview that is judged as `home`, the origin that was really requested. */
  servedFrom: string | undefined;
}

export function pathUnder(home: string, url: string): string {
  return isUnder(url, home) ? url.slice(home.length - 1) : url;
}

/** `isLost` marks the later version of a lost page, whose scripts may have failed without causing a finding. */
export function sideOf(page: PageResult, isLost = false): PageSide {
  const { state, finalState, reason, status, finalUrl, canonical } = page;
  const flaw =
    finalState === "soft-404"
      ? "soft-404"
      : (scriptFailureOf(page)?.id ?? (isLost && !page.redirected ? "script-error" : undefined));
  return {
    state,
    finalState,
    reason,
    status,
    finalUrl,
    canonical: canonical?.url ?? null,
    ...(reason === "ok" && { flaw }),
  };
}

/** Equal for an unchanged page. Duplicate counts as indexable, since only a side that crawled the page can tell. */
function signatureOf({ page, home }: PageVersion): string {
  const { finalState, reason, status, finalUrl, canonical, hops } = page;
  return [
    isEligible(finalState),
    reason,
    status,
    pathUnder(home, finalUrl ?? ""),
    pathUnder(home, canonical?.url ?? ""),
    hops.every(isPermanentHop),
  ].join(" ");
}

/** Whether the result depends on server behaviour (headers, redirects, access control), which a folder lacks. */
function dependsOnServer({ hops: [first], directives, canonical, finalState }: PageResult): boolean {
  const isByHeader =
    directives?.noindexes.some(({ source }) => !source.startsWith("<")) || canonical?.source === "header";
  return (
    isByHeader ||
    finalState === "not-a-page" ||
    first?.kind === "permanent" ||
    first?.kind === "temporary" ||
    isForbidden({ status: first?.status ?? null })
  );
}

/** Drops a folder's simulated trailing-slash redirect before comparing with a real host, since hosts differ on it. */
function withoutSlashRedirect(version: PageVersion): PageVersion {
  const { page } = version;
  if (page.hops[0]?.kind !== "permanent" || page.hops.length > 2) return version;
  const isOwnCanonical = page.finalState === "canonicalised" && page.canonical?.url === page.url;
  const verdict = isOwnCanonical
    ? { reason: "ok" as const, ...statesOf({ reason: "ok", redirected: false }) }
    : { state: page.finalState };
  return { ...version, page: { ...page, ...verdict, redirected: false, finalUrl: page.url, hops: page.hops.slice(1) } };
}

/** `hidden`: a difference that a folder cannot show. `half-rendered`: only one side's scripts were run. */
export function changeOf(
  was: PageVersion,
  is: PageVersion,
): ChangeKind | "same" | "hidden" | "half-rendered" | "kept-from-us" {
  const isMixed = was.isFolder !== is.isFolder;
  const [before, after] = [was, is].map((version) =>
    isMixed && version.isFolder ? withoutSlashRedirect(version) : version,
  ) as [PageVersion, PageVersion];
  const [wasEligible, isNowEligible] = [isEligible(before.page.state), isEligible(after.page.state)];
  const byScripts = wasEligible && isEligible(after.page.finalState) ? scriptChange(before.page, after.page) : "same";
  if (byScripts === "lost" || byScripts === "kept-from-us" || signatureOf(before) === signatureOf(after))
    return byScripts;
  if (
    isMixed &&
    [before, after].some(({ page, isFolder }) => (isFolder ? page.finalState === "not-a-page" : dependsOnServer(page)))
  )
    return "hidden";
  const isUnrendered = ({ page }: PageVersion, other: PageVersion): boolean =>
    page.rendering?.ran === false && other.page.basis === "rendered";
  // Rendering would not change the verdict of a served noindex or an error response.
  const needsScripts = ({ page }: PageVersion): boolean => page.finalState !== "noindex";
  if (isUnrendered(before, after) || (isUnrendered(after, before) && needsScripts(after))) return "half-rendered";
  if (wasEligible === isNowEligible) return "changed";
  if (isNowEligible) return "gained";
  return isEligible(after.page.finalState) && after.page.hops.every(isPermanentHop) ? "moved" : "lost";
}

function specialCause(change: ChangeKind, { page, home }: PageVersion): [one: string, many: string] | null {
  if (page.reason !== "ok") return null;
  if (page.finalState === "soft-404")
    return ["says that it is missing, with a 200", "say that they are missing, with a 200"];
  if (scriptFailureOf(page)?.cause === "redirect")
    return ["redirects after a script fails", "redirect after a script fails"];
  if (!page.redirected && (change === "lost" || (change === "changed" && lacksContent(page))))
    return ["is not drawn in full by its scripts", "are not drawn in full by their scripts"];
  if (!page.redirected && change === "changed" && scriptFailureOf(page))
    return ["has a script that fails", "have a script that fails"];
  if (!page.redirected)
    return change === "changed" ? ["has another canonical or status", "have another canonical or status"] : null;
  const how = page.hops.every(isPermanentHop) ? "" : " temporarily";
  const where = pathUnder(home, page.finalUrl ?? "").length <= 1 ? "the home page" : "a page that can be indexed";
  return [`redirects${how} to ${where}`, `redirect${how} to ${where}`];
}

/** A grouping key: equal for pages with the same change and cause. */
export function causeKey(change: ChangeKind, after: PageVersion): string {
  return `${change} ${specialCause(change, after)?.[0] ?? causeOf(after.page)} ${after.page.redirected}`;
}

/** Evidence of the page's script failure. A preview's URLs are shown with the origin that was really requested. */
export function failureText({ page, home, servedFrom }: PageVersion): string | undefined {
  const evidence = scriptEvidenceOf(page);
  return servedFrom ? evidence?.replaceAll(`${urlOf(home).origin}/`, `${servedFrom}/`) : evidence;
}

/** Describes the new state of pages with one cause, as in "now they answer 404". */
export function nowText(change: ChangeKind, same: [PageVersion, ...PageVersion[]]): string {
  const pages = same.map(({ page }) => page) as [PageResult, ...PageResult[]];
  const asked = change === "lost" || change === "changed" ? failureText(same[0]) : undefined;
  const evidence = asked ? `. ${same.length > 1 ? "For one: " : ""}${asked}` : "";
  return `now ${same.length > 1 ? "they" : "it"} ${specialCause(change, same[0])?.[Number(same.length > 1)] ?? causeText(pages)}${evidence}`;
}
