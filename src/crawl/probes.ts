// Asks for a page again under crawlers' names.

import { differenceIn, lacksOurText, standInFor } from "../checks/page/cloaking.ts";
import { renderedAt } from "../checks/page/harm.ts";
import { judgeVisit } from "../checks/page/judge.ts";
import { type Probe, type Step, statusOf, type Visit } from "../checks/page/visit.ts";
import { unique } from "../core/collections.ts";
import { isSuccess, isTemporaryFailure } from "../core/fetcher.ts";
import { hrefOf, urlOf } from "../core/url.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { userAgentOf } from "../crawlers/user-agent.ts";
import { toPage } from "../page/page.ts";
import type { Site } from "../site/site.ts";
import { takeStep } from "./step.ts";

/** Numbers the requests that follow the probes. A crawl numbers its own rechecks from 1. */
export const AFTER_PROBES = -1;
const TEXT_REPEATS = [-11, -12, -13, -14];
/** A page whose scripts add this many characters of text needs them. */
export const DRAWN_TEXT = 100;

type Asked = Pick<Visit, "now" | "hasAddress" | "isOneOfMany">;

/** One dropped connection, server error or 429 is no refusal of the name, so it is asked for again. */
async function probe(site: Site, ours: Step, crawler: Crawler, userAgent: string): Promise<Step> {
  const fails = (step: Step): boolean =>
    step.kind === "failed" ? step.failure.code === "unreachable" : isTemporaryFailure(statusOf(step) ?? 0);
  const theirs = await takeStep(site, ours.url, crawler, { userAgent });
  if (!fails(theirs) || fails(ours)) return theirs;
  const again = await takeStep(site, ours.url, crawler, { userAgent, again: AFTER_PROBES });
  return again.kind === "unknown" ? theirs : again;
}

/** A page may show another text on each visit, so each name must get its own text several times in a row. */
async function hasOtherText(site: Site, { ours, theirs }: Probe, userAgent: string): Promise<boolean> {
  if (ours.kind !== "page" || theirs.kind !== "page") return false;
  const served = ours.scripts?.served ?? ours.page;
  if (differenceIn(served, theirs.page) || !lacksOurText(served, theirs.page)) return false;
  for (const name of [undefined, userAgent])
    for (const again of TEXT_REPEATS) {
      const facts = await site.pageAgain(ours.url, again, name);
      if (facts.kind !== "answered" || lacksOurText(served, toPage(ours.url, facts)) !== Boolean(name)) return false;
    }
  return true;
}

/** The id of a finding that puts their page in doubt, and that ours does not have. */
function addedDoubt({ crawler, ours, theirs }: Probe, asked: Asked): string | undefined {
  if (ours.kind !== "page" || theirs.kind !== "page") return undefined;
  const doubtsAt = (step: Step): string[] => {
    const { findings } = judgeVisit({
      ...asked,
      end: "arrived",
      canonicalTarget: null,
      resources: [],
      probes: [],
      crawler,
      steps: [step],
      last: step,
    });
    return findings.flatMap(({ id, uncertain }) => (uncertain ? id : []));
  };
  const [first, ...others] = doubtsAt(theirs);
  if (!first) return undefined;
  const known = doubtsAt({ ...ours, page: ours.scripts?.served ?? ours.page, scripts: undefined });
  return [first, ...others].find((id) => !known.includes(id));
}

/** Scripts and data count only where they draw text, since a counter of visits may well turn crawlers away. */
function neededBy(step: Step, servedStyles: string[]): string[] {
  const { facts, served } = renderedAt(step) ?? {};
  if (!facts) return servedStyles;
  const added = (facts.document?.textLength ?? 0) - (served?.document?.textLength ?? 0);
  return facts.loaded ? [...facts.loaded.styles, ...(added >= DRAWN_TEXT ? facts.loaded.content : [])] : [];
}

/** The files that seem to be withheld from the crawler's name, and are given to ours. */
async function resourceProbes(site: Site, needed: string[], crawler: Crawler): Promise<Probe[]> {
  const userAgent = userAgentOf(crawler);
  if (!userAgent) return [];
  const probes = needed.map(async (href): Promise<Probe[]> => {
    const theirs = await takeStep(site, urlOf(href), crawler, { userAgent });
    const status = statusOf(theirs) ?? 200;
    const isGiven = isSuccess(status) && !(theirs.kind === "page" && standInFor(theirs.page));
    if (theirs.kind !== "failed" && isGiven) return [];
    const ours = await takeStep(site, theirs.url, crawler, { again: AFTER_PROBES });
    if (!isSuccess(statusOf(ours) ?? 0)) return [];
    return [{ crawler, ours, theirs: await probe(site, ours, crawler, userAgent), isOfResource: true }];
  });
  return (await Promise.all(probes)).flat();
}

/** Requests the chain's first URL, and its last if different, with each crawler's User-Agent. Text, doubts and resources are compared for the first. `servedStyles` are the resources of a page that was not rendered. */
export async function probesOf(
  site: Site,
  visited: Asked & Pick<Visit, "steps" | "last">,
  crawlers: readonly Crawler[],
  servedStyles: string[],
): Promise<Probe[]> {
  const {
    steps: [first],
    last,
  } = visited;
  const asked = unique([first, last]).filter(
    (step) =>
      "page" in step || (step.kind === "failed" && step.at === hrefOf(step.url) && step.failure.code === "challenged"),
  );
  const probes = crawlers.flatMap((crawler) => {
    const userAgent = userAgentOf(crawler);
    return userAgent
      ? asked.map(async (ours) => {
          const both = { crawler, ours, theirs: await probe(site, ours, crawler, userAgent) };
          return crawler === crawlers[0]
            ? { ...both, hasOtherText: await hasOtherText(site, both, userAgent), doubt: addedDoubt(both, visited) }
            : both;
        })
      : [];
  });
  const all = await Promise.all(probes);
  const differing = all.filter(({ ours, theirs }) => theirs.kind !== "blocked" && statusOf(ours) !== statusOf(theirs));
  // The site may have begun to fail for everyone since we first asked.
  const hasChanged = async (ours: Step): Promise<boolean> => {
    const again = await site.pageAgain(ours.url, AFTER_PROBES);
    return again.kind !== "unknown" && (again.kind === "answered" ? again.status : null) !== statusOf(ours);
  };
  const changed = await Promise.all(unique(differing.map(({ ours }) => ours)).map(hasChanged));
  if (changed.includes(true)) return [];
  const [main] = all;
  return main && !differing.includes(main)
    ? [...all, ...(await resourceProbes(site, neededBy(last, servedStyles), main.crawler))]
    : all;
}
