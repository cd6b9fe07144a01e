// What became of one page.

import { causeOf, causeText } from "../checks/page/cause.ts";
import { scriptFailureOf } from "../checks/page/failure.ts";
import {
  isIndexable,
  isPermanentHop,
  lacksContent,
  type PageFindingId,
  type PageResult,
} from "../checks/page/judge.ts";
import { looksMissing } from "../checks/page/missing.ts";
import { urlOf } from "../core/url.ts";
import { isForbidden } from "../site/source.ts";
import { scriptChange, scriptEvidenceOf } from "./scripts.ts";

export interface PageSide extends Pick<PageResult, "reason" | "status" | "finalUrl"> {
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
  return url.startsWith(home) ? url.slice(home.length - 1) : url;
}

/** `isLost` is for the later side of a lost page, which may have failed with no finding to say so. */
export function sideOf(page: PageResult, isLost = false): PageSide {
  const { reason, status, finalUrl, canonical } = page;
  const flaw = looksMissing(page)
    ? "soft-404"
    : (scriptFailureOf(page)?.id ?? (isLost && !page.redirected ? "script-error" : undefined));
  return { reason, status, finalUrl, canonical: canonical?.url ?? null, ...(reason === "ok" && { flaw }) };
}

export function isFound(page: PageResult): boolean {
  return isIndexable(page) && !looksMissing(page);
}

function stateOf({ page, home }: Seen): string {
  const { reason, status, finalUrl, canonical } = page;
  return [
    reason,
    status,
    pathUnder(home, finalUrl ?? ""),
    pathUnder(home, canonical?.url ?? ""),
    looksMissing(page),
    page.hops.every(isPermanentHop),
  ].join(" ");
}

/** Whether it comes from the host, and not from a file. */
function dependsOnServer({ hops: [first], directives, canonical, reason }: PageResult): boolean {
  const isByHeader =
    directives?.noindexes.some(({ source }) => !source.startsWith("<")) || canonical?.source === "header";
  return (
    isByHeader ||
    reason === "unsupported-type" ||
    first?.kind === "permanent" ||
    first?.kind === "temporary" ||
    isForbidden({ status: first?.status ?? null })
  );
}

/** Hosts differ on the trailing slash, so beside a real one a folder's own redirect says nothing. */
function asServed(seen: Seen): Seen {
  const { page } = seen;
  if (page.hops[0]?.kind !== "permanent" || page.hops.length > 2) return seen;
  const reason = page.reason === "canonicalised" && page.canonical?.url === page.url ? "ok" : page.reason;
  return { ...seen, page: { ...page, reason, redirected: false, finalUrl: page.url, hops: page.hops.slice(1) } };
}

/** `hidden` is a difference that a folder cannot show, and `unknown` one that we could not see. */
export function changeOf(was: Seen, is: Seen): ChangeKind | "same" | "hidden" | "unknown" {
  if (was.page.reason === "unreachable" || is.page.reason === "unreachable") return "unknown";
  const isMixed = was.isFolder !== is.isFolder;
  const [before, after] = [was, is].map((seen) => (isMixed && seen.isFolder ? asServed(seen) : seen)) as [Seen, Seen];
  const byScripts =
    isFound(before.page) && after.page.reason === "ok" && !looksMissing(after.page)
      ? scriptChange(before.page, after.page)
      : "same";
  if (byScripts === "lost" || stateOf(before) === stateOf(after)) return byScripts;
  if (
    isMixed &&
    [before, after].some(({ page, isFolder }) =>
      isFolder ? page.reason === "unsupported-type" : dependsOnServer(page),
    )
  )
    return "hidden";
  const isUnrendered = ({ page }: Seen, other: Seen): boolean =>
    page.rendering?.ran === false && other.page.basis === "rendered";
  if (isUnrendered(before, after) || isUnrendered(after, before)) return "unknown";
  if (isFound(before.page) === isFound(after.page)) return "changed";
  if (isFound(after.page)) return "gained";
  return after.page.reason === "ok" && !looksMissing(after.page) && after.page.hops.every(isPermanentHop)
    ? "moved"
    : "lost";
}

function specialCause(change: ChangeKind, { page, home }: Seen): [one: string, many: string] | null {
  if (page.reason !== "ok") return null;
  if (looksMissing(page)) return ["says that it is missing, with a 200", "say that they are missing, with a 200"];
  if (scriptFailureOf(page)?.cause === "redirect")
    return ["redirects after a script fails", "redirect after a script fails"];
  if (!page.redirected && (change === "lost" || (change === "changed" && lacksContent(page))))
    return ["is not drawn in full by its scripts", "are not drawn in full by their scripts"];
  if (!page.redirected && change === "changed" && scriptFailureOf(page))
    return ["has a script that fails", "have a script that fails"];
  if (!page.redirected)
    return change === "changed" ? ["has another canonical or status", "have another canonical or status"] : null;
  const how = page.hops.every(isPermanentHop) ? "" : " temporarily";
  const where = page.finalUrl === home ? "the home page" : "a page that can be indexed";
  return [`redirects${how} to ${where}`, `redirect${how} to ${where}`];
}

/** The same for pages with one cause. */
export function causeKey(change: ChangeKind, after: Seen): string {
  return `${change} ${specialCause(change, after)?.[0] ?? causeOf(after.page)} ${after.page.redirected}`;
}

/** What is true of them now. */
export function nowText(change: ChangeKind, same: [Seen, ...Seen[]]): string {
  const pages = same.map(({ page }) => page) as [PageResult, ...PageResult[]];
  const failure = change === "lost" || change === "changed" ? scriptEvidenceOf(pages[0]) : undefined;
  const [{ home, servedFrom }] = same;
  const asked = servedFrom ? failure?.replaceAll(`${urlOf(home).origin}/`, `${servedFrom}/`) : failure;
  const evidence = asked ? `. ${same.length > 1 ? "For one: " : ""}${asked}` : "";
  return `now ${same.length > 1 ? "they" : "it"} ${specialCause(change, same[0])?.[Number(same.length > 1)] ?? causeText(pages)}${evidence}`;
}
