// Reasons to doubt a comparison that fail nothing. Any of them withholds the tick.

import { isEligible } from "../checks/page/state.ts";
import { areMostAlike } from "../checks/site/placeholders.ts";
import { unique } from "../core/collections.ts";
import { clip, figure, list } from "../core/text.ts";
import { isFilePath, isSameSite, urlOf } from "../core/url.ts";
import type { CrawlResult } from "../crawl/result.ts";
import { Files } from "../hosts/files.ts";
import { hostCaveats, hostSummary } from "../hosts/served.ts";
import type { Pair } from "./pairs.ts";

function ofPages(pairs: readonly Pair[]): (string | false)[] {
  const linked = pairs.filter(({ was }) => was?.page.state === "indexable" && was.isReached);
  const unlinked = linked.filter(({ is }) => is?.isOnlyFile && is.page.state === "indexable").length;
  return [
    !pairs.some(({ was, is }) => [was, is].some((each) => each && isEligible(each.page.finalState))) &&
      "No page can be indexed on either side.",
    areMostAlike(unlinked, linked.length) &&
      `${figure(unlinked)} pages that were linked are now only files, as after a build for another base path.`,
  ];
}

/** The paths of the rewrites that a later build has dropped, and has no page for. Links need not lead to them. */
function goneRewrites(before: CrawlResult, after: CrawlResult): string[] {
  if (after.source.kind !== "folder") return [];
  const startOf = (from: string): string => from.replace(/[*:].*/s, "").replace(/\/$/, "");
  const kept = new Set(after.host?.rewrites?.map(startOf));
  const gone = (before.host?.rewrites ?? []).filter((from) => !kept.has(startOf(from)));
  if (gone.length === 0) return [];
  const files = new Files((after.source.paths ?? []).map((path) => `/${path}`));
  return gone.filter((from) => !files.has(`${startOf(from)}.html`) && !files.under(`${startOf(from)}/`));
}

/** After a move from Netlify, a redirect's path that the later rules have in only one of its two forms. */
function withOneSlashForm({ host: before }: CrawlResult, { host: after }: CrawlResult): string | undefined {
  if (before?.name !== "netlify" || !after?.name || after.name === "netlify") return undefined;
  const kept = new Set(after.redirected);
  const otherForm = (path: string): string => (path.endsWith("/") ? path.slice(0, -1) : `${path}/`);
  const isPlain = (path: string): boolean => path !== "/" && !isFilePath(path) && !/\.html?$/.test(path);
  return before.redirected?.find(
    (path) =>
      isPlain(path) &&
      kept.has(path) &&
      !kept.has(otherForm(path)) &&
      !after.patterns?.some((from) => path.startsWith(from.replace(/[*:(].*/s, ""))),
  );
}

function ofHosts(before: CrawlResult, after: CrawlResult): (string | false | undefined)[] {
  const [earlier, later] = [before, after].map(({ host }) => hostSummary(host));
  const [wereConditional = [], areConditional = []] = [before, after].map(({ host }) => host?.conditional);
  const [gone] = goneRewrites(before, after);
  const slashless = withOneSlashForm(before, after);
  const patterns = new Set(after.host?.patterns);
  const narrowed = before.host?.patterns?.find((from) => !patterns.has(from));
  const targets = new Set(areConditional);
  const areOnDisk = !before.source.saved && !after.source.saved && before.source.name !== after.source.name;
  const shared = areOnDisk ? (earlier?.files.filter((file) => later?.files.includes(file)) ?? []) : [];
  return [
    // An earlier build is not expected to be where the host looks.
    ...hostCaveats(earlier && { ...earlier, notDeployed: undefined }),
    ...hostCaveats(later),
    shared.length > 0 &&
      `Both folders were served with ${list(shared)}, so a change to that is not seen. Compare with production or with a snapshot.`,
    after.source.kind === "folder" &&
      (wereConditional.length > areConditional.length || wereConditional.some((to) => !targets.has(to))) &&
      "A redirect with a condition, such as a query or a host name, is gone or has another target. Those are not compared.",
    after.source.kind === "folder" &&
      narrowed !== undefined &&
      `The redirect for ${clip(narrowed)} is gone or has another pattern, and only one of its URLs was compared.`,
    slashless !== undefined &&
      `Netlify redirects ${clip(slashless)} with and without a final slash, and the later host only as its rule is written. Add a rule for the other form.`,
    gone !== undefined && `The rewrite or proxy for ${clip(gone)} is gone, and no file takes its place.`,
    earlier?.name === "github-pages" &&
      before.source.paths?.includes("CNAME") &&
      after.source.paths?.includes("CNAME") === false &&
      "The earlier build had a CNAME file. Without it, a deployment from a branch takes the site off its domain.",
    !earlier && after.host?.problems.find(({ cause }) => cause === "dropped")?.message,
  ];
}

function ofSnapshots(before: CrawlResult, after: CrawlResult): (string | false)[] {
  if (!before.source.saved || !after.source.saved) return [];
  return [
    before.date > after.date && "The first snapshot was made after the second, so the two may be in the wrong order.",
    !isSameSite(urlOf(before.home), urlOf(after.home)) &&
      `The snapshots are of different sites, ${before.home} and ${after.home}`,
  ];
}

export function caveatsOn(before: CrawlResult, after: CrawlResult, pairs: readonly Pair[]): string[] {
  return unique(
    [...ofSnapshots(before, after), ...ofPages(pairs), ...ofHosts(before, after)].flatMap((caveat) => caveat || []),
  );
}
