// What a change of a host's rules may have done beyond the URLs that were compared.

import { clip, list } from "../core/text.ts";
import { isFilePath } from "../core/url.ts";
import type { CrawlResult } from "../crawl/result.ts";
import { Files } from "../hosts/files.ts";
import { hostCaveats, hostSummary, type RuleSummary } from "../hosts/served.ts";

type Caveat = string | false | undefined;

const WILDCARD = /[*(]|(?<=\/):/;

function startOf(from: string): string {
  return from.split(WILDCARD, 1).join();
}

function rulesOf({ host }: CrawlResult): RuleSummary[] {
  return host?.rules ?? [];
}

function isPermanent({ status }: RuleSummary): boolean {
  return status === 301 || status === 308;
}

function patternsOf(crawled: CrawlResult): (RuleSummary & { from: string })[] {
  return rulesOf(crawled).flatMap(({ from, ...rule }) =>
    from && WILDCARD.test(from) && isPermanent(rule) ? { ...rule, from } : [],
  );
}

/** One URL does not show that all of a pattern's URLs still lead where they did. */
function ofPatterns(before: CrawlResult, after: CrawlResult): Caveat {
  const [earlier, later] = [patternsOf(before), patternsOf(after)];
  // Hosts name a wildcard's value differently, so a target is compared only up to that.
  const targetOf = (to: string): string => to.replace(/(?<=\/)[:$].*/s, "*");
  const changed = earlier.find(
    ({ from, to }) => !later.some((each) => each.from === from && (!to || targetOf(each.to ?? "") === targetOf(to))),
  );
  if (changed)
    return `The redirect for ${clip(changed.from)} is gone or has changed, and only one of its URLs was compared.`;
  const known = new Set(rulesOf(before).map(({ from }) => from));
  const added = earlier.every(({ to }) => to) ? rulesOf(after).filter(({ from }) => !known.has(from)) : [];
  for (const { from } of added) {
    const taken = from && earlier.find((each) => startOf(each.from) !== "/" && from.startsWith(startOf(each.from)));
    if (taken)
      return `The new rule for ${clip(from)} takes some of the URLs of ${clip(taken.from)}, if it comes first. Those were not compared.`;
  }
  return undefined;
}

function ofConditions(before: CrawlResult, after: CrawlResult): Caveat {
  const [were = [], are = []] = [before, after].map((side) =>
    rulesOf(side).flatMap((rule) => (!rule.from && isPermanent(rule) ? [rule.to] : [])),
  );
  const targets = new Set(are);
  return (
    (were.length > are.length || were.some((to) => !targets.has(to))) &&
    "A redirect with a condition, such as a query or a host name, is gone or has another target. Those are not compared."
  );
}

/** Links need not lead to a rewrite's path, so the crawl may not show that it is gone. */
function ofRewrites(before: CrawlResult, after: CrawlResult): Caveat {
  const [were = [], are = []] = [before, after].map((side) =>
    rulesOf(side).flatMap(({ from, status }) => (from && status === 200 ? from : [])),
  );
  const stemOf = (from: string): string => startOf(from).replace(/\/$/, "");
  const kept = new Set(are.map(stemOf));
  const dropped = were.filter((from) => !kept.has(stemOf(from)));
  const files = new Files(dropped.length > 0 ? (after.source.paths ?? []).map((path) => `/${path}`) : []);
  const gone = dropped.find((from) => !files.has(`${stemOf(from)}.html`) && !files.under(`${stemOf(from)}/`));
  return gone && `The rewrite or proxy for ${clip(gone)} is gone, and no file takes its place.`;
}

/** Only Netlify ignores a rule's final slash, so after a move from there each redirect needs both forms. */
function ofSlashes({ host: before }: CrawlResult, after: CrawlResult): Caveat {
  if (before?.name !== "netlify" || !after.host?.name || after.host.name === "netlify") return undefined;
  const [kept, starts] = [new Set(after.host.redirected), patternsOf(after).map(({ from }) => startOf(from))];
  const otherForm = (path: string): string => (path.endsWith("/") ? path.slice(0, -1) : `${path}/`);
  const isPlain = (path: string): boolean =>
    path !== "/" && !isFilePath(path) && !/\.html?$/.test(path) && !starts.some((start) => path.startsWith(start));
  const path = before.redirected?.find((each) => kept.has(each) && !kept.has(otherForm(each)) && isPlain(each));
  return (
    path &&
    `Netlify redirects ${clip(path)} with and without a final slash, and the later host only as its rule is written. Add a rule for the other form.`
  );
}

export function ofHosts(before: CrawlResult, after: CrawlResult): Caveat[] {
  const [earlier, later] = [before, after].map(({ host }) => hostSummary(host));
  const areOnDisk = !before.source.saved && !after.source.saved && before.source.name !== after.source.name;
  const shared = areOnDisk ? (earlier?.files.filter((file) => later?.files.includes(file)) ?? []) : [];
  const ofRules = after.source.kind === "folder" ? [ofConditions, ofPatterns, ofSlashes, ofRewrites] : [];
  return [
    // An earlier build is not expected to be where the host looks.
    ...hostCaveats(earlier && { ...earlier, notDeployed: undefined }),
    ...hostCaveats(later),
    shared.length > 0 &&
      `Both folders were served with ${list(shared)}, so a change to that is not seen. Compare with production or with a snapshot.`,
    ...ofRules.map((check) => check(before, after)),
    earlier?.name === "github-pages" &&
      before.source.paths?.includes("CNAME") &&
      after.source.paths?.includes("CNAME") === false &&
      "The earlier build had a CNAME file. Without it, a deployment from a branch takes the site off its domain.",
    !earlier && after.host?.problems.find(({ cause }) => cause === "dropped")?.message,
  ];
}
