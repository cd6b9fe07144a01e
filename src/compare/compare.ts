// Compares two crawls: their pages, their findings and their robots.txt.

import { FindingLog, type Folded } from "../checks/log.ts";
import { isEligible } from "../checks/page/state.ts";
import { doubtsIn } from "../checks/site/host.ts";
import { unique } from "../core/collections.ts";
import { bySeverity } from "../core/finding.ts";
import { placeName } from "../core/hosts.ts";
import { folded, type Omission } from "../core/outcome.ts";
import { pathOf } from "../core/url.ts";
import type { CrawlResult } from "../crawl/result.ts";
import { type Accepts, accepting, hostPathOf, patternsFor } from "./accept.ts";
import { type PageChanges, pageChanges } from "./causes.ts";
import { caveatsOn } from "./caveats.ts";
import { type AuditedSide, newFindings } from "./findings.ts";
import { isOutage } from "./outage.ts";
import type { Pair } from "./pairs.ts";
import { compareRobots, patternOf, type RobotsChanges } from "./robots.ts";
import type { KeptPage } from "./rules/release.ts";
import { RELEASE_RULES } from "./rules.ts";

export interface SiteChanges extends RobotsChanges, PageChanges {
  /** Those that the earlier side did not have, the worst first. */
  findings: Folded<string>[];
  compared: number;
  /** URLs that one side has no facts on, or gave no answer for. */
  notCompared: number;
  /** URLs that differ only in what a folder cannot show. */
  hidden: number;
  /** The reasons behind `notCompared` and `hidden`. */
  omissions: Omission[];
  /** Reasons to doubt the result, as sentences. */
  caveats: string[];
  /** Set where a folder's host is not known, and that decides some URL's answer. */
  hostDoubt?: string;
  /** The further patterns that would accept every loss and every change of robots.txt. Empty if none should. */
  toAccept: string[];
}

function outageOn(side: "earlier" | "later", crawled: CrawlResult): Omission[] {
  const rule = (crawled.pages[0]?.hops ?? []).find((hop) => hop.rule)?.rule;
  const why = rule ? `by the rule on ${placeName(rule)}` : "so it shows an outage or a wrong address, and not the site";
  const reason = `The home page and nearly all others fail on the ${side} side, ${why}`;
  return isOutage(crawled) && !crawled.wasInterrupted ? [{ kind: "unjudged", cause: "outage", count: 1, reason }] : [];
}

export function releaseFindings(
  before: CrawlResult,
  after: CrawlResult,
  all: readonly Pair[],
  accepts: Accepts | undefined,
): Folded<string>[] {
  const pairs = all.filter((pair) => !accepts?.(hostPathOf(pair)));
  const kept = pairs.flatMap(({ was, is, outcome }): KeptPage[] =>
    was && is && isEligible(was.page.state) && isEligible(is.page.finalState) && outcome !== "lost"
      ? [{ was, is }]
      : [],
  );
  const log = new FindingLog<string>();
  log.run(RELEASE_RULES, { before, after, pairs, kept, accepts }, { url: after.pages[0]?.url ?? after.home });
  return log.findings;
}

/** Nothing is offered that would accept the loss of the home page, or that would not make the change of robots.txt pass. */
function offerFor(
  before: CrawlResult,
  after: CrawlResult,
  pairs: readonly Pair[],
  robots: RobotsChanges,
  accept: readonly string[],
): string[] {
  const top = pathOf(after.home);
  const forRules = unique(robots.changes.flatMap((change) => (change.accepted ? [] : (patternOf(change) ?? "/*"))));
  const covered = accepting([...accept, ...forRules]);
  const lost = pairs.filter((pair) => pair.outcome === "lost" && !covered(hostPathOf(pair)));
  const offer = [...forRules, ...patternsFor(lost, pairs, top)];
  const all = accepting([...accept, ...offer]);
  const passes = forRules.length === 0 || compareRobots(before, after, all).changes.every(({ accepted }) => accepted);
  return passes && !accepting(offer)(top) && !robots.robotsFailure ? offer : [];
}

/** `accept` has the patterns of the paths that may be lost. */
export function compareSites(
  before: AuditedSide,
  after: AuditedSide,
  pairs: readonly Pair[],
  accept: readonly string[],
): SiteChanges {
  const [earlier, later] = [before.crawled, after.crawled];
  const accepts = accept.length > 0 ? accepting(accept) : undefined;
  const omitted = pairs.flatMap(({ path, outcome }): Omission[] =>
    typeof outcome === "string" ? [] : [{ ...outcome, count: 1, unit: "URL", examples: [path] }],
  );
  const hidden = omitted.filter(({ cause }) => cause === "hidden").length;
  const robots = compareRobots(earlier, later, accepts);
  const ofRelease = releaseFindings(earlier, later, pairs, accepts);
  const ofAudit = newFindings(before, after, pairs, accepts).filter(
    ({ id }) => !ofRelease.some((each) => each.id === id),
  );
  const outages = [...outageOn("later", later), ...outageOn("earlier", earlier)];
  return {
    ...robots,
    ...pageChanges(pairs, later, accepts),
    findings: [...ofRelease, ...ofAudit].sort(bySeverity),
    compared: pairs.length - omitted.length,
    notCompared: omitted.length - hidden,
    hidden,
    omissions: folded([...omitted, ...outages.slice(0, 1)]),
    caveats: caveatsOn(earlier, later, pairs),
    hostDoubt: doubtsIn(pairs.flatMap(({ was, is }) => [is?.page ?? [], was?.page ?? []].flat()))[0]?.message,
    toAccept: outages.length > 0 ? [] : offerFor(earlier, later, pairs, robots, accept),
  };
}

/** Whether a page was lost or a verdict of robots.txt changed, where that was not accepted. */
export function isHarmful({ changes, causes }: Pick<SiteChanges, "changes" | "causes">): boolean {
  return [...changes, ...causes.filter(({ change }) => change === "lost")].some(({ accepted }) => !accepted);
}
