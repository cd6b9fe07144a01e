// Decides whether --save may replace a snapshot. One of a failing site must not take the place of a good one.

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { destinationOf } from "../checks/page/cause.ts";
import { contentFlawOf, isUnrenderedShell } from "../checks/page/failure.ts";
import { isTemporaryFailure } from "../core/fetcher.ts";
import { count, figure } from "../core/text.ts";
import { isSameSite } from "../core/url.ts";
import { type Audit, auditJob, type SitePage } from "../jobs/audit/job.ts";
import { runJob } from "../jobs/job.ts";
import { readSnapshot } from "../site/snapshot.ts";
import { isKnown } from "../site/source.ts";
import { inputFile } from "./files.ts";

/** Smaller sites can halve by a page or two. */
const FEWEST_PAGES = 10;

function areOfOneSite({ site: one }: Audit, { site: other }: Audit): boolean {
  const [a, b] = [URL.parse(one), URL.parse(other)];
  return a && b ? isSameSite(a, b) && a.pathname === b.pathname : one === other;
}

/** Whether robots.txt is neither refused, nor a page or an error's text. */
function sawRobots({ robots, lint, crawlers }: Audit): boolean {
  const hasNoGroup = crawlers.every(({ group }) => group === null);
  return isKnown(robots) && !lint.some(({ id }) => id === "not-robots-txt" || (id === "ignored-line" && hasNoGroup));
}

function differentPages({ pages }: Audit, countsShells: boolean): number {
  const isServed = (page: SitePage): boolean =>
    page.hops[0]?.status === 200 &&
    !["duplicate", "soft-404"].includes(page.state) &&
    !contentFlawOf(page) &&
    (countsShells || !isUnrenderedShell(page)) &&
    !page.siteFindings.some((id) => id === "placeholder-pages" || id === "no-own-text");
  const destinations = new Map(
    pages.filter((page) => page.redirected).map((page) => [page.finalUrl, destinationOf(page)]),
  );
  // Copies are not told apart among noindex pages, and an application's error page is often one.
  const keyOf = ({ url, canonical, title, state }: SitePage): string =>
    destinations.get(url) ?? `${state === "noindex" ? "" : (canonical?.url ?? url)} ${title}`;
  return new Set(pages.filter(isServed).map(keyOf)).size;
}

function newlyFailing(earlier: Audit, { pages }: Audit): number {
  const served = new Set(earlier.pages.flatMap(({ url, status }) => (status === 200 ? url : [])));
  return pages.filter(
    ({ url, status, reason }) => served.has(url) && (reason === "unreachable" || isTemporaryFailure(status ?? 0)),
  ).length;
}

/** Why the file at this path must not be replaced by the snapshot of this audit, if there is a reason. */
export async function whyKeep(path: string, audit: Audit): Promise<string | null> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0) return null;
  const { outage, known, pages, robots } = audit;
  if (outage) return outage;
  const earlier = await runJob(auditJob, { target: inputFile(path) }).catch(() => null);
  if (!earlier || !areOfOneSite(earlier, audit)) return null;
  if (sawRobots(earlier) && !sawRobots(audit) && (earlier.robots.size > 0 || !isKnown(robots)))
    return `${robots.name} could not be read.`;
  if (earlier.sitemaps?.complete && audit.sitemaps?.complete === false && known < earlier.known)
    return "A sitemap could not be read.";
  const failing = newlyFailing(earlier, audit);
  if (failing >= FEWEST_PAGES) return `${figure(failing)} pages that it has now give a server error or no answer.`;
  const wasApp = earlier.pages.filter(isUnrenderedShell).length * 2 > earlier.pages.length;
  const [had, found] = [differentPages(earlier, wasApp), differentPages(audit, wasApp)];
  // URLs that a limit left unchecked may well be served, unless next to none of the checked ones were.
  const asked = pages.filter(({ state }) => state !== "blocked").length;
  const has = found + (found * FEWEST_PAGES >= asked ? known - pages.length : 0);
  return had >= FEWEST_PAGES && has * 2 < had
    ? `It found ${count(has, "different page")} that the site serves, where that file has ${figure(had)}.`
    : null;
}

/** Whether a snapshot is at this path, or is about to be saved there. */
export async function isSnapshotPath(path: string, save: string | undefined): Promise<boolean> {
  if (save !== undefined && resolve(save) === resolve(path)) return true;
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  return readSnapshot(path, inputFile(path).open()).then(Boolean, () => false);
}
