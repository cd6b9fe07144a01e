// What does this release do to search?

import * as z from "zod/mini";
import type { PageChange } from "../compare/causes.ts";
import { isHarmful } from "../compare/compare.ts";
import { isRestriction } from "../compare/findings.ts";
import { pairsOf } from "../compare/pairs.ts";
import { unreachedIn } from "../compare/unreached.ts";
import { CanicrawlError } from "../core/errors.ts";
import type { HostName } from "../core/hosts.ts";
import { errorIf, folded, single } from "../core/outcome.ts";
import { isLocalName } from "../core/site.ts";
import { quote } from "../core/text.ts";
import { isSameSite, NO_ORIGIN, toTarget, urlOf } from "../core/url.ts";
import { crawl } from "../crawl/crawl.ts";
import type { Extent } from "../crawl/extent.ts";
import { planCrawl } from "../crawl/plan.ts";
import { addToTally, NO_RENDERING, type RenderTally, scriptsMatter } from "../crawl/render-plan.ts";
import type { CrawlResult } from "../crawl/result.ts";
import { openSource, type SiteInput, type SiteSource } from "../crawl/source.ts";
import { type HostSummary, hostSummary } from "../hosts/served.ts";
import type { Env } from "../site/env.ts";
import { isInputFolder } from "../site/input.ts";
import type { SiteRules } from "../site/rules.ts";
import { type Comparison, type Crawled, comparisonOf, comparisonThreshold, sidesOf } from "./compare-crawls.ts";
import { assessDiff } from "./diff.ts";
import { firstUrls } from "./first-urls.ts";
import { crawlInput, listSource, siteInput, texts } from "./input.ts";
import { defineJob } from "./job.ts";
import type { Migration, RedirectFile } from "./redirect-file.ts";

export interface SiteDiff extends Comparison {
  sides: [before: SideSummary, after: SideSummary];
  redirects?: RedirectFile;
}

interface SideSummary extends Extent, Pick<SiteSource, "kind" | "name"> {
  /** When a snapshot was made. */
  date?: string;
  /** Where this side's robots.txt came from: a file's path, or a URL. */
  robots: string;
  scripts: RenderTally;
  /** Null unless it is a folder whose host is known. */
  host: HostSummary | null;
}

/** Ranks how likely a side is to be at the site's real address. The lower side is judged as at the higher's address. */
function addressPriority({ kind, home, saved }: SiteSource): number {
  if (home.origin === NO_ORIGIN) return 0;
  return saved ? 4 : kind === "folder" ? 1 : isLocalName(home.hostname) ? 2 : 3;
}

/** Where one side is a whole site and the other a part of it, that part is compared. */
function narrowedTo(other: SiteSource, whole: SiteSource): SiteSource {
  const isPart = other.home.pathname !== "/" && (other.kind !== "folder" || isSameSite(other.home, whole.home));
  if (!isPart || whole.home.pathname !== "/") return whole;
  return whole.at(new URL((other.start ?? other.home).pathname, whole.home), { isInferred: true });
}

/** A folder that shows its own host keeps it, unless `isProduction` says that `seen` is where it will replace the site. */
async function onHost(source: SiteSource, seen: HostName | undefined, isProduction = false): Promise<SiteSource> {
  return (seen && (isProduction || !source.hostName) && source.onHost?.(seen)) || source;
}

/** In a move between hosts, the named one is the later folder's. The earlier keeps the host that only it is configured for. */
async function onOwnHost(
  { before, after }: Record<"before" | "after", SiteInput>,
  env: Env,
): Promise<SiteSource | undefined> {
  const [earlier, later] = await Promise.all(
    [before, after].map((side) =>
      isInputFolder(side) ? openSource(side, {}, { ...env, notice() {} }).catch(() => undefined) : undefined,
    ),
  );
  return earlier?.hostName && later && earlier.hostName !== later.hostName ? earlier : undefined;
}

/** An entry as in canicrawl.yaml: a path or a full URL. */
function acceptedPath(entry: string, sides: readonly SiteSource[]): string {
  const target = /^(?:\/|https?:\/\/)\S*$/.test(entry) ? toTarget(entry) : null;
  if (!target)
    throw new CanicrawlError(
      "invalid-input",
      `Cannot accept ${quote(entry)}: give one path or URL, as in /old/* or /about.`,
    );
  const { origin, path } = target;
  if (origin && !sides.some(({ home }) => home.origin === NO_ORIGIN || isSameSite(home, new URL(origin))))
    throw new CanicrawlError("invalid-input", `Cannot accept ${quote(entry)}: it is on neither side's site.`);
  return path;
}

/** A later side at another address may be a preview, so only `as` shows that a site moves there. */
function newOrigin(earlier: SiteSource, as: URL | undefined): string | undefined {
  const isPublic = earlier.home.origin !== NO_ORIGIN && !isLocalName(earlier.home.hostname);
  return as && isPublic && !isSameSite(earlier.home, as) ? as.origin : undefined;
}

function summaryOf({ source, rules, extent, pages, fileOf, host }: CrawlResult): SideSummary {
  const { kind, name, saved } = source;
  const robots = rules.source.name;
  return {
    kind,
    name,
    date: saved?.header.date,
    robots: fileOf(robots) ?? robots,
    ...extent,
    host: hostSummary(host),
    scripts: pages.reduce(addToTally, NO_RENDERING),
  };
}

export const siteDiffJob = defineJob({
  input: z.object({
    before: siteInput,
    after: siteInput,
    ...crawlInput,
    list: z.optional(listSource),
    /** Patterns of the paths that may be lost. */
    accept: z._default(texts, []),
    ...comparisonThreshold,
    /** Writes the redirects for the lost pages. */
    redirect: z.optional(z.custom<(migration: Migration) => Promise<RedirectFile>>()),
  }),

  async run({ as, hostedOn, list, maxPages, ignore, redirect, ...input }, env: Env<PageChange>): Promise<SiteDiff> {
    const open = (source: SiteInput): Promise<SiteSource> => openSource(source, { hostedOn }, { ...env, notice() {} });
    const [earlier, later] = [
      (hostedOn && (await onOwnHost(input, env))) || (await open(input.before)),
      await open(input.after),
    ];
    const sources = [await onHost(earlier, later.hostName), await onHost(later, earlier.hostName)] as const;
    const isAfterPrimary = addressPriority(sources[1]) > addressPriority(sources[0]);
    const [primary, other] = isAfterPrimary ? [sources[1], sources[0]] : sources;
    // Scripts are run on both sides or on neither.
    const chosen = input.render ?? sources[0].saved?.header.render ?? sources[1].saved?.header.render;
    const render = input.render ?? (sources.some(({ kind }) => kind === "folder") ? false : chosen);
    // Both sides skip action links if either has credentials, or the one with credentials would be sent to them later.
    const hasCredentials = sources.some((side) => side.hasCredentials && !side.saved);
    const anchor = as && !primary.saved ? primary.at(as) : narrowedTo(other, primary);
    const listed = list && (await firstUrls(list, anchor, maxPages, env));
    const accept = input.accept.map((entry) => acceptedPath(entry, [anchor, ...sources]));
    const crawlSide = async (source: SiteSource, hostRules?: SiteRules): Promise<Crawled> => {
      const plan = planCrawl(
        source.saved ? source : { ...source, hasCredentials },
        { maxPages, render, ...listed, isThorough: true, asksForResources: true },
        env.now,
      );
      // A build cannot change a robots.txt that is above its base path, or that a function answers for.
      if (
        hostRules &&
        source.kind === "folder" &&
        ((source.root?.pathname !== "/" && !plan.host?.robotsFile) || !(await plan.site.rules(source.home.origin)))
      )
        plan.site.overrideRobots(source.home.origin, hostRules);
      return [plan, await crawl(plan, env)];
    };
    const one = await crawlSide(anchor);
    const address = anchor.start ? new URL(anchor.start.pathname, urlOf(one[1].home)) : urlOf(one[1].home);
    const homeFacts = other.onHost && (await one[0].site.page(urlOf(one[1].pages[0]?.url ?? one[1].home)));
    const hosted = await onHost(
      other,
      homeFacts?.kind === "answered" ? homeFacts.hostedOn : undefined,
      !isAfterPrimary,
    );
    const two = await crawlSide(
      as && !hosted.saved ? hosted.at(as) : hosted.at(address, { isInferred: true }),
      one[1].rules,
    );
    const [before, after] = isAfterPrimary ? [two, one] : [one, two];
    const sides = await sidesOf(before, after);
    const pairs = pairsOf(...sides, { acceptsShells: chosen === false });
    const changes = comparisonOf(sides, pairs, { accept, ignore });
    await env.rows(changes.pages);
    return {
      ...changes,
      omissions: folded([...changes.omissions, ...unreachedIn(before[1], after[1])]),
      sides: [summaryOf(before[1]), summaryOf(after[1])],
      redirects: await redirect?.({ changes: changes.pages, pairs, after: after[1], origin: newOrigin(earlier, as) }),
    };
  },

  assess(result, { failOn }) {
    const { robotsFailure, findings, compared, omissions, pages, sides, hostDoubt, caveats } = result;
    const robots = robotsFailure ? single(robotsFailure) : assessDiff(result);
    return {
      judged: compared,
      omissions: [...(robots.omissions ?? []), ...omissions],
      findings: [...findings, ...errorIf(isHarmful(result))],
      failOn,
      isUncertain:
        assessDiff(result).isUncertain ||
        result.changes.length > 0 ||
        scriptsMatter(sides[1].scripts) ||
        pages.some(({ change }) => change !== "gained") ||
        sides[1].scripts.shells > 0 ||
        findings.some(isRestriction) ||
        caveats.length > 0 ||
        hostDoubt !== undefined,
    };
  },
});
