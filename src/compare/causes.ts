// Groups the pages that changed by their causes, and puts each cause into words.

import { causeOf, causeText, placeOf } from "../checks/page/cause.ts";
import { type ContentFlaw, contentFlawOf, lacksContent, scriptFailureOf } from "../checks/page/failure.ts";
import { isPermanentHop, type PageFindingId, type PageResult } from "../checks/page/judge.ts";
import { underText } from "../checks/site/graph.ts";
import { groupBy, sumOf } from "../core/collections.ts";
import { placeName } from "../core/hosts.ts";
import { clip, figure } from "../core/text.ts";
import type { CrawlResult } from "../crawl/result.ts";
import { type Accepts, hostPathOf } from "./accept.ts";
import { type ChangeKind, contentLossOf, type Phrases } from "./change.ts";
import type { Pair } from "./pairs.ts";
import { failureText } from "./scripts.ts";
import { type Successor, successorsIn } from "./successors.ts";
import { hasLostText } from "./text.ts";
import type { PageVersion } from "./version.ts";

export interface PageSide extends Pick<PageResult, "state" | "finalState" | "reason" | "status" | "finalUrl"> {
  canonical: string | null;
  /** A redirect on the way is temporary. */
  isTemporary?: true;
  /** Where `reason` is "ok", the finding that shows the page to be broken anyway. */
  flaw?: PageFindingId;
}

export interface PageChange {
  path: string;
  change: ChangeKind;
  /** Null for a page that a complete snapshot did not have. */
  before: PageSide | null;
  after: PageSide | null;
  /** For a lost page, the one that has taken its place, or null if none clearly has. */
  successor?: Successor | null;
  /** An index into `causes`. */
  cause: number;
  /** For a folder, the file that holds the cause: the page's, or that of the host's rule. */
  file?: string;
  line: number | null;
  value?: number;
  /** It is a loss that the user accepts. */
  accepted?: true;
}

export interface Cause {
  change: ChangeKind;
  message: string;
  pages: number;
  value?: number;
  /** It is a loss that the user accepts. */
  accepted?: true;
}

export interface PageChanges {
  /** Ordered by cause, lost pages first. */
  pages: PageChange[];
  causes: Cause[];
}

interface Change extends Pair, Pick<PageChange, "change" | "value" | "accepted"> {}

const ORDER: ChangeKind[] = ["lost", "moved", "changed", "gained"];
const UNLINKED: Phrases = [
  "is no longer linked or listed, and a snapshot cannot show whether it redirects",
  "are no longer linked or listed, and a snapshot cannot show whether they redirect",
];

/** `isLost` marks the later version of a lost page, whose scripts may have failed without causing a finding. */
export function sideOf(page: PageResult, isLost = false): PageSide {
  const { state, finalState, reason, status, finalUrl, canonical } = page;
  const flaw =
    finalState === "soft-404"
      ? "soft-404"
      : ((contentFlawOf(page) ?? scriptFailureOf(page))?.id ??
        (isLost && !page.redirected ? "script-error" : undefined));
  return {
    state,
    finalState,
    reason,
    status,
    finalUrl,
    canonical: canonical?.url ?? null,
    ...(!page.hops.every(isPermanentHop) && { isTemporary: true }),
    ...(reason === "ok" && { flaw }),
  };
}

function lesserChange(was: PageResult | undefined, { canonical, status, findings }: PageResult): Phrases {
  if (was?.state === "duplicate") return ["is no longer a copy", "are no longer copies"];
  if (was && was.status !== status)
    return [`answers ${status}, not ${was.status}`, `answer ${status}, not ${was.status}`];
  if (was?.canonical && findings.some(({ id }) => id === "canonical-conflict"))
    return ["names canonicals that conflict", "name canonicals that conflict"];
  if (was?.canonical && !canonical) return ["names no canonical", "name no canonical"];
  return canonical ? ["names another canonical", "name other canonicals"] : ["can be indexed", "can be indexed"];
}

const FLAWS: Record<ContentFlaw, Phrases> = {
  "empty-page": ["is empty", "are empty"],
  "wrong-content-type": ["is not sent as HTML", "are not sent as HTML"],
  "error-page": ["reports a server error, with a 200", "report a server error, with a 200"],
  "default-page": ["is a server's stock page or list of files", "are a server's stock pages or lists of files"],
  "holding-page": ["is a holding page", "are holding pages"],
  "garbled-text": ["has garbled text", "have garbled text"],
  "unfilled-template": ["is a template that was not filled", "are templates that were not filled"],
  "gated-page": ["is behind a login or a question", "are behind a login or a question"],
  "error-title": ["has the name of an error for its title", "have the names of errors for their titles"],
};

function specialCause({
  change,
  was,
  is,
  sharesTarget,
  isMerged,
  isOverwritten,
}: Change & { is: PageVersion }): Phrases | null {
  const { page, endsAtHome } = is;
  if (page.reason !== "ok") return null;
  const flaw = change !== "gained" && contentFlawOf(page)?.id;
  if (!flaw && page.findings.some(({ id }) => id === "soft-404"))
    return ["seems to be missing, with a 200", "seem to be missing, with a 200"];
  if (page.redirected && (flaw === "error-page" || flaw === "holding-page")) {
    const where = `to ${clip(page.finalUrl?.split("?", 1)[0] ?? "")}, which reports an error or maintenance`;
    return [`redirects ${where}`, `redirect ${where}`];
  }
  if (flaw) return FLAWS[flaw];
  if (page.finalState === "soft-404")
    return ["is the site's error page, with a 200", "are the site's error page, with a 200"];
  if (scriptFailureOf(page)?.cause === "redirect")
    return ["redirects after a script fails", "redirect after a script fails"];
  if (change === "lost" && page.state === "duplicate" && endsAtHome)
    return ["shows the home page", "show the home page"];
  if (!page.redirected && (change === "lost" || (change === "changed" && lacksContent(page))))
    return ["is not drawn in full by its scripts", "are not drawn in full by their scripts"];
  if (!page.redirected && change === "changed" && scriptFailureOf(page))
    return ["has a script that fails", "have a script that fails"];
  if (page.state === "duplicate" || (isOverwritten && !(was && contentLossOf(was, is))))
    return ["is a copy of another page", "are copies of another page"];
  if (!page.redirected && change !== "changed") return null;
  if (!page.redirected) return (was && contentLossOf(was, is)) ?? lesserChange(was?.page, page);
  const how = page.hops.every(isPermanentHop) ? "" : " temporarily";
  const target = sharesTarget
    ? `one unrelated page, ${clip(page.finalUrl?.split("?", 1)[0] ?? "")}`
    : isMerged
      ? "a different page that was there already"
      : was && change === "moved" && hasLostText(was, is)
        ? "a page with much less text"
        : "a page that can be indexed";
  const harm = change === "lost" && !how ? ", which Google takes for a soft 404" : "";
  const where =
    (endsAtHome && page.url !== is.home && (change === "lost" || !was?.endsAtHome) ? "the home page" : target) + harm;
  return [`redirects${how} to ${where}`, `redirect${how} to ${where}`];
}

function phrasesOf(changed: Change): Phrases | null {
  return changed.is ? specialCause({ ...changed, is: changed.is }) : UNLINKED;
}

/** Equal for pages with the same change and cause. */
function causeKey(changed: Change): string {
  const { change, accepted, is } = changed;
  return `${change} ${accepted} ${phrasesOf(changed)?.[0] ?? (is && causeOf(is.page))} ${is?.page.redirected}`;
}

/** Describes the new state of pages with one cause, as in "now they answer 404". */
function nowText(same: readonly [Change, ...Change[]]): string {
  const [[first], isMany] = [same, same.length > 1];
  const pages = same.flatMap(({ is }) => is?.page ?? []) as [PageResult, ...PageResult[]];
  const failure = first.is && (first.change === "lost" || first.change === "changed") && failureText(first.is);
  const evidence = failure ? `. ${isMany ? "For one: " : ""}${failure}` : "";
  const { file, line } = first.is ? placeOf(first.is.page) : {};
  const rule = file && line ? ` (${isMany ? "for one, " : ""}${placeName({ file, line })})` : "";
  return `now ${isMany ? "they" : "it"} ${phrasesOf(first)?.[Number(isMany)] ?? causeText(pages)}${rule}${evidence}`;
}

export function subjectText(paths: readonly string[]): string {
  return paths.length > 1
    ? `${figure(paths.length)} pages${underText(paths.map((url) => ({ url })))}`
    : clip(paths[0] || "/");
}

function causeFor(same: readonly [Change, ...Change[]]): Cause {
  const [{ change, accepted }] = same;
  const message = `${subjectText(same.map(({ path }) => path))} ${change}${accepted ? ", as accepted" : ""}: ${nowText(same)}`;
  return { change, message, pages: same.length, value: sumOf(same, ({ value = 0 }) => value) || undefined, accepted };
}

function placeIn({ fileOf, rules }: CrawlResult, page: PageResult): Pick<PageChange, "file" | "line"> {
  return page.state === "blocked"
    ? { file: fileOf(rules.source.name), line: page.hops[0]?.robots?.line ?? null }
    : { file: fileOf(page.url), ...placeOf(page) };
}

/** Lost pages come first, and then causes go by clicks and by number of pages. */
export function pageChanges(pairs: readonly Pair[], after: CrawlResult, accepts: Accepts | undefined): PageChanges {
  const changed = pairs.flatMap((pair): Change[] => {
    const { outcome: change, was, is } = pair;
    if (typeof change !== "string" || change === "same") return [];
    const accepted = (change === "lost" && accepts?.(hostPathOf(pair))) || undefined;
    return [{ ...pair, change, accepted, value: was?.value ?? is?.value }];
  });
  const rank = ({ change, accepted }: Cause): number => ORDER.indexOf(change) * 2 + Number(accepted ?? false);
  const groups = [...groupBy(changed, causeKey).values()]
    .map((same) => ({ cause: causeFor(same), same: same.toSorted((a, b) => (b.value ?? 0) - (a.value ?? 0)) }))
    .sort(({ cause: a }, { cause: b }) => rank(a) - rank(b) || (b.value ?? 0) - (a.value ?? 0) || b.pages - a.pages);
  const successors = successorsIn(pairs);
  const pages = groups.flatMap(({ same }, cause) =>
    same.map(
      ({ path, change, was, is, value, accepted }): PageChange => ({
        path,
        change,
        before: was ? sideOf(was.page) : null,
        after: is ? sideOf(is.page, change === "lost") : null,
        ...(change === "lost" && { successor: successors.get(path) ?? null }),
        cause,
        ...(is ? placeIn(after, is.page) : { line: null }),
        value,
        accepted,
      }),
    ),
  );
  return { pages, causes: groups.map(({ cause }) => cause) };
}
