// What a change of a host's rules may have done beyond the URLs that were compared.

import { findingOnName } from "../checks/site/sections.ts";
import { groupBy } from "../core/collections.ts";
import { placeName } from "../core/hosts.ts";
import { HOST_LIMITS } from "../core/limits.ts";
import { clip, count, figure, list } from "../core/text.ts";
import { pathOf } from "../core/url.ts";
import type { CrawlResult } from "../crawl/result.ts";
import { MEDIA, type RuleSummary } from "../hosts/compared.ts";
import { encodedPath, Files } from "../hosts/files.ts";
import { BREAKING, faultText, isPermanent } from "../hosts/host.ts";
import { hostCaveats, hostSummary } from "../hosts/served.ts";

type Caveat = string | false | undefined;

const WILDCARD = /[*(]|(?<=\/):/;

function startOf(from: string): string {
  return from.split(WILDCARD, 1).join();
}

/** Hosts name a wildcard's value differently, so a target is compared only up to that. */
function targetOf(to = ""): string {
  return to.replace(/(?<=\/)[:$].*/s, "*");
}

function rulesOf({ host }: CrawlResult): RuleSummary[] {
  return host?.rules ?? [];
}

function patternsOf(crawled: CrawlResult): (RuleSummary & { from: string })[] {
  return rulesOf(crawled).flatMap(({ from, ...rule }) =>
    from && WILDCARD.test(from) && isPermanent(rule) ? { ...rule, from } : [],
  );
}

/** The patterns whose URLs are served by a rewrite, a proxy or a function, so that no file stands for them. */
function servedPatternsOf(crawled: CrawlResult): string[] {
  const rewritten = rulesOf(crawled).flatMap(({ from, status }) => (from && status === 200 ? from : []));
  return [...rewritten, ...(crawled.host?.functions ?? [])].filter((from) => WILDCARD.test(from));
}

/** One URL does not show that all of a pattern's URLs still lead where they did. */
function ofPatterns(before: CrawlResult, after: CrawlResult): Caveat {
  const [earlier, later] = [patternsOf(before), patternsOf(after)];
  const changed = earlier.find(
    ({ from, to }) => !later.some((each) => each.from === from && (!to || targetOf(each.to) === targetOf(to))),
  );
  if (changed)
    return `The redirect for ${clip(changed.from)} is gone or has changed, and only one of its URLs was compared.`;
  const known = new Set(rulesOf(before).map(({ from }) => from));
  const added = earlier.every(({ to }) => to) ? rulesOf(after).filter(({ from }) => !known.has(from)) : [];
  const served = servedPatternsOf(before);
  const sections = [...earlier.map(({ from }) => from), ...served].filter((from) => startOf(from) !== "/");
  // A new rule may also have the path of a rewrite, where the host tries redirects first.
  const redirected = new Set(rulesOf(before).flatMap(({ from, status }) => (status === 200 ? [] : from)));
  const rivals = rulesOf(after).filter(
    ({ from = "", status }) => status !== 200 && served.includes(from) && !redirected.has(from),
  );
  for (const { from } of [...added, ...rivals]) {
    const taken = from && sections.find((each) => from.startsWith(startOf(each)));
    if (taken)
      return `The new rule for ${clip(from)} takes some of the URLs of ${clip(taken)}, if it comes first. Those were not compared.`;
  }
  return undefined;
}

function ofOrder(before: CrawlResult, after: CrawlResult): Caveat {
  const places = new Map(patternsOf(after).map(({ from }, at) => [from, at]));
  const kept = patternsOf(before).map(({ from }) => ({ from, start: startOf(from), place: places.get(from) }));
  for (const [at, first] of kept.entries()) {
    const passed = kept.find(
      ({ start, place = Infinity }, other) =>
        other > at && place < (first.place ?? 0) && (start.startsWith(first.start) || first.start.startsWith(start)),
    );
    if (passed)
      return `The redirect for ${clip(passed.from)} now comes before that for ${clip(first.from)}, and may take some of its URLs.`;
  }
  return undefined;
}

function ofConditions(before: CrawlResult, after: CrawlResult): Caveat {
  const [were = [], are = []] = [before, after].map((side) =>
    rulesOf(side).filter((rule) => !rule.from && isPermanent(rule)),
  );
  const targets = new Set(are.map(({ to }) => to));
  const forced = new Set(are.filter(({ isForced }) => isForced !== false).map(({ to }) => to));
  // Each host writes conditions in its own way.
  const conditions = before.host?.name === after.host?.name ? are.map(({ condition }) => condition) : [undefined];
  const isChanged =
    !conditions.includes(undefined) && were.some(({ condition }) => condition && !conditions.includes(condition));
  return (
    (isChanged ||
      were.length > are.length ||
      were.some(({ to, isForced }) => !(isForced ? forced : targets).has(to))) &&
    "A redirect with a condition, such as a query or a host name, is gone, has another condition or target, or is no longer permanent or forced. Not all of its URLs were compared."
  );
}

/** Links need not lead to a rewrite's path, so the crawl may not show that it has changed. */
function ofRewrites(before: CrawlResult, after: CrawlResult): Caveat {
  const [were = [], are = []] = [before, after].map((side) =>
    rulesOf(side).flatMap(({ from, to, status }) =>
      from && status === 200 ? { from, to, stem: startOf(from).replace(/\/$/, "") } : [],
    ),
  );
  const kept = groupBy(are, ({ stem }) => stem);
  const moved = were.find(({ stem, to }) => to && kept.get(stem)?.every((each) => targetOf(each.to) !== targetOf(to)));
  if (moved)
    return `The rewrite or proxy for ${clip(moved.from)} has another target, and its URLs were not all compared.`;
  const dropped = were.filter(({ stem }) => !kept.has(stem));
  const files = new Files(dropped.length > 0 ? (after.source.paths ?? []).map((path) => `/${path}`) : []);
  // A catch-all is for the URLs that have no file, so no file can take its place.
  const gone = dropped.find(({ stem }) => stem === "" || (!files.has(`${stem}.html`) && !files.under(`${stem}/`)));
  return gone && `The rewrite or proxy for ${clip(gone.from)} is gone, and no file takes its place.`;
}

function ofFunctions({ host }: CrawlResult, after: CrawlResult): Caveat {
  const [kept, paths] = [servedPatternsOf(after).map(startOf), after.source.paths ?? []];
  const isReplaced = (path: string): boolean =>
    after.host?.functions?.includes(path) ||
    kept.some((start) => path.startsWith(start)) ||
    (startOf(path) !== "/" && paths.some((file) => `/${file}`.startsWith(startOf(path))));
  const gone = (after.host?.functions || !after.source.saved) && host?.functions?.find((path) => !isReplaced(path));
  return gone && `The function for ${clip(gone)} is gone, and nothing takes its place.`;
}

function ofNoindexes({ host }: CrawlResult, after: CrawlResult): Caveat {
  const [known, starts] = [new Set(host?.noindexed?.map(({ path }) => path)), servedPatternsOf(after).map(startOf)];
  const overlaps = (own: string): boolean => starts.some((start) => own.startsWith(start) || start.startsWith(own));
  const media = (after.source.paths ?? []).flatMap((path) => (MEDIA.test(path) ? `/${path}` : []));
  const coversMedia = (path: string): boolean => {
    const [start, end] = [startOf(path), /[*)]([^*)]*)$/.exec(path)?.[1] ?? ""];
    return media.some((file) => file.startsWith(start) && file.endsWith(end));
  };
  const added = (host?.noindexed && after.host?.noindexed?.filter(({ path }) => !known.has(path))) ?? [];
  const rule = added.find(({ path }) => overlaps(startOf(path)) || coversMedia(path));
  return (
    rule &&
    `The new header on ${placeName(rule)} keeps ${clip(rule.path)} out of search, and its URLs were not all compared.`
  );
}

function ofUnasked({ host: before }: CrawlResult, after: CrawlResult): Caveat {
  const [kept, most] = [new Set(after.host?.redirectKeys), HOST_LIMITS.comparedRedirects];
  const gone = before?.redirectKeys?.slice(most).filter((key) => !kept.has(key)).length ?? 0;
  return (
    gone > 0 &&
    `${count(gone, "redirect")} past the first ${figure(most)} ${gone > 1 ? "are gone or have" : "is gone or has"} changed, and ${gone > 1 ? "their" : "its"} URLs were not compared.`
  );
}

function ofMedia({ host, source }: CrawlResult, after: CrawlResult): Caveat {
  const [paths, known] = [new Set(source.paths), new Set(host?.hiddenMedia?.map(({ path }) => path))];
  const hidden = after.host?.hiddenMedia?.find(({ path }) => paths.has(path) && !known.has(path));
  return hidden && `By ${placeName(hidden)}, ${clip(hidden.path)} is no longer served.`;
}

/** A folder's pages are all compared, but its other files only where a link leads to them. */
function ofDocuments({ source, pages }: CrawlResult, after: CrawlResult): Caveat {
  const [base = "/", kept] = [source.root?.pathname, new Set(after.source.paths)];
  const seen = new Set([...pages.map(({ url }) => pathOf(url)), ...(after.host?.redirected ?? [])]);
  const starts = patternsOf(after).map(({ from }) => startOf(from));
  const isLost = (path: string): boolean => !seen.has(path) && !starts.some((start) => path.startsWith(start));
  const gone = source.paths?.find(
    (path) => /\.pdf$/i.test(path) && !kept.has(path) && isLost(base + encodedPath(`/${path}`).slice(1)),
  );
  return (
    after.source.root?.pathname === base && gone && `${clip(gone)} is gone. No link led to it, but it may be in search.`
  );
}

function ofFallback({ madeUp: was, host }: CrawlResult, { madeUp: is }: CrawlResult): Caveat {
  return (
    host !== undefined &&
    was?.page.status === 200 &&
    !was.page.rule &&
    is?.page.status === 404 &&
    "A URL with no file was answered with the home page, and now gets a 404. An app's routes would be lost by that."
  );
}

/** The earlier file then stands in for it. A build of one part has no robots.txt of its own, and so cannot have changed it. */
function ofRobots(before: CrawlResult, { source, rules }: CrawlResult): Caveat {
  return (
    source.root?.pathname === "/" &&
    rules === before.rules &&
    "A function, a proxy or a redirect to another site answers for the later robots.txt, so a change to that is not seen."
  );
}

/** Netlify ignores a rule's final slash, and a setting may lead one form to the other. Elsewhere each needs a rule. */
function ofSlashes({ host: before }: CrawlResult, { host: after }: CrawlResult): Caveat {
  const shapeOf = (from: string): string => from.replace(/:\w+/g, ":");
  const kept = new Set(
    Object.entries(after?.otherForms ?? {})
      .flat(2)
      .map(shapeOf),
  );
  for (const [from, forms] of Object.entries(before?.otherForms ?? {})) {
    const lost = kept.has(shapeOf(from)) && forms.find((form) => !kept.has(shapeOf(form)));
    if (lost)
      return `The rule for ${clip(from)} also took ${lost.endsWith("*/") ? "URLs that end in a slash" : clip(lost)}, and now takes only one of the two forms. Add a rule for the other.`;
  }
  return undefined;
}

/** Where the earlier side's rules are known, a new fault is a finding. If only an option says that it was on this host, a dropped rule may have worked there. */
function ofFaults({ host: earlier }: CrawlResult, { host }: CrawlResult): Caveat {
  const untold = earlier ? (earlier.foundBy === "option" ? ["dropped"] : []) : BREAKING;
  const fault = host?.problems.find(({ cause }) => untold.includes(cause));
  return fault && faultText(fault);
}

/** A folder cannot show that it is new, so it is no finding. */
function ofNames({ source }: CrawlResult, { pages, filesByName }: CrawlResult): Caveat {
  if (source.kind !== "folder") return undefined;
  const url = filesByName.find(({ refusal }) => refusal !== null)?.url ?? pages.find(findingOnName)?.url;
  return (
    url &&
    `Under Googlebot's name, ${clip(url)} gets another answer. A folder cannot show whether it did before; audit says more.`
  );
}

export function ofHosts(before: CrawlResult, after: CrawlResult): Caveat[] {
  const [earlier, later] = [before, after].map(({ host }) => hostSummary(host));
  const areOnDisk = !before.source.saved && !after.source.saved && before.source.name !== after.source.name;
  const shared = areOnDisk ? (earlier?.files.filter((file) => later?.files.includes(file)) ?? []) : [];
  const ofRules =
    after.source.kind === "folder"
      ? [
          ofConditions,
          ofPatterns,
          ofOrder,
          ofSlashes,
          ofRewrites,
          ofFunctions,
          ofNoindexes,
          ofUnasked,
          ofMedia,
          ofDocuments,
          ofFallback,
          ofRobots,
        ]
      : [];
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
    later?.foundBy === "other-side" &&
      before.source.paths?.includes("CNAME") === false &&
      after.source.paths?.includes("CNAME") &&
      "The later build has a new CNAME file, so it may be for GitHub Pages. Name its host with --hosted-on.",
    ofFaults(before, after),
    ofNames(before, after),
  ];
}
