// What became of one page.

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
  /** Where `reason` is ok, the finding that says that the page is not what it should be. */
  flaw?: PageFindingId;
}

export type ChangeKind = "lost" | "moved" | "gained" | "changed";

/** A page as one side has it. `home` is that side's own address. */
export interface Seen {
  page: PageResult;
  home: string;
  isFolder: boolean;
  /** For a preview that is judged as `home`, the origin that was really asked. */
  servedFrom: string | undefined;
}

export function pathUnder(home: string, url: string): string {
  return isUnder(url, home) ? url.slice(home.length - 1) : url;
}

/** `isLost` is for the later side of a lost page, which may have failed with no finding to say so. */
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

/** All that must be equal for a page to be unchanged. A page that only one side crawled is not known for a duplicate. */
function signatureOf({ page, home }: Seen): string {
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

/** Whether it comes from the host, and not from a file. */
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

/** Hosts differ on the trailing slash, so beside a real one a folder's own redirect says nothing. */
function asServed(seen: Seen): Seen {
  const { page } = seen;
  if (page.hops[0]?.kind !== "permanent" || page.hops.length > 2) return seen;
  const isOwnCanonical = page.finalState === "canonicalised" && page.canonical?.url === page.url;
  const verdict = isOwnCanonical
    ? { reason: "ok" as const, ...statesOf({ reason: "ok", redirected: false }) }
    : { state: page.finalState };
  return { ...seen, page: { ...page, ...verdict, redirected: false, finalUrl: page.url, hops: page.hops.slice(1) } };
}

/** `hidden` is a difference that a folder cannot show. `half-rendered` is one where only one side's scripts were run. */
export function changeOf(was: Seen, is: Seen): ChangeKind | "same" | "hidden" | "half-rendered" | "kept-from-us" {
  const isMixed = was.isFolder !== is.isFolder;
  const [before, after] = [was, is].map((seen) => (isMixed && seen.isFolder ? asServed(seen) : seen)) as [Seen, Seen];
  const [wasEligible, isNowEligible] = [isEligible(before.page.state), isEligible(after.page.state)];
  const byScripts = wasEligible && isEligible(after.page.finalState) ? scriptChange(before.page, after.page) : "same";
  if (byScripts === "lost" || byScripts === "kept-from-us" || signatureOf(before) === signatureOf(after))
    return byScripts;
  if (
    isMixed &&
    [before, after].some(({ page, isFolder }) => (isFolder ? page.finalState === "not-a-page" : dependsOnServer(page)))
  )
    return "hidden";
  const isUnrendered = ({ page }: Seen, other: Seen): boolean =>
    page.rendering?.ran === false && other.page.basis === "rendered";
  // No script takes away a served noindex, or runs on an error.
  const needsScripts = ({ page }: Seen): boolean => page.finalState !== "noindex";
  if (isUnrendered(before, after) || (isUnrendered(after, before) && needsScripts(after))) return "half-rendered";
  if (wasEligible === isNowEligible) return "changed";
  if (isNowEligible) return "gained";
  return isEligible(after.page.finalState) && after.page.hops.every(isPermanentHop) ? "moved" : "lost";
}

function specialCause(change: ChangeKind, { page, home }: Seen): [one: string, many: string] | null {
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

/** The same for pages with one cause. */
export function causeKey(change: ChangeKind, after: Seen): string {
  return `${change} ${specialCause(change, after)?.[0] ?? causeOf(after.page)} ${after.page.redirected}`;
}

/** What was seen of a page's scripts failing, with its requests under the origin that was really asked. */
export function failureText({ page, home, servedFrom }: Seen): string | undefined {
  const evidence = scriptEvidenceOf(page);
  return servedFrom ? evidence?.replaceAll(`${urlOf(home).origin}/`, `${servedFrom}/`) : evidence;
}

/** What is true of them now. */
export function nowText(change: ChangeKind, same: [Seen, ...Seen[]]): string {
  const pages = same.map(({ page }) => page) as [PageResult, ...PageResult[]];
  const asked = change === "lost" || change === "changed" ? failureText(same[0]) : undefined;
  const evidence = asked ? `. ${same.length > 1 ? "For one: " : ""}${asked}` : "";
  return `now ${same.length > 1 ? "they" : "it"} ${specialCause(change, same[0])?.[Number(same.length > 1)] ?? causeText(pages)}${evidence}`;
}
