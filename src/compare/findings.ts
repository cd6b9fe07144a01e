// Picks the findings that are new. That is decided for each place, and only where the earlier side looked.

import type { Folded } from "../checks/log.ts";
import { isOnTextOrResource } from "../checks/page/probes.ts";
import { isEligible } from "../checks/page/state.ts";
import type { SiteResource } from "../checks/site/graph.ts";
import { hasUnseenLinks } from "../checks/site/links.ts";
import { findingOnName, sectionUnder } from "../checks/site/sections.ts";
import { groupBy, unique } from "../core/collections.ts";
import { bySeverity, type Finding, type Occurrence } from "../core/finding.ts";
import { CRAWL_LIMITS, LISTED_OCCURRENCES } from "../core/limits.ts";
import { addressOf, pathOf, toTarget, urlOf } from "../core/url.ts";
import type { CrawlResult } from "../crawl/result.ts";
import { foreignFormat } from "../robots/foreign.ts";
import { isKnown } from "../site/source.ts";
import type { Accepts } from "./accept.ts";
import type { Pair } from "./pairs.ts";
import { hrefAt, type PageVersion, pathIn, type Side, shownBy } from "./version.ts";

/** One occurrence of an audit's finding. */
export interface FindingPlace {
  finding: Folded<string>;
  occurrence: Occurrence;
  /** What its rule reads: one page, several pages, robots.txt, a sitemap, or a host's rules. */
  scope: "page" | "site" | "robots" | "sitemap" | "host";
  /** The other page that it is about, such as the target of a link. */
  about?: string;
}

export interface AuditedSide extends Side {
  places: readonly FindingPlace[];
}

/** These depend on a render's errors and main text, which early snapshots lack. */
const ABOUT_SCRIPTS = ["script-error", "app-shell", "resource-too-large", "render-incomplete", "changed-by-script"];
/** These depend on the text, of which early snapshots kept less. */
const ABOUT_TEXT = ["soft-404", "error-page", "empty-page", "gated-page"];
/** These depend on facts that a snapshot has only if it has the stretches of its pages' text. */
const ABOUT_LATER_FACTS = [
  "no-own-text",
  "same-text",
  "sent-as-download",
  "cut-off-html",
  "unfollowed-links",
  "empty-links",
  "empty-list",
  "canonical-unlike",
];

const ABOUT_MARKUP = ["unclosed-tag", "printed-error", "script-not-run", "no-own-text", "same-text", "garbled-text"];

/** These are notes in an audit, since they may be meant. A release that adds one has still changed search. */
export function isRestriction({ id }: Pick<Folded<string>, "id">): boolean {
  return ["nofollow", "no-snippet", "no-image-index", "unavailable-after"].includes(id);
}

/** A listed URL may be no URL at all. */
function pathFor(crawled: CrawlResult, url: string): string {
  return toTarget(url) ? pathIn(crawled, url).replace(urlOf(crawled.home).origin, "") : url;
}

/** Equal for one mistake on both sides. Line numbers shift with any edit, so they are left out. */
function keyOf(
  crawled: CrawlResult,
  { finding, occurrence, scope, about }: FindingPlace,
  moves?: ReadonlyMap<string, string>,
): string {
  const { url, line, message } = occurrence;
  if (scope === "host") return `${finding.id} ${about ?? message}`;
  if (scope === "robots") return `${finding.id} ${line && crawled.rules.robots.file.lines[line - 1]?.value}`;
  const paths = [url, about ?? []].flat().map((each) => pathFor(crawled, each));
  return [finding.id, ...paths.map((path) => moves?.get(path) ?? path)].join(" ");
}

/** What the rules across pages read of one page, apart from its state. */
function rolesOf({ page, finalContent }: PageVersion, crawled: CrawlResult): string {
  const alternates = (finalContent?.alternates ?? []).map(({ url }) => pathFor(crawled, url)).sort();
  return `${crawled.listing.has(addressOf(urlOf(page.url)))} ${alternates}`;
}

/** Early snapshots did not read scripts. */
function isUnreadScript({ kind, answer, isImported }: SiteResource): boolean {
  return kind === "script" && !isImported && answer?.effect === undefined;
}

class EarlierSide {
  readonly #before: CrawlResult;
  readonly #after: CrawlResult;
  readonly #pairs: Map<string, Pair>;
  readonly #unchecked: Set<string>;
  /** A rule across pages may find more on the later side just because it saw more, or through a folder's guesses. */
  readonly #isUneven: boolean;
  readonly #lacksLaterFacts: boolean;
  readonly #missedLinks: boolean;

  constructor(before: CrawlResult, after: CrawlResult, pairs: readonly Pair[]) {
    this.#before = before;
    this.#after = after;
    this.#pairs = new Map(pairs.map((pair) => [pair.path, pair]));
    this.#unchecked = new Set(before.unchecked.map((url) => pathIn(before, url)));
    this.#lacksLaterFacts = before.pages.every((page) => before.contentAt(page)?.parts === undefined);
    this.#missedLinks = hasUnseenLinks(before.pages);
    this.#isUneven = !before.complete || shownBy(before) !== shownBy(after);
  }

  /** Whether it would have had this finding, if the mistake had been there. */
  lookedAt(place: FindingPlace): boolean {
    const [before, after, { scope, occurrence, finding }] = [this.#before, this.#after, place];
    if (finding.id === "differs-by-user-agent")
      return this.#askedByName(occurrence, finding) && !(this.#lacksLaterFacts && isOnTextOrResource(finding));
    if (scope === "host") return this.#readHostRules(place);
    if (scope === "robots") return this.#readRobots(place);
    if (scope === "sitemap") return this.#readSitemap(place);
    if (occurrence.url === after.madeUp?.page.url) return (before.madeUp?.page.state ?? "unknown") !== "unknown";
    if (finding.id === "script-may-exclude" && before.resources.some(isUnreadScript)) return false;
    if (finding.id === "broken-resource") return this.#sawResource(occurrence);
    if (finding.id === "hreflang-target" && after.listedAlternates.some(({ target }) => target.url === place.about))
      return before.listing.wasRead && before.listedAlternates.every(({ target }) => target.state !== "unknown");
    if (ABOUT_LATER_FACTS.includes(finding.id) && this.#lacksLaterFacts) return false;
    if (finding.id === "orphan-page" && this.#missedLinks) return false;
    const pair = this.#pairAt(occurrence.url);
    if (!pair) return this.#readSitemap(place);
    const isAcross = scope === "site" || finding.id.startsWith("canonical-target");
    return isAcross ? this.#sawTogether(pair, place) : this.#sawPage(pair, finding.id);
  }

  /** An early snapshot's problems lack `about`, so one whose message names a file or a line can go only by its cause. */
  #readHostRules({ about, occurrence }: FindingPlace): boolean {
    const { cause } = this.#after.host?.problems.find((each) => each.about === about) ?? {};
    const earlier = this.#before.host?.problems;
    const mayBeOld = about !== occurrence.message && earlier?.some((each) => !each.about && each.cause === cause);
    return earlier !== undefined && !mayBeOld;
  }

  #readRobots({ finding, occurrence }: FindingPlace): boolean {
    const [before, after] = [this.#before, this.#after];
    if (!before.seesRobots || !after.seesRobots) return false;
    // Servers differ on what they send for a missing file, so a folder's 404 for it is a guess.
    if (finding.id === "no-robots-txt" && after.source.kind === "folder")
      return !foreignFormat(before.rules.robots.file);
    return occurrence.line === null || isKnown(before.rules.source);
  }

  /** Each side may have chosen another page of a section. */
  #askedByName({ url }: Occurrence, { uncertain }: Finding): boolean {
    const [before, after] = [this.#before, this.#after];
    if (url === after.pages[0]?.url) return Object.keys(after.refusals).every((name) => name in before.refusals);
    // The comparison's own rule tells of a file that is newly refused.
    if (after.filesByName.some((file) => file.url === url)) return false;
    const sample = before.sectionSamples.get(sectionUnder(after.home, url));
    // Only a finding on Googlebot's name is uncertain, and early snapshots asked under no other.
    const wasAsked = uncertain || sample?.refusals?.Bingbot === false;
    return sample !== undefined && wasAsked && !findingOnName(sample.page);
  }

  /** A build may give each version a new name, so it is enough to have seen a page that now uses it. */
  #sawResource({ url }: Occurrence): boolean {
    const [before, after] = [this.#before, this.#after];
    const same = before.resources.find((each) => pathIn(before, each.url) === pathIn(after, url));
    if (same) return same.answer !== undefined && !same.answer.unseen;
    const resource = after.resources.find((each) => each.url === url);
    if (resource?.isImported && !before.resources.some(({ answer }) => answer?.imports)) return false;
    const user = this.#pairAt(resource?.usedBy[0] ?? "");
    const askedAll = before.resources.length < CRAWL_LIMITS.resources && !before.wasInterrupted;
    return askedAll && user !== undefined && (user.was?.isCrawled === true || this.#isNew(user));
  }

  #pairAt(url: string): Pair | undefined {
    return toTarget(url) ? this.#pairs.get(pathIn(this.#after, url)) : undefined;
  }

  #readSitemap({ finding, occurrence: { url, file = url } }: FindingPlace): boolean {
    const { listing, source } = this.#before;
    const { files = [], findings = [], unread = [], notChecked = [] } = listing.summary ?? {};
    if (!listing.wasRead || findings.some(({ id, count }) => id === finding.id && count > LISTED_OCCURRENCES))
      return false;
    const path = pathFor(this.#after, file);
    // An early snapshot looked in fewer places, and a folder lacks the sitemaps that a server makes.
    const sawAll =
      unread.length + notChecked.length === 0 &&
      (files.length > 0 || !(source.saved?.isEarly || source.kind === "folder"));
    return sawAll || files.some((each) => each.entries !== null && pathFor(this.#before, each.url) === path);
  }

  /** Whether a page that it did not crawl was surely neither linked nor listed, and now is. */
  #isNew({ path, is }: Pair): boolean {
    const [before, after] = [this.#before, this.#after];
    if (!is?.isReached) return false;
    const isNewlyListed =
      after.listing.has(addressOf(urlOf(is.page.url))) && before.hasWholeSitemap && !this.#knew(path);
    return before.complete || isNewlyListed;
  }

  #knew(path: string): boolean {
    return this.#unchecked.has(path) || this.#before.listing.has(hrefAt(this.#before, path));
  }

  #sawPage(pair: Pair, id: string): boolean {
    const { was, is, outcome } = pair;
    if (!was || !is) return this.#isNew(pair);
    if (typeof outcome !== "string" || was.page.finalState === "blocked") return false;
    // Early snapshots lack these facts, but the same text had the same markup.
    if (ABOUT_MARKUP.includes(id) && was.content?.textHash === is.content?.textHash) return false;
    const [earlier, later] = [was.page.rendering, is.page.rendering];
    if (earlier && later && earlier.ran !== later.ran) return false;
    if (ABOUT_SCRIPTS.includes(id) && earlier?.ran && earlier.mainLength === undefined) return false;
    return !(ABOUT_TEXT.includes(id) && outcome === "same" && isEligible(was.page.state));
  }

  #hasChanged(pair: Pair): boolean {
    const { path, was, is, outcome } = pair;
    if (!was?.isCrawled && !this.#knew(path)) return true;
    if (!was || !is || typeof outcome !== "string") return false;
    return (
      outcome !== "same" || (this.#before.listing.wasRead && rolesOf(was, this.#before) !== rolesOf(is, this.#after))
    );
  }

  #sawTogether(pair: Pair, { about, finding }: FindingPlace): boolean {
    const other = about === undefined ? undefined : this.#pairAt(about);
    if (!this.#before.listing.wasRead || (other?.was && typeof other.outcome !== "string")) return false;
    if (!this.#sawPage(pair, finding.id) || !(pair.was?.isCrawled || this.#isNew(pair))) return false;
    // Both sides saw this page's links, and the same error where one leads.
    if (finding.id === "broken-link" && other?.outcome === "same" && other.was?.isCrawled) return true;
    return !this.#isUneven || this.#hasChanged(pair) || (other !== undefined && this.#hasChanged(other));
  }
}

/** The finding, cut down to some of its places. Its message may sum up all of them, so the first one's is used. */
function partOf(finding: Folded<string>, places: readonly FindingPlace[], isWhole: boolean): Folded<string> {
  const occurrences = places.slice(0, LISTED_OCCURRENCES).map(({ occurrence }) => occurrence);
  const [{ line, message } = finding] = occurrences;
  return isWhole ? finding : { ...finding, line, message, count: places.length, occurrences };
}

/** Findings on pages that `accepts` covers are left out. */
export function newFindings(
  before: AuditedSide,
  after: AuditedSide,
  pairs: readonly Pair[],
  accepts: Accepts | undefined,
): Folded<string>[] {
  const earlier = new EarlierSide(before.crawled, after.crawled, pairs);
  const moves = new Map(
    pairs.flatMap(({ path, is, outcome }) =>
      outcome === "moved" && is?.page.finalUrl ? [[path, pathIn(is, is.page.finalUrl)] as const] : [],
    ),
  );
  // A page that moved has its old findings at its new URL, though a link to it may still name the old one.
  const keyed = before.places.flatMap((place) =>
    unique([keyOf(before.crawled, place), keyOf(before.crawled, place, moves)]).map((key) => ({ key, ...place })),
  );
  const old = groupBy(keyed, ({ key }) => key);
  const isOld = (place: FindingPlace): boolean =>
    // Across pages a severity may depend on how many were seen.
    old
      .get(keyOf(after.crawled, place))
      ?.some(({ finding }) => place.scope === "site" || bySeverity(finding, place.finding) <= 0) ?? false;
  const isAccepted = ({ scope, occurrence: { url, file } }: FindingPlace): boolean =>
    (scope === "page" || scope === "site" || (scope === "sitemap" && file !== url)) &&
    Boolean(toTarget(url) && accepts?.(pathOf(url)));
  return [...groupBy(after.places, ({ finding }) => finding)].flatMap(([finding, places]) => {
    const fresh = places.filter((place) => !isOld(place) && !isAccepted(place) && earlier.lookedAt(place));
    return fresh.length > 0 ? partOf(finding, fresh, fresh.length === places.length) : [];
  });
}
