// Two surveys, page by page.

import pMap from "p-map";
import { lineOf } from "../checks/page/cause.ts";
import type { PageResult } from "../checks/page/judge.ts";
import { type SiteGraph, underText } from "../checks/site/graph.ts";
import { groupBy, sumOf } from "../core/collections.ts";
import { CRAWL_LIMITS } from "../core/limits.ts";
import { clip, figure } from "../core/text.ts";
import { addressOf, urlOf } from "../core/url.ts";
import type { Survey } from "../crawl/crawl.ts";
import { type Diff, diffCompiled } from "../proof/diff.ts";
import {
  type ChangeKind,
  causeKey,
  changeOf,
  isFound,
  nowText,
  type PageSide,
  pathUnder,
  type Seen,
  sideOf,
} from "./change.ts";

export interface PageChange {
  path: string;
  change: ChangeKind;
  /** Null for a page that a complete snapshot did not have. */
  before: PageSide | null;
  after: PageSide | null;
  /** Its place in `causes`. */
  cause: number;
  /** In a folder, where the cause is. */
  file?: string;
  line: number | null;
  value?: number;
}

export interface Cause {
  change: ChangeKind;
  message: string;
  pages: number;
  value?: number;
}

export interface SiteChanges extends Diff {
  /** By cause, the lost first. */
  pages: PageChange[];
  causes: Cause[];
  compared: number;
  /** URLs that one side has no facts on, or gave no answer for. `unanswered` are the second kind. */
  notCompared: number;
  unanswered: number;
  /** URLs that differ only in what a folder cannot show. */
  hidden: number;
}

export interface Surveyed {
  survey: Survey;
  site: SiteGraph;
}

const ORDER: ChangeKind[] = ["lost", "moved", "changed", "gained"];

function pagesByPath({ site }: Surveyed): Map<string, PageResult & { value?: number }> {
  return new Map(site.pages.map((page) => [pathUnder(site.home, addressOf(urlOf(page.url))), page]));
}

/** A URL that only the other side knows is asked for. Null where this side cannot be asked. */
async function seenAt(path: string, known: PageResult | undefined, { survey, site }: Surveyed): Promise<Seen | null> {
  const isAskable = !survey.crawl.stoppedBy || survey.target.saved;
  const page = known ?? (isAskable ? (await survey.ask(urlOf(site.home + path.slice(1)))).page : null);
  const isUnknown = !known && survey.target.saved && (page?.reason === "unreachable" || page?.reason === "leaves-site");
  const { kind, name } = survey.target;
  const servedFrom = kind === "preview" ? name : undefined;
  return page && !isUnknown ? { page, home: site.home, isFolder: kind === "folder", servedFrom } : null;
}

function isCutShort(seen: Seen | null, { survey }: Surveyed): boolean {
  return seen?.page.reason === "leaves-site" && survey.leaves(urlOf(seen.page.finalUrl ?? seen.page.url));
}

export async function compareSites(before: Surveyed, after: Surveyed): Promise<SiteChanges> {
  const diff = diffCompiled(before.survey.rules.known().robots, after.survey.rules.known().robots);
  const [old, current] = [pagesByPath(before), pagesByPath(after)];
  const compareOne = async (path: string) => {
    const [was, is] = await Promise.all([seenAt(path, old.get(path), before), seenAt(path, current.get(path), after)]);
    const isNew = !was && is && before.site.complete && isFound(is.page);
    // A redirect that one side did not follow, as it leads to an action, cannot be compared.
    const isCut = isCutShort(was, before) || isCutShort(is, after);
    const change = isCut ? "unknown" : was && is ? changeOf(was, is) : isNew ? "gained" : "unknown";
    return { path, was, is, change, value: old.get(path)?.value ?? current.get(path)?.value };
  };
  const isLeftBy = ({ survey, site }: Surveyed, known: typeof old, path: string): boolean =>
    !known.has(path) && survey.leaves(urlOf(site.home + path.slice(1)));
  const paths = [...new Set([...old.keys(), ...current.keys()])]
    .filter((path) => !isLeftBy(before, old, path) && !isLeftBy(after, current, path))
    .sort();
  const all = await pMap(paths, compareOne, { concurrency: CRAWL_LIMITS.window });
  const changed = all.flatMap(({ is, change, ...rest }) =>
    is && change !== "same" && change !== "hidden" && change !== "unknown" ? { ...rest, is, change } : [],
  );

  const groups = [...groupBy(changed, ({ change, is }) => causeKey(change, is)).values()]
    .map((same) => {
      const [{ change, path }] = same;
      const subject =
        same.length > 1
          ? `${figure(same.length)} pages${underText(same.map((each) => ({ url: each.path })))}`
          : clip(path);
      const message = `${subject} ${change}: ${nowText(change, same.map(({ is }) => is) as [Seen, ...Seen[]])}`;
      const value = sumOf(same, (each) => each.value ?? 0) || undefined;
      return {
        cause: { change, message, pages: same.length, value },
        same: same.toSorted((a, b) => (b.value ?? 0) - (a.value ?? 0)),
      };
    })
    .sort(
      ({ cause: a }, { cause: b }) =>
        ORDER.indexOf(a.change) - ORDER.indexOf(b.change) || (b.value ?? 0) - (a.value ?? 0) || b.pages - a.pages,
    );
  const pages = groups.flatMap(({ same }, cause) =>
    same.map(({ path, change, was, is: { page }, value }): PageChange => {
      const sides = { before: was && sideOf(was.page), after: sideOf(page, change === "lost") };
      return {
        path,
        change,
        ...sides,
        cause,
        file: after.survey.fileOf(page.url),
        line: page.redirected ? null : lineOf(page),
        value,
      };
    }),
  );
  const unknown = all.filter(({ change }) => change === "unknown");
  const hidden = all.filter(({ change }) => change === "hidden").length;
  const isSilent = (seen: Seen | null, { survey }: Surveyed): boolean =>
    !survey.target.saved && (seen?.page.reason ?? "unreachable") === "unreachable";
  const unanswered = unknown.filter(({ was, is }) => isSilent(was, before) || isSilent(is, after)).length;
  return {
    ...diff,
    pages,
    causes: groups.map(({ cause }) => cause),
    compared: all.length - unknown.length - hidden,
    notCompared: unknown.length,
    unanswered,
    hidden,
  };
}

/** Whether a release with these changes should be stopped. */
export function isHarmful({ equivalent, causes }: Pick<SiteChanges, "equivalent" | "causes">): boolean {
  return equivalent === false || causes.some(({ change }) => change === "lost");
}
